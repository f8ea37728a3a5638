// Plays the games of spot checks in parallel, and keeps their hashes.
#include "lab/runner/spot_check.h"

#include "lab/runner/game_runner.h"
#include "lab/runner/interrupt.h"
#include "lab/runner/thread_pool.h"

typedef struct {
    LabSpotCheck *checks;
    size_t count;
    atomic_size_t next;
    atomic_bool stop;
} Checker;

static void work(void *context) {
    Checker *checker = context;
    LabGameRunner runner = {0};
    for (size_t next; !checker->stop && (next = checker->next++) < checker->count;) {
        LabSpotCheck *check = &checker->checks[next];
        for (int i = 0; i < check->count; i++) {
            if (runner.match != check->match) {
                lab_game_runner_start(&runner, check->match, false);
            }
            sk_game_reset_to_moment(runner.game, check->seed, (uint64_t)check->numbers[i]);
            while (!checker->stop && sk_game_step(runner.game)) {
            }
            check->hashes[i] = sk_game_hash(runner.game);
        }
    }
    lab_game_runner_end(&runner);
}

static void watch(void *context) {
    Checker *checker = context;
    checker->stop = lab_interrupted();
}

bool lab_spot_check(LabSpotCheck *checks, size_t count, int jobs, SkError *error) {
    Checker checker = {.checks = checks, .count = count};
    int busy = 0;
    for (size_t i = 0; i < count && busy < jobs; i++) {
        busy += checks[i].count > 0;
    }
    return lab_thread_pool_run(&(LabThreadPool){busy, work, watch, &checker}, error) &&
           !checker.stop;
}
