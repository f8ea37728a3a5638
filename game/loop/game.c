// Creates, starts, snapshots and destroys a game.
#include "game/extensions/programs/program_host.h"
#include "game/loop/game_internal.h"
#include "game/loop/inspect.h"

#include <stdlib.h>
#include <string.h>

// A message can name an ally, whom the brain must then be able to recall.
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

// The past of a fork always tracks allies, since the brains that take over may ask about them.
static void make_world(SkGame *game, bool is_past) {
    const SkMatch *match = game->match;
    SkWorldDef def = {.logged = game->logged};
    for (int number = 0; number < match->scenario.agent_count; number++) {
        const SkAgentDef *agent = &match->scenario.agents[number];
        const SkRole *role = &match->roles[number];
        def.tracks_allies[agent->squad] |=
            game->watched || is_past || needs_of(match, role) & SK_NEEDS_ALLIES;
        game->paced |= sk_is_paced(role->think);
        game->steering_input.anyone_avoids |= role->steering == SK_STEERING_AVOID;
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
    game->steering_input.world = game->world;
    game->controllers = game->steering_input.controllers = SK_NEW(arena, SkController, agents);
    game->steering_input.orders = SK_NEW(arena, SkMoveOrders, game->world->model->block_count);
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

SkGame *sk_game_create_playout(const SkMatch *match) {
    SkGame *game = create(match, false, true, false);
    game->is_playout = true;
    return game;
}

void sk_game_destroy(SkGame *game) {
    if (game) {
        for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
            sk_game_destroy(game->playouts[squad]);
        }
        sk_game_destroy(game->past);
        sk_program_host_destroy(game->program_host);
        sk_route_cache_destroy(game->route_cache);
        sk_world_destroy(game->world);
        sk_arena_free(&game->arena);
        free(game);
    }
}

void sk_start_game(SkGame *game, uint64_t seed, uint64_t number) {
    sk_world_reset(game->world, seed, number);
    memset(game->head, 0, game->ai_size);
    game->head->number = number;
    game->phase_timer = NULL;
    if (game->program_host) {
        sk_program_host_reset(game->program_host);
    }
    game->span_count = 0;
    sk_start_controllers(game, seed, number);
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
    sk_restore_controllers(game);
}
