// A game's memory: making it, starting it, and reading it.
#include "game/extensions/programs/program_host.h"
#include "game/loop/game_internal.h"
#include "game/loop/inspect.h"

#include "sim/rules/rules.h"

#include <stdlib.h>
#include <string.h>

enum {
    RNG_BRAIN = SK_RNG_AI,
    RNG_ACTIONS,
    RNG_BLUNDER
};

// An ally's word can name an ally, which the brain then recalls.
static uint32_t needs_of_brain(const SkBrain *brain) {
    uint32_t needs = sk_brain_needs(brain);
    for (int32_t channel = 0; channel < sk_brain_channel_count(brain); channel++) {
        needs |= sk_brain_channel(brain, channel).type == SK_THING ? SK_NEEDS_ALLIES : 0;
    }
    return needs;
}

static uint32_t needs_of(const SkMatch *match, const SkRole *role) {
    uint32_t needs = needs_of_brain(match->brains[role->brain].brain);
    for (int index = 0; index < role->switch_count; index++) {
        needs |= sk_expr_needs(role->switches[index].condition) |
                 needs_of_brain(match->brains[role->switches[index].brain].brain);
    }
    return needs;
}

// The past of a fork keeps track of allies whoever asks, as the brains that take over may.
static void make_world(SkGame *game, bool is_past) {
    const SkMatch *match = game->match;
    SkWorldDef def = {.logged = game->logged};
    for (int number = 0; number < match->scenario.agent_count; number++) {
        const SkAgentDef *agent = &match->scenario.agents[number];
        const SkRole *role = &match->roles[number];
        def.tracks_allies[agent->squad] |=
            game->watched || is_past || needs_of(match, role) & SK_NEEDS_ALLIES;
        game->paced |= sk_is_paced(role->think);
        game->steered.anyone_avoids |= role->steering == SK_STEERING_AVOID;
        game->slow_path |= role->switch_count > 0 || agent->stats.blunder_rate > 0;
    }
    game->world = sk_world_create(sk_match_shared_model(match->shared), &def);
}

static void make_ai_states(SkGame *game, size_t agents) {
    for (int brain = 0; brain < game->match->brain_count; brain++) {
        const size_t size = (sk_brain_state_size(game->match->brains[brain].brain) + 7) / 8 * 8;
        game->brain_stride = size > game->brain_stride ? size : game->brain_stride;
        game->paced |= sk_is_paced(sk_brain_think(game->match->brains[brain].brain));
    }
    game->slow_path |= game->paced;
    game->radio = sk_radio_create(game->match, (int)agents, &game->arena);
    game->ai_size = sizeof(SkGameHead) + agents * (sizeof(SkAiState) + game->brain_stride);
    game->head = sk_arena_alloc(&game->arena, game->ai_size, 1);
    game->ai_states = (SkAiState *)(game->head + 1);
    game->brain_states = (unsigned char *)(game->ai_states + agents);
}

static SkGame *create(const SkMatch *match, bool logged, bool watched, bool is_past) {
    SkGame *game = sk_alloc(1, sizeof *game);
    SkArena *arena = &game->arena;
    game->match = match;
    game->logged = logged;
    game->watched = watched;
    make_world(game, is_past);
    const int agents = match->scenario.agent_count;
    make_ai_states(game, (size_t)agents);
    game->route_cache = sk_route_cache_create(match->shared);
    game->steered.world = game->world;
    game->steered.actors = SK_NEW(arena, SkActor, agents);
    game->steered.orders = SK_NEW(arena, SkOrders, game->world->model->block_count);
    game->steer = SK_ISA_PICK(sk_isa(), sk_steer_squads);
    game->spans = SK_NEW(arena, SkSpan, 2 * agents);
    game->target_at = SK_NEW(arena, int, match->host.action_count);
    for (size_t action = 0; action < match->host.action_count; action++) {
        const char *parameters = match->host.actions[action].parameters;
        const size_t before = strcspn(parameters, (char[]){SK_THING, 0});
        game->target_at[action] = (int)before - (memchr(parameters, '|', before) != NULL);
    }
    if (match->moment) {
        game->past = create(match->moment->past, logged, watched, true);
        game->past_ticks = match->moment->tick;
    }
    game->program_host = match->has_programs ? sk_program_host_create(game) : NULL;
    return game;
}

SkGame *sk_game_create(const SkMatch *match, bool logged) {
    return create(match, logged, false, false);
}

SkGame *sk_game_create_watched(const SkMatch *match) {
    return create(match, true, true, false);
}

void sk_game_destroy(SkGame *game) {
    if (game) {
        sk_game_destroy(game->past);
        sk_program_host_destroy(game->program_host);
        sk_route_cache_destroy(game->route_cache);
        sk_world_destroy(game->world);
        sk_arena_free(&game->arena);
        free(game);
    }
}

void sk_give_brain(SkGame *game, SkActor *actor, int32_t brain) {
    actor->ai_state->brain = brain;
    actor->brain = game->match->brains[brain].brain;
    actor->think = sk_think_of(actor->role->think, actor->brain);
    actor->ai_state->pacing.has_thought = false;
    memset(actor->thinker.state, 0, game->brain_stride);
}

