// Plays one thread's share of a batch: starts games, hands in choices, and reports each step.
#include "game/env/batch_internal.h"
#include "game/loop/inspect.h"
#include "sim/base/math/pcg.h"

#include <stdlib.h>

// No agent owns this random stream.
#define OPPONENT_STREAM UINT32_C(0xFEFFFF)

static const SkHotMemory NOTHING;

static int first_of_share(const SkBatch *batch, int thread) {
    return (int)((int64_t)batch->shape.games * thread / batch->thread_count);
}

static SkGame *create_game(const SkBatchMatch *versus, SkSharedCaches *caches) {
    const SkScenario *scenario = &versus->match->scenario;
    SkGame *game = versus->needs_allies ? sk_game_create_watched(versus->match)
                                        : sk_game_create(versus->match, false);
    if (!scenario->varied_maps) {
        if (!caches->terrain) {
            caches->terrain = sk_terrain_create(scenario, sk_doors_at_start(scenario));
            caches->route_cache = sk_route_cache_create(versus->match->shared);
        }
        sk_route_cache_destroy(game->route_cache);
        game->route_cache = caches->route_cache;
        game->world->terrains[0] = caches->terrain;
    }
    return game;
}

void sk_release_batch_share(SkBatch *batch, int thread) {
    const SkSharedCaches *caches = &batch->caches[thread];
    for (int index = first_of_share(batch, thread); index < first_of_share(batch, thread + 1);
         index++) {
        SkBatchGame *place = &batch->games[index];
        for (int opponent = 0; opponent < batch->match_count; opponent++) {
            SkGame *game = place->games[opponent];
            if (game && caches->terrain) { // a game destroys the caches that it holds
                game->route_cache = sk_route_cache_create(game->match->shared);
                game->world->terrains[0] = NULL;
            }
            sk_game_destroy(game);
        }
        free(place->hot.pieces);
        free(place->playing.actions);
        free(place->ended.actions);
    }
    if (caches->terrain) {
        sk_terrain_destroy(caches->terrain);
        sk_route_cache_destroy(caches->route_cache);
    }
}

static int first_learner(const SkBatch *batch, const SkGame *game) {
    return game->match->scenario.squads[batch->first_squad].first;
}

static void play_to_step(const SkBatch *batch, SkGame *game) {
    while (!sk_game_is_over(game) &&
           game->world->progress->tick % batch->shape.ticks_per_step != 0) {
        sk_game_step(game);
    }
}

// `rewards` may be NULL.
static void update_totals(const SkBatch *batch, SkBatchGame *place, float *rewards) {
    const SkGame *game = place->game;
    for (SkSquad squad = batch->first_squad; squad <= batch->last_squad; squad++) {
        const int learner = game->match->scenario.squads[squad].first - first_learner(batch, game);
        sk_reward_squad(batch->reward, game->world, squad, place->totals + learner,
                        rewards ? rewards + learner : NULL);
    }
}

static void add_bonuses(const SkBatch *batch, const SkBatchGame *place, float *rewards) {
    const SkExpr *bonus = batch->matches[place->opponent].bonus;
    const SkController *learners = place->game->controllers + first_learner(batch, place->game);
    for (int learner = 0; bonus && learner < batch->shape.agents; learner++) {
        if (sk_alive(learners[learner].percept.self)) {
            rewards[learner] +=
                sk_finite(sk_expr_number(bonus, &learners[learner].thinker.subject));
        }
    }
}

static void list_hot_memory(const SkBatch *batch, SkBatchGame *place) {
    place->hot.count = 0;
    if (!sk_add_hot_game(&place->hot, place->game)) {
        return;
    }
    for (int learner = 0; learner < batch->shape.agents; learner++) {
        sk_add_hot_memory(&place->hot, &place->views[learner], SK_HOT_PIECE_BYTES);
    }
    sk_add_hot_memory(&place->hot, place->totals,
                      (size_t)batch->shape.agents * sizeof *place->totals);
}

