// The worker threads that play games, and the queue that stores them in order. No thread is set
// aside for writing: whoever fills the queue empties it, so `jobs` threads use `jobs` cores. The
// calling thread only makes sure that no finished game waits for long.
#include "lab/runner/play.h"

#include "lab/runner/game_runner.h"
#include "lab/runner/interrupt.h"
#include "lab/runner/thread_pool.h"
#include "lab/runner/work_queue.h"
#include "lab/store/write/writer.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    LEAST_BYTES_TO_FORECAST = 256 * 1024, // a file grows by whole pages
    // A run that can't finish leaves this much free, so that the journal can be folded into the
    // file, and an epoch deleted.
    DISK_RESERVE = 64 * 1000 * 1000,
    BATCH_BYTES = 8 * 1024 * 1024,
    MOST_QUEUED_BYTES = 10 * 1024 * 1024 // from here on, workers wait for the writer
};

// A finished game is stored by the second batch after it, so within a second.
static const double BATCH_SECONDS = 0.3;

// Games queue in the order in which they began, so that their ids follow their numbers.
typedef struct QueuedGame {
    LabRecord record;
    const LabEpoch *epoch;
    bool finished;
    bool passed_over; // a batch skipped it, as an earlier game was unfinished
    struct QueuedGame *next;
} QueuedGame;

typedef struct {
    const LabPlan *plan;
    const char *path;
    double start;
    atomic_bool stop;

    pthread_mutex_t queue_lock; // for this group
    LabWorkQueue work_queue;
    QueuedGame *queue, **queue_end;
    size_t queued_bytes; // of finished games
    double batch_time;
    LabProgress progress;

    pthread_mutex_t writer_lock; // for this group; taken first
    LabWriter writer;
    int64_t stored_games, stored_bytes;
    SkError *error;
} PlayState;

static QueuedGame *begin_game(PlayState *pool) {
    pthread_mutex_lock(&pool->queue_lock);
    int64_t number = 0;
    const LabEpochWork *epoch_work =
        pool->stop ? NULL : lab_work_queue_next(&pool->work_queue, &number);
    QueuedGame *entry = NULL;
    if (epoch_work) {
        const LabEpoch *epoch = epoch_work->epoch;
        entry = sk_alloc(1, sizeof *entry);
        entry->epoch = epoch;
        entry->record =
            lab_record(epoch->id, number, epoch->match->scenario.agent_count, pool->path);
        entry->record.legend = epoch_work->legend;
        *pool->queue_end = entry;
        pool->queue_end = &entry->next;
    }
    pthread_mutex_unlock(&pool->queue_lock);
    return entry;
}

// Returns the bytes that now wait to be stored.
static size_t finish_game(PlayState *pool, QueuedGame *entry) {
    pthread_mutex_lock(&pool->queue_lock);
    entry->finished = true;
    pool->progress.done++;
    pool->progress.agent_ticks += entry->record.result.agent_ticks;
    const size_t queued = pool->queued_bytes += lab_record_size(&entry->record);
    pthread_mutex_unlock(&pool->queue_lock);
    return queued;
}

// Unlinks the games that are due, if at least that many bytes wait.
static QueuedGame *take_batch(PlayState *pool, size_t least_bytes) {
    QueuedGame *batch = NULL, **batch_end = &batch;
    pthread_mutex_lock(&pool->queue_lock);
    if (pool->queued_bytes >= least_bytes) {
        QueuedGame **link = &pool->queue;
        for (QueuedGame *entry; (entry = *link);) {
            if (entry->finished && (link == &pool->queue || entry->passed_over)) {
                pool->queued_bytes -= lab_record_size(&entry->record);
                *link = entry->next;
                *batch_end = entry;
                batch_end = &entry->next;
            } else {
                entry->passed_over = entry->finished;
                link = &entry->next;
            }
        }
        *batch_end = NULL;
        pool->queue_end = link;
        pool->batch_time = lab_clock();
    }
    pthread_mutex_unlock(&pool->queue_lock);
    return batch;
}

static void free_entries(QueuedGame *entry) {
    for (QueuedGame *next; entry; entry = next) {
        next = entry->next;
        lab_record_free(&entry->record);
        free(entry);
    }
}

// Call it with the writer's lock held.
static bool forecast_disk(PlayState *pool) {
    if (pool->stored_bytes < LEAST_BYTES_TO_FORECAST) {
        return true;
    }
    LabStore *store = pool->writer.store;
    const double disk_free = lab_free_bytes(store);
    const double needed = (double)(pool->progress.total - pool->stored_games) *
                          (double)pool->stored_bytes / (double)pool->stored_games;
    pthread_mutex_lock(&pool->queue_lock);
    pool->progress.disk_needed = needed;
    pool->progress.disk_free = disk_free;
    pool->progress.disk_is_floor = false;
    pthread_mutex_unlock(&pool->queue_lock);
    if (needed > disk_free && disk_free < DISK_RESERVE) {
        sk_fail(lab_failure(store),
                "%s: the disk is nearly full; the games stored so far are safe: make room, or use "
                "--log results, and run the command again",
                pool->path);
    }
    return lab_check(store, pool->error);
}

