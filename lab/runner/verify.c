// Replays stored games in parallel, and compares results and per-tick checksums.
#include "lab/runner/verify.h"

#include "game/match/match_origin.h"
#include "lab/runner/interrupt.h"
#include "lab/runner/thread_pool.h"
#include "lab/store/definitions.h"
#include "lab/store/engines.h"
#include "lab/store/read/playback.h"
#include "lab/store/read/results.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const LabVerifyPlan *plan;
    double start;
    atomic_bool stop;
    // Of the current epoch. `original` is set when `match` is today's, if it can still be built.
    int64_t epoch;
    uint64_t seed;
    SkMatch *match, *original;
    bool other_engine;

    pthread_mutex_t lock; // for the rest
    LabStore *store;
    LabQuery *games; // by epoch
    bool has_game;   // `games` is at a row that no worker has taken
    LabProgress progress;
    LabVerifyResult *verified;
    size_t capacity;
} Verifier;

static bool take_game(Verifier *verifier, LabDifference *game, LabChecksums *stored) {
    pthread_mutex_lock(&verifier->lock);
    const LabQuery *row = verifier->games;
    const bool taken =
        !verifier->stop && verifier->has_game && lab_int_at(row, 0) == verifier->epoch;
    if (taken) {
        const uint64_t winner = (uint64_t)lab_int_at(row, 3);
        *game =
            (LabDifference){.game = lab_int_at(row, 1),
                            .epoch = verifier->epoch,
                            .number = lab_int_at(row, 2),
                            .stored = {winner < SK_DRAW ? (SkWinner)winner : SK_DRAW,
                                       (int32_t)lab_int_at(row, 4), (uint64_t)lab_int_at(row, 5)}};
        lab_read_checksums(verifier->store, game->game, stored);
        verifier->has_game = lab_next(verifier->games);
    }
    pthread_mutex_unlock(&verifier->lock);
    return taken;
}

static LabOutcome play(const Verifier *verifier, SkGame *game, int64_t number,
                       LabChecksums *checks) {
    sk_game_reset(game, verifier->seed, (uint64_t)number);
    checks->count = 0;
    for (bool going = true;; going = sk_game_step(game)) {
        checks->items =
            sk_reserve(checks->items, &checks->capacity, checks->count + 1, sizeof(LabChecksum));
        checks->items[checks->count++] = lab_checksum_of(sk_game_hash(game));
        if (!going || verifier->stop) {
            const SkGameResult result = sk_game_result(game);
            return (LabOutcome){result.winner, result.ticks, result.hash};
        }
    }
}

// Frame n + 1 shows what tick n did.
static int32_t first_different_tick(const LabChecksums *stored, const LabChecksums *now) {
    size_t same = 0;
    while (same < stored->count && same < now->count && stored->items[same] == now->items[same]) {
        same++;
    }
    if (stored->count == 0 || (same == stored->count && same == now->count)) {
        return LAB_UNKNOWN_TICK;
    }
    return same > 0 ? (int32_t)same - 1 : 0;
}

static bool same_outcome(LabOutcome a, LabOutcome b) {
    return a.hash == b.hash && a.ticks == b.ticks && a.winner == b.winner;
}

static void report(Verifier *verifier, const LabDifference *game) {
    pthread_mutex_lock(&verifier->lock);
    LabVerifyResult *verified = verifier->verified;
    verifier->progress.done = ++verified->checked;
    verified->from_other_engines += verifier->other_engine;
    if (game->tick != LAB_UNKNOWN_TICK || !same_outcome(game->stored, game->now)) {
        verified->differences = sk_reserve(verified->differences, &verifier->capacity,
                                           verified->difference_count + 1, sizeof *game);
        verified->differences[verified->difference_count++] = *game;
    }
    pthread_mutex_unlock(&verifier->lock);
}

static void work(void *context) {
    Verifier *verifier = context;
    SkGame *runner = NULL, *original = NULL;
    LabChecksums stored = {0}, now = {0};
    for (LabDifference game; take_game(verifier, &game, &stored);) {
        runner = runner ? runner : sk_game_create(verifier->match, false);
        game.now = play(verifier, runner, game.number, &now);
        if (stored.count == 0 && verifier->original && !same_outcome(game.stored, game.now)) {
            original = original ? original : sk_game_create(verifier->original, false);
            const bool reproduces =
                same_outcome(game.stored, play(verifier, original, game.number, &stored));
            stored.count = reproduces ? stored.count : 0;
        }
        game.tick = first_different_tick(&stored, &now);
        report(verifier, &game);
    }
    free(stored.items);
    free(now.items);
    sk_game_destroy(runner);
    sk_game_destroy(original);
}

