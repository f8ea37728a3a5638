// Plays batches of playouts on a pool of threads, which keep their matches and caches between them.
#include "analysis/experiments/search/playouts.h"

#include "lab/runner/game_runner.h"
#include "lab/runner/interrupt.h"
#include "lab/runner/thread_pool.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Past either limit, all matches are freed before the next batch.
enum {
    MOST_MATCHES = 600,
    MOST_AGENTS = 30000
};

struct Playouts {
    PlayoutsDef def;
    Journal *journal;
    SkLoader *loader;
    SkNames matches;
    int64_t agents;         // in all the matches
    LabGameRunner *runners; // for each thread and scenario, so that each keeps the caches of a map
    SkArena arena;
};

typedef struct {
    Playouts *playouts;
    const Playout *games;
    Outcome *outcomes;
    size_t count;
    atomic_size_t next, threads;
    atomic_bool stop;
    pthread_mutex_t lock; // of the matches, the loader and `error`
    SkError *error;
    ObservePlayout *observe; // may be NULL
    void *const *contexts;
} Batch;

static size_t runner_count(const Playouts *playouts) {
    return (size_t)playouts->def.jobs * playouts->def.evaluator->scenarios.count;
}

static void free_matches(Playouts *playouts) {
    for (size_t i = 0; i < runner_count(playouts); i++) {
        lab_game_runner_end(&playouts->runners[i]);
    }
    for (int i = 0; i < playouts->matches.count; i++) {
        sk_match_destroy(playouts->matches.items[i].value);
    }
    sk_loader_destroy(playouts->loader);
    sk_arena_free(&playouts->arena);
    playouts->loader = NULL;
    playouts->matches = (SkNames){0};
    playouts->agents = 0;
}

Playouts *playouts_open(const PlayoutsDef *def, SkError *error) {
    Playouts *playouts = sk_alloc(1, sizeof *playouts);
    playouts->def = *def;
    playouts->runners = sk_alloc(runner_count(playouts), sizeof *playouts->runners);
    if (def->journal && !(playouts->journal = journal_open(def->journal, error))) {
        playouts_close(playouts);
        return NULL;
    }
    return playouts;
}

void playouts_close(Playouts *playouts) {
    if (playouts) {
        free_matches(playouts);
        journal_close(playouts->journal);
        free(playouts->runners);
        free(playouts);
    }
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return text ? XXH3_64bits_withSeed(text, strlen(text), seed) : seed;
}

static uint64_t match_key(const Playout *game) {
    const Fixture *fixture = &game->fixture;
    return hash_text(game->lineup,
                     hash_text(fixture->opponent, fixture->scenario * 2 + fixture->side));
}

static const SkMatch *match_of(Playouts *playouts, const Playout *game, SkError *error) {
    char key[17];
    snprintf(key, sizeof key, "%" PRIx64, match_key(game));
    const int index = sk_names_add(&playouts->matches, key, &playouts->arena);
    SkNamed *known = &playouts->matches.items[index];
    if (!known->value) {
        const Fixture *fixture = &game->fixture;
        SkMatch *match =
            evaluator_load(playouts->def.evaluator, playouts->loader, fixture->scenario,
                           game->lineup, fixture->opponent, fixture->side, error);
        playouts->agents += match ? match->scenario.agent_count : 0;
        known->value = match;
    }
    return known->value;
}

static float health_share(const SkScenario *scenario, const SkPose *poses, SkSquad squad) {
    const SkSquadDef *members = &scenario->squads[squad];
    float health = 0, full = 0;
    for (int agent = members->first; agent < members->first + members->count; agent++) {
        health += poses[agent].health;
        full += scenario->agents[agent].stats.max_health;
    }
    return full > 0 ? health / full : 0;
}

static Outcome outcome_of(const LabGameRunner *runner, SkSquad side) {
    const SkScenario *scenario = &runner->match->scenario;
    const LabResult game = {.result = sk_game_result(runner->game)};
    const float own = game.result.scores[side], other = game.result.scores[sk_rival(side)];
    SkPose *poses = sk_alloc((size_t)scenario->agent_count, sizeof *poses);
    sk_game_poses(runner->game, poses);
    const float health = health_share(scenario, poses, side),
                enemy_health = health_share(scenario, poses, sk_rival(side));
    free(poses);
    const float points = (own - other) / (fabsf(own) + fabsf(other) + 1);
    return (Outcome){game.result.hash, result_of(&game, side),     health,
                     enemy_health,     isnan(points) ? 0 : points, (float)game.result.agent_ticks};
}

