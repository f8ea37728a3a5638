// Sets up each agent's controller: its brain, its random streams, and the pointers to its slot.
#include "game/loop/game_internal.h"

#include <string.h>

enum {
    RNG_BRAIN = SK_RNG_AI,
    RNG_ACTIONS,
    RNG_BLUNDER
};

void sk_give_brain(SkGame *game, SkActor *actor, int32_t brain) {
    actor->ai_state->brain = brain;
    actor->brain = game->match->brains[brain].brain;
    actor->think = sk_think_of(actor->role->think, actor->brain);
    actor->ai_state->pacing.has_thought = false;
    memset(actor->thinker.state, 0, game->brain_stride);
}

void sk_reset_respawned(SkGame *game) {
    for (int index = 0; index < game->world->respawned_count; index++) {
        SkActor *actor = &game->actors[game->world->respawned[index]];
        SkAiState *ai_state = actor->ai_state;
        ai_state->trip = (SkPathProgress){0};
        ai_state->yield = (SkYield){.own_rank = ai_state->yield.own_rank};
        ai_state->explored = 0;
        ai_state->span.tick = game->world->progress->tick; // it has none to close
        sk_give_brain(game, actor, ai_state->brain);
    }
}

static void bind_actor_to_slot(SkGame *game, int agent) {
    SkActor *actor = &game->actors[agent];
    actor->percept = sk_percept(game->world, agent);
    const int slot = actor->percept.slot;
    actor->thinker.subject.facts = actor->percept.self;
    actor->orders = (SkOrders *)((float *)&game->steered.orders[slot / SK_BLOCK] + slot % SK_BLOCK);
    SK_FIELD(actor->orders, separates) = (float)(actor->role->steering != SK_STEERING_DIRECT);
    SK_FIELD(actor->orders, avoids) = (float)(actor->role->steering == SK_STEERING_AVOID);
}

void sk_bind_actors_to_slots(SkGame *game) {
    // The fallen move too, and one may still wait in a queue of thinkers.
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        bind_actor_to_slot(game, agent);
    }
}

static SkActor *make_actor(SkGame *game, int agent) {
    SkActor *actor = &game->actors[agent];
    actor->ai_state = &game->ai_states[agent];
    actor->route_cache = game->route_cache;
    actor->role = &game->match->roles[agent];
    actor->brain = game->match->brains[actor->ai_state->brain].brain;
    actor->think = sk_think_of(actor->role->think, actor->brain);
    actor->radio = game->radio;
    actor->thinker = (SkThinker){.subject = {.host = actor, .random = &actor->ai_state->thought},
                                 .state = game->brain_states + (size_t)agent * game->brain_stride};
    bind_actor_to_slot(game, agent);
    return actor;
}

static void seed_agent_streams(SkGame *game, int agent, uint64_t seed, uint64_t number) {
    const uint32_t owner = sk_rng_owner(&game->match->scenario, agent);
    SkAiState *ai_state = &game->ai_states[agent];
    ai_state->thought = sk_pcg_stream(seed, number, owner, RNG_BRAIN);
    ai_state->action_rng = sk_pcg_stream(seed, number, owner, RNG_ACTIONS);
    ai_state->blunder = sk_pcg_stream(seed, number, owner, RNG_BLUNDER);
}

void sk_seed_streams(SkGame *game, uint64_t seed, uint64_t number) {
    sk_world_seed_streams(game->world, seed, number);
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        seed_agent_streams(game, agent, seed, number);
    }
}

void sk_start_controllers(SkGame *game, uint64_t seed, uint64_t number) {
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        SkActor *actor = make_actor(game, agent);
        seed_agent_streams(game, agent, seed, number);
        actor->ai_state->pacing.place =
            actor->percept.slot - game->world->model->squads[actor->percept.squad].first_slot;
        // One squad outranks the other, so that a whole stream has its way at once.
        const uint32_t leads = actor->percept.squad == game->world->progress->favoured;
        actor->ai_state->yield.own_rank =
            leads << 31 | sk_pcg_next(&actor->ai_state->action_rng) >> 1 | 1;
        sk_give_brain(game, actor, actor->role->brain);
    }
}

void sk_restore_controllers(SkGame *game) {
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        make_actor(game, agent);
    }
}
