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
        SkBatchEntry *entry = &batch->entries[index];
        for (int opponent = 0; opponent < batch->match_count; opponent++) {
            SkGame *game = entry->games[opponent];
            if (game && caches->terrain) { // a game destroys the caches that it holds
                game->route_cache = sk_route_cache_create(game->match->shared);
                game->world->terrains[0] = NULL;
            }
            sk_game_destroy(game);
        }
        free(entry->hot.pieces);
        free(entry->playing.actions);
        free(entry->ended.actions);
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
static void update_totals(const SkBatch *batch, SkBatchEntry *entry, float *rewards) {
    const SkGame *game = entry->game;
    for (SkSquad squad = batch->first_squad; squad <= batch->last_squad; squad++) {
        const int learner = game->match->scenario.squads[squad].first - first_learner(batch, game);
        sk_reward_squad(batch->reward, game->world, squad, entry->totals + learner,
                        rewards ? rewards + learner : NULL);
    }
}

static void add_bonuses(const SkBatch *batch, const SkBatchEntry *entry, float *rewards) {
    const SkExpr *bonus = batch->matches[entry->opponent].bonus;
    const SkController *learners = entry->game->controllers + first_learner(batch, entry->game);
    for (int learner = 0; bonus && learner < batch->shape.agents; learner++) {
        if (sk_alive(learners[learner].percept.self)) {
            rewards[learner] +=
                sk_finite(sk_expr_number(bonus, &learners[learner].thinker.subject));
        }
    }
}

static void list_hot_memory(const SkBatch *batch, SkBatchEntry *entry) {
    entry->hot.count = 0;
    if (!sk_add_hot_game(&entry->hot, entry->game)) {
        return;
    }
    for (int learner = 0; learner < batch->shape.agents; learner++) {
        sk_add_hot_memory(&entry->hot, &entry->views[learner], SK_HOT_PIECE_BYTES);
    }
    sk_add_hot_memory(&entry->hot, entry->totals,
                      (size_t)batch->shape.agents * sizeof *entry->totals);
}

static void start_game(SkBatch *batch, int index, SkSharedCaches *caches) {
    SkBatchEntry *entry = &batch->entries[index];
    SkPcg rng = sk_pcg_stream(batch->seed, entry->number, OPPONENT_STREAM, SK_RNG_GAME);
    const int last_opponent = entry->opponent;
    entry->opponent = (int)sk_pcg_below(&rng, (uint32_t)batch->match_count);
    SkGame **game = &entry->games[entry->opponent];
    entry->game = *game = *game ? *game : create_game(&batch->matches[entry->opponent], caches);
    sk_game_reset_to_moment(*game, batch->seed, entry->number);
    play_to_step(batch, *game); // a fork may start between steps
    if (entry->hot.count == 0 || entry->opponent != last_opponent) {
        list_hot_memory(batch, entry);
    }
    entry->playing.count = 0;
    update_totals(batch, entry, NULL);
    sk_write_batch_view(batch, index, &batch->arrays->view, &NOTHING);
}

static void record(const SkBatch *batch, SkBatchEntry *entry, const int64_t *actions) {
    SkRecording *recording = &entry->playing;
    const size_t agents = (size_t)batch->shape.agents;
    const size_t step = (size_t)(entry->game->world->progress->tick / batch->shape.ticks_per_step);
    recording->actions = sk_reserve(recording->actions, &recording->capacity, (step + 1) * agents,
                                    sizeof *recording->actions);
    while (recording->count < step * agents) { // the steps before a fork
        recording->actions[recording->count++] = 0;
    }
    for (size_t learner = 0; learner < agents; learner++) {
        recording->actions[recording->count++] = (uint16_t)actions[learner];
    }
}

static void hand_in_choices(const SkBatch *batch, const SkBatchEntry *entry,
                            const int64_t *actions) {
    const SkController *learners = entry->game->controllers + first_learner(batch, entry->game);
    for (int learner = 0; learner < batch->shape.agents; learner++) {
        const SkController *controller = &learners[learner];
        if (sk_alive(controller->percept.self)) {
            const SkPlayback *playback =
                batch->matches[entry->opponent].playbacks[controller->percept.squad];
            sk_playback_hand_in(playback, controller, &entry->views[learner],
                                (int)actions[learner]);
        }
    }
}

static SkEpisode episode_of(const SkBatch *batch, const SkBatchEntry *entry) {
    const SkGameResult result = sk_game_result(entry->game);
    return (SkEpisode){entry->number, result.hash, entry->opponent, result.ticks,
                       sk_result_for(result.winner, batch->first_squad)};
}

static void step_game(SkBatch *batch, int index, SkSharedCaches *caches, const SkHotMemory *next) {
    const SkBatchArrays *arrays = batch->arrays;
    SkBatchEntry *entry = &batch->entries[index];
    SkGame *game = entry->game;
    const size_t row = (size_t)index * (size_t)batch->shape.agents;
    sk_prefetch_hot_list(next);
    if (batch->records) {
        record(batch, entry, batch->actions + row);
    }
    hand_in_choices(batch, entry, batch->actions + row);
    if (!sk_game_is_over(game)) {
        sk_game_step(game);
        play_to_step(batch, game);
    }
    const bool over = sk_game_is_over(game);
    arrays->truncated[index] = over && game->world->progress->reason == SK_BY_TIME_LIMIT;
    arrays->terminated[index] = over && !arrays->truncated[index];
    if (over) {
        arrays->episodes[index] = episode_of(batch, entry);
        if (sk_perceive(game->world)) { // which the last tick of a game leaves out
            sk_bind_controllers_to_slots(game);
        }
    }
    update_totals(batch, entry, arrays->rewards + row);
    add_bonuses(batch, entry, arrays->rewards + row);
    sk_write_batch_view(batch, index, over && batch->restarts ? &arrays->final : &arrays->view,
                        next);
    if (over) {
        const SkRecording spare = entry->ended;
        entry->ended = entry->playing;
        entry->playing = spare;
        entry->game = NULL;
    }
    if (over && batch->restarts) {
        entry->number += (uint64_t)batch->shape.games;
        start_game(batch, index, caches);
    }
}

void sk_play_batch_share(void *context, int thread) {
    SkBatch *batch = context;
    const int end = first_of_share(batch, thread + 1);
    for (int index = first_of_share(batch, thread); index < end; index++) {
        if (batch->actions) {
            step_game(batch, index, &batch->caches[thread],
                      index + 1 < end ? &batch->entries[index + 1].hot : &NOTHING);
        } else {
            start_game(batch, index, &batch->caches[thread]);
        }
    }
}