// One thread loads a match while the others play.
static void work(void *context) {
    Batch *batch = context;
    LabGameRunner *runners = batch->playouts->runners +
                             batch->threads++ * batch->playouts->def.evaluator->scenarios.count;
    for (size_t next; !batch->stop && (next = batch->next++) < batch->count;) {
        const Fixture *fixture = &batch->games[next].fixture;
        LabGameRunner *runner = &runners[fixture->scenario];
        pthread_mutex_lock(&batch->lock);
        const SkMatch *match = match_of(batch->playouts, &batch->games[next], batch->error);
        pthread_mutex_unlock(&batch->lock);
        if (!match) {
            batch->stop = true;
            return;
        }
        if (runner->match != match) {
            lab_game_runner_start(runner, match, false);
        }
        sk_game_reset_to_moment(runner->game, fixture->seed, 1);
        for (bool goes_on = true; !atomic_load_explicit(&batch->stop, memory_order_relaxed);
             goes_on = sk_game_step(runner->game)) {
            if (batch->observe) {
                batch->observe(batch->contexts[next], runner->game);
            }
            if (!goes_on) {
                break;
            }
        }
        const SkError *failure = sk_game_failure(runner->game);
        if (failure) {
            pthread_mutex_lock(&batch->lock);
            sk_error_append(batch->error, failure);
            pthread_mutex_unlock(&batch->lock);
            batch->stop = true;
        }
        batch->outcomes[next] = outcome_of(runner, fixture->side);
    }
}

static void watch(void *context) {
    Batch *batch = context;
    if (lab_interrupted()) {
        batch->stop = true;
    }
}

static bool play_batch(Batch *batch, SkError *error) {
    Playouts *playouts = batch->playouts;
    if (playouts->matches.count > MOST_MATCHES || playouts->agents > MOST_AGENTS) {
        free_matches(playouts);
    }
    if (!playouts->loader) {
        playouts->loader = evaluator_loader(playouts->def.evaluator, error);
    }

    const int jobs = playouts->def.jobs;
    const LabThreadPool pool = {batch->count < (size_t)jobs ? (int)batch->count : jobs, work, watch,
                                batch};
    return playouts->loader && lab_thread_pool_run(&pool, error) && !batch->stop;
}

static Batch batch_of(Playouts *playouts, const Playout *games, size_t count, SkError *error) {
    return (Batch){playouts,
                   games,
                   sk_alloc(count, sizeof(Outcome)),
                   count,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .error = error};
}

static void hand_out_outcomes(Batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        *batch->games[i].outcome = batch->outcomes[i];
    }
    free(batch->outcomes);
}

bool playouts_play(Playouts *playouts, const Playout *games, size_t count, bool *recalled,
                   SkError *error) {
    uint64_t key = count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t parts[] = {match_key(&games[i]), games[i].fixture.seed};
        key = XXH3_64bits_withSeed(parts, sizeof parts, key);
    }
    Batch batch = batch_of(playouts, games, count, error);
    const size_t size = count * sizeof(Outcome);
    *recalled = journal_recall(playouts->journal, key, batch.outcomes, size);
    const bool ok =
        !lab_interrupted() &&
        (*recalled || (play_batch(&batch, error) &&
                       journal_append(playouts->journal, key, batch.outcomes, size, error)));
    hand_out_outcomes(&batch);
    return ok;
}

bool playouts_observe(Playouts *playouts, const Playout *games, size_t count,
                      ObservePlayout *observe, void *const *contexts, SkError *error) {
    Batch batch = batch_of(playouts, games, count, error);
    batch.observe = observe;
    batch.contexts = contexts;
    const bool ok = !lab_interrupted() && play_batch(&batch, error);
    hand_out_outcomes(&batch);
    return ok;
}

Journal *playouts_journal(const Playouts *playouts) {
    return playouts->journal;
}

int playouts_jobs(const Playouts *playouts) {
    return playouts->def.jobs;
}