static void start_game(SkBatch *batch, int index, SkSharedCaches *caches) {
    SkBatchGame *place = &batch->games[index];
    SkPcg rng = sk_pcg_stream(batch->seed, place->number, OPPONENT_STREAM, SK_RNG_GAME);
    const int last_opponent = place->opponent;
    place->opponent = (int)sk_pcg_below(&rng, (uint32_t)batch->match_count);
    SkGame **game = &place->games[place->opponent];
    place->game = *game = *game ? *game : create_game(&batch->matches[place->opponent], caches);
    sk_game_reset_to_moment(*game, batch->seed, place->number);
    play_to_step(batch, *game); // a fork may start between steps
    if (place->hot.count == 0 || place->opponent != last_opponent) {
        list_hot_memory(batch, place);
    }
    place->playing.count = 0;
    update_totals(batch, place, NULL);
    sk_write_batch_view(batch, index, &batch->arrays->view, &NOTHING);
}

static void record(const SkBatch *batch, SkBatchGame *place, const int64_t *actions) {
    SkRecording *recording = &place->playing;
    const size_t agents = (size_t)batch->shape.agents;
    const size_t step = (size_t)(place->game->world->progress->tick / batch->shape.ticks_per_step);
    recording->actions = sk_reserve(recording->actions, &recording->capacity, (step + 1) * agents,
                                    sizeof *recording->actions);
    while (recording->count < step * agents) { // the steps before a fork
        recording->actions[recording->count++] = 0;
    }
    for (size_t learner = 0; learner < agents; learner++) {
        recording->actions[recording->count++] = (uint16_t)actions[learner];
    }
}

static void hand_in_choices(const SkBatch *batch, const SkBatchGame *place,
                            const int64_t *actions) {
    const SkController *learners = place->game->controllers + first_learner(batch, place->game);
    for (int learner = 0; learner < batch->shape.agents; learner++) {
        const SkController *controller = &learners[learner];
        if (sk_alive(controller->percept.self)) {
            const SkPlayback *playback =
                batch->matches[place->opponent].playbacks[controller->percept.squad];
            sk_playback_hand_in(playback, controller, &place->views[learner],
                                (int)actions[learner]);
        }
    }
}

static SkEpisode episode_of(const SkBatch *batch, const SkBatchGame *place) {
    const SkGameResult result = sk_game_result(place->game);
    return (SkEpisode){place->number, result.hash, place->opponent, result.ticks,
                       sk_result_for(result.winner, batch->first_squad)};
}

static void step_game(SkBatch *batch, int index, SkSharedCaches *caches, const SkHotMemory *next) {
    const SkBatchArrays *arrays = batch->arrays;
    SkBatchGame *place = &batch->games[index];
    SkGame *game = place->game;
    const size_t row = (size_t)index * (size_t)batch->shape.agents;
    sk_prefetch_hot_list(next);
    if (batch->records) {
        record(batch, place, batch->actions + row);
    }
    hand_in_choices(batch, place, batch->actions + row);
    if (!sk_game_is_over(game)) {
        sk_game_step(game);
        play_to_step(batch, game);
    }
    const bool over = sk_game_is_over(game);
    arrays->truncated[index] = over && game->world->progress->reason == SK_BY_TIME_LIMIT;
    arrays->terminated[index] = over && !arrays->truncated[index];
    if (over) {
        arrays->episodes[index] = episode_of(batch, place);
        if (sk_perceive(game->world)) { // which the last tick of a game leaves out
            sk_bind_controllers_to_slots(game);
        }
    }
    update_totals(batch, place, arrays->rewards + row);
    add_bonuses(batch, place, arrays->rewards + row);
    sk_write_batch_view(batch, index, over && batch->restarts ? &arrays->final : &arrays->view,
                        next);
    if (over) {
        const SkRecording spare = place->ended;
        place->ended = place->playing;
        place->playing = spare;
        place->game = NULL;
    }
    if (over && batch->restarts) {
        place->number += (uint64_t)batch->shape.games;
        start_game(batch, index, caches);
    }
}

void sk_play_batch_share(void *context, int thread) {
    SkBatch *batch = context;
    const int end = first_of_share(batch, thread + 1);
    for (int index = first_of_share(batch, thread); index < end; index++) {
        if (batch->actions) {
            step_game(batch, index, &batch->caches[thread],
                      index + 1 < end ? &batch->games[index + 1].hot : &NOTHING);
        } else {
            start_game(batch, index, &batch->caches[thread]);
        }
    }
}
