// Finds which game numbers are stored already, and hands out the others.
#include "lab/runner/work_queue.h"

#include "lab/store/delete.h"
#include "lab/store/engines.h"
#include "lab/store/sql.h"
#include "lab/store/write/epochs.h"
#include "lab/store/write/legend.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    LEAST_GAME_BYTES = 50,
    LEAST_AGENT_BYTES = 12
};

static int64_t stride(const LabEpoch *epoch) {
    return epoch->shard.count ? epoch->shard.count : 1;
}

// The first number of its shard that no earlier entry of the same epoch asks for.
static int64_t first_number(const LabEpoch *epochs, const LabEpoch *epoch) {
    int64_t first = epoch->shard.count ? epoch->shard.index : 1;
    for (const LabEpoch *earlier = epochs; earlier < epoch; earlier++) {
        if (earlier->id == epoch->id && stride(earlier) == stride(epoch) &&
            lab_shard_holds(earlier->shard, first) && earlier->games >= first) {
            first += ((earlier->games - first) / stride(epoch) + 1) * stride(epoch);
        }
    }
    return first;
}

// The bytes of a game that ends at once. Adding only its log takes no less than its results took.
static double least_game_bytes(const LabEpochWork *epoch_work) {
    return LEAST_GAME_BYTES + LEAST_AGENT_BYTES * epoch_work->epoch->match->scenario.agent_count;
}

// Most epochs have every game up to some number, which their totals tell without a scan.
static void skip_stored_prefix(LabWorkQueue *work_queue, LabStore *store,
                               LabEpochWork *epoch_work) {
    const LabEpoch *epoch = epoch_work->epoch;
    const int64_t last =
        lab_run(store,
                "SELECT min(games, ?2) FROM epoch_totals WHERE epoch = ?1"
                " AND games = (SELECT max(number) FROM game_rows WHERE epoch = ?1)"
                " AND (?3 = 0 OR logged = games)",
                LAB_VALUES(lab_int(epoch->id), lab_int(epoch->games), lab_int(epoch_work->legend)));
    const int64_t found =
        last < epoch_work->next ? 0 : (last - epoch_work->next) / stride(epoch) + 1;
    work_queue->reused += found;
    epoch_work->next += found * stride(epoch);
}

static void find_stored_games(LabWorkQueue *work_queue, LabStore *store, LabEpochWork *epoch_work) {
    const LabEpoch *epoch = epoch_work->epoch;
    skip_stored_prefix(work_queue, store, epoch_work);
    if (epoch_work->next > epoch->games) {
        return;
    }
    // Downward, so that the first row tells how many bits are needed.
    LabQuery *row = lab_query(store,
                              "SELECT number FROM game_rows AS g WHERE epoch = ? "
                              "AND number BETWEEN ? AND ? "
                              "AND (? = 0 OR EXISTS (SELECT 1 FROM logs WHERE game = g.game)) "
                              "ORDER BY number DESC",
                              LAB_VALUES(lab_int(epoch->id), lab_int(epoch_work->next),
                                         lab_int(epoch->games), lab_int(epoch_work->legend)));
    int64_t found = 0;
    while (lab_next(row)) {
        const int64_t number = lab_int_at(row, 0);
        if (!epoch_work->stored) {
            epoch_work->stored = sk_alloc((size_t)number / 8 + 1, 1);
            epoch_work->stored_limit = number + 1;
        }
        if (number > 0 && number < epoch_work->stored_limit &&
            lab_shard_holds(epoch->shard, number)) {
            epoch_work->stored[number / 8] |= (uint8_t)(1 << number % 8);
            found++;
        }
    }
    lab_end(row);
    work_queue->reused += found;
    const int64_t missing = (epoch->games - epoch_work->next) / stride(epoch) + 1 - found;
    work_queue->missing += missing;
    work_queue->least_bytes += (double)missing * least_game_bytes(epoch_work);
}

static bool register_epochs(LabWorkQueue *work_queue, LabStore *store, LabEpoch *epochs,
                            const char *engine, const LabPlan *plan, SkError *error) {
    uint64_t *first_hashes = lab_play_first_games(epochs, work_queue->count, plan->jobs, error);
    if (!first_hashes) {
        return false;
    }
    lab_begin(store);
    for (int i = 0; i < work_queue->count; i++) {
        lab_register_epoch(store, &epochs[i], engine, plan->command);
        lab_refuse_half_removed(store, epochs[i].id);
        if (!lab_keep_first_hash(store, epochs[i].id, first_hashes[i])) {
            sk_fail(lab_failure(store),
                    "%s: another run has just begun epoch %" PRId64 ", and plays its first game "
                    "differently; give both the same program, plug-ins and libraries",
                    lab_path(store), epochs[i].id);
        }
        work_queue->epochs[i] = (LabEpochWork){
            .epoch = &epochs[i],
            .legend = plan->detail == LAB_LOG_ALL ? lab_store_legend(store, epochs[i].match) : 0,
            .next = first_number(epochs, &epochs[i])};
    }
    lab_mark_played(store, epochs, work_queue->count, engine);
    free(first_hashes);
    return lab_commit(store, error);
}

bool lab_work_queue_open(LabWorkQueue *work_queue, LabStore *store, LabEpoch *epochs,
                         int epoch_count, const LabPlan *plan, SkError *error) {
    *work_queue =
        (LabWorkQueue){sk_alloc((size_t)epoch_count, sizeof(LabEpochWork)), .count = epoch_count};
    LabEngine engine;
    if (!lab_choose_engine(store, epochs, epoch_count, plan->jobs, &engine, error) ||
        !register_epochs(work_queue, store, epochs, engine.name, plan, error)) {
        return false;
    }
    work_queue->stale_epoch = engine.stale_epoch;
    for (int i = 0; i < epoch_count; i++) {
        find_stored_games(work_queue, store, &work_queue->epochs[i]);
    }
    return lab_check(store, error);
}

const LabEpochWork *lab_work_queue_next(LabWorkQueue *work_queue, int64_t *number) {
    for (; work_queue->current < work_queue->count; work_queue->current++) {
        LabEpochWork *epoch_work = &work_queue->epochs[work_queue->current];
        while (epoch_work->next <= epoch_work->epoch->games) {
            *number = epoch_work->next;
            epoch_work->next += stride(epoch_work->epoch);
            if (*number >= epoch_work->stored_limit ||
                !(epoch_work->stored[*number / 8] >> *number % 8 & 1)) {
                return epoch_work;
            }
        }
    }
    return NULL;
}

void lab_work_queue_close(LabWorkQueue *work_queue) {
    for (int i = 0; i < work_queue->count; i++) {
        free(work_queue->epochs[i].stored);
    }
    free(work_queue->epochs);
}
