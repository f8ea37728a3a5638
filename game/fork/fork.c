// Copies the past into a fork, a game that starts from a saved moment. Up to the moment, a second
// game plays the past and the fork copies it, so a fork has every tick from 0, like any other game.
#include "game/loop/game_internal.h"
#include "sim/world/fork_state.h"

#include <string.h>

static void inherit_log(SkGame *game) {
    const SkMoment *moment = game->match->moment;
    const SkStepLog log = sk_game_log(game->past);
    sk_reserve_events(game->world, (size_t)log.event_count);
    for (int i = 0; i < log.event_count; i++) {
        SkEvent event = log.events[i];
        event.agent = sk_remapped_agent(moment->agent_remap, event.agent);
        event.target = sk_remapped_agent(moment->agent_remap, event.target);
        if (event.kind == SK_EVENT_SWITCH) {
            event.amount = (float)moment->brains[(int)event.amount];
        }
        game->world->events[i] = event;
    }
    game->world->event_count = log.event_count;
    for (game->span_count = 0; game->span_count < log.span_count; game->span_count++) {
        game->spans[game->span_count] = sk_inherit_span(moment, log.spans[game->span_count]);
    }
}

// A brain's state may hold agents' numbers, so it carries on only among the same agents.
static void inherit_ai_state(SkGame *game, int old, bool same_agents) {
    const SkMatch *match = game->match;
    const SkMoment *moment = match->moment;
    const int agent = moment->agent_remap[old];
    const SkSquad squad = match->scenario.agents[agent].squad;
    SkController *controller = &game->controllers[agent];
    SkAiState *ai_state = controller->ai_state;
    const SkAiState *past = &game->past->ai_states[old];
    const int32_t had = moment->brains[past->brain];
    const bool same_lineup = squad >= SK_SQUAD_COUNT ||
                             match->lineup_hashes[squad] == moment->past->lineup_hashes[squad];
    const bool keeps = same_lineup || strcmp(match->brains[had].id,
                                             match->brains[controller->role->brain].id) == 0;
    *ai_state = *past;
    ai_state->span = sk_inherit_span(moment, past->span);
    ai_state->switched = same_lineup ? past->switched : 0;
    sk_give_brain(game, controller, keeps ? had : controller->role->brain);
    if (keeps && same_agents) {
        ai_state->pacing = past->pacing;
        memcpy(controller->thinker.state, game->past->controllers[old].thinker.state,
               sk_brain_state_size(controller->brain));
    }
    ai_state->pacing.queued &= same_agents;
    if (!keeps && sk_alive(controller->percept.self)) {
        sk_log_event(game->world, SK_EVENT_SWITCH, agent, SK_NOBODY, (float)ai_state->brain);
    }
}

static void inherit_ai_states(SkGame *game) {
    const SkMoment *moment = game->match->moment;
    const int agents = game->match->scenario.agent_count;
    const bool same_agents = agents == moment->past->scenario.agent_count;
    sk_bind_controllers_to_slots(game);
    for (int agent = 0; agent < agents; agent++) {
        game->ai_states[agent].span.tick = moment->tick; // an added agent has no open span
    }
    for (int old = 0; old < moment->past->scenario.agent_count; old++) {
        inherit_ai_state(game, old, same_agents);
    }
    if (same_agents) {
        *game->head = *game->past->head;
    }
    game->head->number = game->number;
    if (game->seed != moment->seed || game->number != 1) {
        // Other streams than those that any game of the past's epoch has drawn from.
        sk_seed_streams(game, ~game->seed, game->number);
    }
}

void sk_copy_past(SkGame *game, int32_t tick) {
    const SkMoment *moment = game->match->moment;
    sk_start_game(game, moment->seed, moment->number);
    inherit_log(game);
    const SkForkState fork_state = {game->past->world, moment->agent_remap, tick == moment->tick};
    sk_world_copy_at_fork(game->world, &fork_state);
    if (fork_state.changes_apply) {
        inherit_ai_states(game);
    }
}