static void watch(void *context) {
    Verifier *verifier = context;
    verifier->stop = lab_interrupted();
    pthread_mutex_lock(&verifier->lock);
    LabProgress progress = verifier->progress;
    pthread_mutex_unlock(&verifier->lock);
    progress.seconds = lab_clock() - verifier->start;
    if (verifier->plan->watch) {
        verifier->plan->watch(verifier->plan->context, &progress);
    }
}

static bool load_epoch(Verifier *verifier, SkError *error) {
    LabStore *store = verifier->store;
    LabQuery *row =
        lab_query(store, "SELECT seed, engine, definition, origin FROM epoch_rows WHERE epoch = ?",
                  LAB_VALUES(lab_int(verifier->epoch)));
    verifier->match = verifier->original = NULL;
    const SkExtensions *extensions = verifier->plan->extensions;
    if (lab_next(row)) {
        verifier->seed = (uint64_t)lab_int_at(row, 0);
        verifier->other_engine = !lab_is_own_engine(lab_text_at(row, 1));
        if (verifier->plan->current) {
            SkError unrestored = {0};
            verifier->original =
                lab_restore_match(store, extensions, lab_text_at(row, 2), &unrestored);
            SkArena scratch = {0};
            const char *origin =
                sk_origin_move(lab_text_at(row, 3), lab_folder(store), NULL, &scratch);
            verifier->match = sk_match_reload(extensions, origin, error);
            sk_arena_free(&scratch);
            if (!verifier->match) {
                sk_error_append(error, &unrestored); // it may name a missing plug-in
            }
        } else {
            verifier->match = lab_restore_match(store, extensions, lab_text_at(row, 2), error);
        }
    }
    lab_end(row);
    return lab_check(store, error) &&
           (verifier->match || sk_reject(error, "%s: so epoch %" PRId64 " can't be played again",
                                         lab_path(store), verifier->epoch));
}

static bool verify_epochs(Verifier *verifier, SkError *error) {
    bool ok = true;
    verifier->has_game = lab_next(verifier->games);
    while (ok && verifier->has_game) {
        verifier->epoch = lab_int_at(verifier->games, 0);
        if (verifier->plan->game_count == 0 &&
            !lab_run(verifier->store, "SELECT repeatable FROM epoch_rows WHERE epoch = ?",
                     LAB_VALUES(lab_int(verifier->epoch)))) {
            verifier->verified->unrepeatable++;
            verifier->has_game = lab_next(verifier->games);
            continue;
        }
        ok = load_epoch(verifier, error) &&
             lab_thread_pool_run(&(LabThreadPool){verifier->plan->jobs, work, watch, verifier},
                                 error);
        watch(verifier);
        ok &= !verifier->stop;
        sk_match_destroy(verifier->match);
        sk_match_destroy(verifier->original);
    }
    return ok;
}

// The ids as a JSON array, which one parameter can carry. Release with sqlite3_free().
static char *id_list(const LabVerifyPlan *plan) {
    sqlite3_str *list = sqlite3_str_new(NULL);
    sqlite3_str_appendall(list, "[0");
    for (int i = 0; i < plan->game_count; i++) {
        sqlite3_str_appendf(list, ",%lld", (long long)plan->games[i]);
    }
    sqlite3_str_appendall(list, "]");
    return sk_allocated(sqlite3_str_finish(list));
}

static int by_game(const void *a, const void *b) {
    const int64_t first = ((const LabDifference *)a)->game,
                  second = ((const LabDifference *)b)->game;
    return (first > second) - (first < second);
}

#define GAMES "SELECT epoch, game, number, winner, ticks, hash FROM game_rows "

bool lab_verify(LabStore *store, const LabVerifyPlan *plan, LabVerifyResult *verified,
                SkError *error) {
    *verified = (LabVerifyResult){0};
    for (int i = 0; i < plan->game_count; i++) {
        if (!lab_require_game(store, plan->games[i], error)) {
            return false;
        }
    }
    Verifier verifier = {.plan = plan,
                         .start = lab_clock(),
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .store = store,
                         .verified = verified};
    char *ids = id_list(plan);
    if (plan->game_count > 0) {
        verifier.progress.total = plan->game_count;
        verifier.games = lab_query(
            store, GAMES "WHERE game IN (SELECT value FROM json_each(?)) ORDER BY epoch, number",
            LAB_VALUES(lab_text(ids)));
    } else {
        verifier.progress.total = lab_run(store, "SELECT sum(games) FROM epoch_totals", NULL);
        verifier.games = lab_query(store, GAMES "ORDER BY epoch, number", NULL);
    }
    const bool ok = verify_epochs(&verifier, error);
    lab_end(verifier.games);
    sqlite3_free(ids);
    if (verified->differences) {
        qsort(verified->differences, verified->difference_count, sizeof(LabDifference), by_game);
    }
    return ok && lab_check(store, error);
}