// Call it with the writer's lock held. After one failure, nothing more is stored.
static void store_batch(PlayState *pool, QueuedGame *batch) {
    LabStore *store = pool->writer.store;
    if (batch && !lab_failed(store)) {
        lab_writer_begin(&pool->writer);
        const int64_t bytes_before = lab_bytes(store);
        for (QueuedGame *entry = batch; entry; entry = entry->next) {
            pool->stored_games += entry->finished;
            if (entry->finished &&
                lab_writer_put(&pool->writer, &entry->record) == LAB_CONFLICTING) {
                sk_fail(lab_failure(store),
                        "%s: game number %" PRId64 " of epoch %" PRId64 " came out differently "
                        "from the stored one; run `skirmish verify`, and use another --db",
                        pool->path, entry->record.number, entry->record.epoch);
            }
        }
        lab_writer_flush(&pool->writer);
        pool->stored_bytes += lab_bytes(store) - bytes_before;
        if (!lab_writer_commit(&pool->writer, pool->error) || !forecast_disk(pool)) {
            pool->stop = true;
        }
    }
    free_entries(batch);
}

static void write_queue(PlayState *pool, size_t least_bytes, bool wait) {
    if ((wait ? pthread_mutex_lock : pthread_mutex_trylock)(&pool->writer_lock) == 0) {
        store_batch(pool, take_batch(pool, least_bytes));
        pthread_mutex_unlock(&pool->writer_lock);
    }
}

static void stop_on_error(PlayState *pool, const SkError *why) {
    pthread_mutex_lock(&pool->writer_lock);
    // An interruption fails the game that waits for an outside program, which is no error.
    if (!atomic_exchange(&pool->stop, true) && !lab_interrupted()) {
        sk_error_append(pool->error, why);
    }
    pthread_mutex_unlock(&pool->writer_lock);
}

static void work(void *context) {
    PlayState *pool = context;
    LabGameRunner runner = {0};
    for (QueuedGame *entry; (entry = begin_game(pool));) {
        if (runner.match != entry->epoch->match) {
            lab_game_runner_start(&runner, entry->epoch->match, pool->plan->detail == LAB_LOG_ALL);
        }
        const bool played =
            lab_game_runner_play(&runner, entry->epoch->seed, &entry->record, &pool->stop);
        if (sk_game_failure(runner.game)) {
            stop_on_error(pool, sk_game_failure(runner.game));
        } else if (played) {
            const size_t queued = finish_game(pool, entry);
            if (queued >= BATCH_BYTES) {
                write_queue(pool, BATCH_BYTES, queued >= MOST_QUEUED_BYTES);
            }
        }
    }
    lab_game_runner_end(&runner);
}

static void watch(void *context) {
    PlayState *pool = context;
    if (lab_interrupted()) {
        pool->stop = true;
    }
    pthread_mutex_lock(&pool->queue_lock);
    pool->progress.seconds = lab_clock() - pool->start;
    const LabProgress progress = pool->progress;
    const bool overdue = lab_clock() - pool->batch_time >= BATCH_SECONDS;
    pthread_mutex_unlock(&pool->queue_lock);
    if (pool->plan->watch) {
        pool->plan->watch(pool->plan->context, &progress);
    }
    if (overdue) {
        write_queue(pool, 0, false);
    }
}

bool lab_play(LabStore *store, const LabPlan *plan, LabEpoch *epochs, int epoch_count,
              LabProgress *progress, SkError *error) {
    PlayState pool = {.plan = plan,
                      .path = lab_path(store),
                      .start = lab_clock(),
                      .stop = lab_interrupted(),
                      .queue_lock = PTHREAD_MUTEX_INITIALIZER,
                      .queue_end = &pool.queue,
                      .batch_time = lab_clock(),
                      .writer_lock = PTHREAD_MUTEX_INITIALIZER,
                      .writer = lab_writer(store),
                      .error = error};
    bool ok = lab_work_queue_open(&pool.work_queue, store, epochs, epoch_count, plan, error);
    if (ok) {
        const int64_t missing = pool.work_queue.missing;
        pool.progress = (LabProgress){.reused = pool.work_queue.reused,
                                      .stale_epoch = pool.work_queue.stale_epoch,
                                      .total = missing,
                                      .disk_needed = pool.work_queue.least_bytes,
                                      .disk_free = lab_free_bytes(store),
                                      .disk_is_floor = true};
        if (plan->watch && pool.progress.disk_needed > pool.progress.disk_free) {
            plan->watch(plan->context, &pool.progress);
        }
        const LabThreadPool thread_pool = {missing < plan->jobs ? (int)missing : plan->jobs, work,
                                           watch, &pool};
        ok = lab_thread_pool_run(&thread_pool, error);
        store_batch(&pool, pool.queue);
    }
    lab_work_queue_close(&pool.work_queue);
    pool.progress.seconds = lab_clock() - pool.start;
    if (progress) {
        *progress = pool.progress;
    }
    return ok && !pool.stop;
}
