// Sets up each agent's controller: its brain, its random streams, and the pointers to its slot.
#include "game/loop/game_internal.h"

#include <string.h>

enum {
    RNG_BRAIN = SK_RNG_AI,
    RNG_ACTIONS,
    RNG_BLUNDER
};

void sk_give_brain(SkGame *game, SkController *controller, int32_t brain) {
    controller->ai_state->brain = brain;
    controller->brain = game->match->brains[brain].brain;
    controller->think = sk_think_of(controller->role->think, controller->brain);
    controller->ai_state->pacing.has_thought = false;
    memset(controller->thinker.state, 0, game->brain_stride);
}

void sk_reset_respawned(SkGame *game) {
    for (int index = 0; index < game->world->respawned_count; index++) {
        SkController *controller = &game->controllers[game->world->respawned[index]];
        SkAiState *ai_state = controller->ai_state;
        ai_state->path = (SkPathProgress){0};
        ai_state->yield = (SkYield){.own_priority = ai_state->yield.own_priority};
        ai_state->approach = (SkApproach){0};
        ai_state->explored = 0;
        ai_state->span.tick = game->world->progress->tick; // it has no open span
        sk_give_brain(game, controller, ai_state->brain);
    }
}

static void bind_controller_to_slot(SkGame *game, int agent) {
    SkController *controller = &game->controllers[agent];
    controller->percept = sk_percept(game->world, agent);
    const int slot = controller->percept.slot;
    controller->thinker.subject.facts = controller->percept.self;
    controller->orders =
        (SkMoveOrders *)((float *)&game->steering_input.orders[slot / SK_BLOCK] + slot % SK_BLOCK);
    SK_FIELD(controller->orders, separates) =
        (float)(controller->role->steering != SK_STEERING_DIRECT);
    SK_FIELD(controller->orders, avoids) = (float)(controller->role->steering == SK_STEERING_AVOID);
}

void sk_bind_controllers_to_slots(SkGame *game) {
    // The dead change slots too, and one may still be in a think queue.
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        bind_controller_to_slot(game, agent);
    }
}

static SkController *make_controller(SkGame *game, int agent) {
    SkController *controller = &game->controllers[agent];
    controller->ai_state = &game->ai_states[agent];
    controller->route_cache = game->route_cache;
    controller->role = &game->match->roles[agent];
    controller->brain = game->match->brains[controller->ai_state->brain].brain;
    controller->think = sk_think_of(controller->role->think, controller->brain);
    controller->radio = game->radio;
    controller->game = game;
    controller->thinker =
        (SkThinker){.subject = {.host = controller, .random = &controller->ai_state->brain_rng},
                    .state = game->brain_states + (size_t)agent * game->brain_stride};
    bind_controller_to_slot(game, agent);
    return controller;
}

static void seed_agent_streams(SkGame *game, int agent, uint64_t seed, uint64_t number) {
    const uint32_t owner = sk_rng_owner(&game->match->scenario, agent);
    SkAiState *ai_state = &game->ai_states[agent];
    ai_state->brain_rng = sk_pcg_stream(seed, number, owner, RNG_BRAIN);
    ai_state->action_rng = sk_pcg_stream(seed, number, owner, RNG_ACTIONS);
    ai_state->blunder_rng = sk_pcg_stream(seed, number, owner, RNG_BLUNDER);
}

void sk_seed_streams(SkGame *game, uint64_t seed, uint64_t number) {
    sk_world_seed_streams(game->world, seed, number);
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        seed_agent_streams(game, agent, seed, number);
    }
}

void sk_start_controllers(SkGame *game, uint64_t seed, uint64_t number) {
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        SkController *controller = make_controller(game, agent);
        seed_agent_streams(game, agent, seed, number);
        controller->ai_state->pacing.stagger =
            controller->percept.slot -
            game->world->model->squads[controller->percept.squad].first_slot;
        // One whole squad has priority over the other, so that a column gets through together.
        const uint32_t leads = controller->percept.squad == game->world->progress->favoured;
        controller->ai_state->yield.own_priority =
            leads << 31 | sk_pcg_next(&controller->ai_state->action_rng) >> 1 | 1;
        sk_give_brain(game, controller, controller->role->brain);
    }
}

void sk_restore_controllers(SkGame *game) {
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        make_controller(game, agent);
    }
}