void sk_reset_respawned(SkGame *game) {
    for (int index = 0; index < game->world->respawned_count; index++) {
        SkActor *actor = &game->steered.actors[game->world->respawned[index]];
        SkAiState *ai_state = actor->ai_state;
        ai_state->trip = (SkPathProgress){0};
        ai_state->yield = (SkYield){.own_rank = ai_state->yield.own_rank};
        ai_state->explored = 0;
        ai_state->span.tick = game->world->progress->tick; // it has none to close
        sk_give_brain(game, actor, ai_state->brain);
    }
}

static void bind_actor_to_slot(SkGame *game, int agent) {
    SkActor *actor = &game->steered.actors[agent];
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
    SkActor *actor = &game->steered.actors[agent];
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

void sk_start_game(SkGame *game, uint64_t seed, uint64_t number) {
    const SkScenario *scenario = &game->match->scenario;
    sk_world_reset(game->world, seed, number);
    memset(game->head, 0, game->ai_size);
    game->head->number = number;
    game->stopwatch = NULL;
    if (game->program_host) {
        sk_program_host_reset(game->program_host);
    }
    game->span_count = 0;
    for (int agent = 0; agent < scenario->agent_count; agent++) {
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

SkStepLog sk_game_log(const SkGame *game) {
    return (SkStepLog){game->world->events, game->world->event_count, game->spans,
                       game->span_count};
}

void sk_game_poses(const SkGame *game, SkPose *poses) {
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        const SkBody body = sk_body(game->world, agent);
        poses[agent] = (SkPose){sk_position(body), sk_facing(body), SK_NOW(body, health),
                                SK_NOW(body, ammo), SK_NOW(body, supplies)};
    }
}

void sk_game_pose_rows(const SkGame *game, SkPoseRows *rows) {
    const unsigned count = (unsigned)game->match->scenario.agent_count;
    for (unsigned agent = 0; agent < count; agent++) {
        const SkBody body = sk_body(game->world, (int)agent);
        SkPoseRows *to = &rows[agent / SK_BLOCK];
        const unsigned lane = agent % SK_BLOCK;
        to->x[lane] = SK_NOW(body, x);
        to->y[lane] = SK_NOW(body, y);
        to->facing_x[lane] = SK_NOW(body, facing_x);
        to->facing_y[lane] = SK_NOW(body, facing_y);
        to->health[lane] = SK_NOW(body, health);
        to->ammo[lane] = SK_NOW(body, ammo);
        to->supplies[lane] = SK_NOW(body, supplies);
    }
}

const SkMap *sk_game_map(const SkGame *game) {
    return &sk_played_scenario(game->world)->map;
}

void sk_game_standing(const SkGame *game, float *figures) {
    const SkWorld *world = game->world;
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        *figures++ = sk_score(world, squad);
    }
    for (int prop = 0; prop < game->match->scenario.rules.prop_count; prop++) {
        const SkProp *state = &world->rules->props[prop];
        figures[SK_PROP_STATE] =
            (float)(state->present ? SK_PROP_HELD + sk_holding_squad(world, prop) : SK_PROP_ABSENT);
        figures[SK_PROP_X] = state->at.x;
        figures[SK_PROP_Y] = state->at.y;
        figures[SK_PROP_AMOUNT] = state->amount;
        figures += SK_PROP_FIGURES;
    }
}

uint64_t sk_game_doors(const SkGame *game) {
    return game->world->progress->doors;
}

uint64_t sk_game_hash(const SkGame *game) {
    return sk_world_hash(game->world);
}

SkGameResult sk_game_result(const SkGame *game) {
    const SkProgress *progress = game->world->progress;

    return (SkGameResult){.winner = progress->winner,
                          .reason = game->forfeited ? "forfeit" : SK_REASON_NAMES[progress->reason],
                          .scores = {sk_score(game->world, SK_RED), sk_score(game->world, SK_BLUE)},
                          .ticks = progress->tick,
                          .agent_ticks = progress->agent_ticks,
                          .hash = sk_world_hash(game->world)};
}

void sk_game_agent_results(const SkGame *game, SkAgentResult *results) {
    const SkWorld *world = game->world;
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        const SkLife *life = &world->lives[agent];
        const SkBody body = sk_body(world, agent);
        results[agent] =
            (SkAgentResult){.survived = sk_alive(body),
                            .damage_dealt = life->damage_dealt,
                            .damage_taken = life->damage_taken,
                            .healing_given = life->healing_given,
                            .shots = life->shots,
                            .hits = life->hits,
                            .action_changes = game->ai_states[agent].action_changes,
                            .ticks = (sk_alive(body) ? world->progress->tick : life->died_at) -
                                     life->born_at - life->ticks_dead,
                            .stuck_ticks = SK_FIELD(body, stuck_ticks)};
    }
}

size_t sk_game_snapshot_size(const SkGame *game) {
    return game->world->state_size + game->ai_size;
}

void sk_game_snapshot(const SkGame *game, void *snapshot) {
    memcpy(snapshot, game->world->state, game->world->state_size);
    memcpy((char *)snapshot + game->world->state_size, game->head, game->ai_size);
}

void sk_game_restore(SkGame *game, const void *snapshot) {
    sk_world_restore(game->world, snapshot);
    memcpy(game->head, (const char *)snapshot + game->world->state_size, game->ai_size);
    game->span_count = 0;
    for (int agent = 0; agent < game->match->scenario.agent_count; agent++) {
        make_actor(game, agent);
    }
}
