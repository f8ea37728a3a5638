// Measures the time of each phase of a step, less the time that the thread was preempted.
#include "game/loop/phase_timer.h"

#include "game/extensions/programs/program_host.h"
#include "game/loop/game_internal.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    LONG_LAP = 10000, // nanoseconds; a thread that is preempted is away for longer
    OVERHEAD_READINGS = 31
};

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Returns the time that the thread spent off its processor between the last comparison and `last`.
static int64_t compare_clocks(SkPhaseTimer *timer) {
    const int64_t on_cpu = read_clock(CLOCK_THREAD_CPUTIME_ID);
    const int64_t time_off_cpu = (timer->last - timer->checked) - (on_cpu - timer->checked_on_cpu);
    timer->checked_on_cpu = on_cpu;
    timer->checked = timer->last = read_clock(CLOCK_MONOTONIC);
    return time_off_cpu > 0 ? time_off_cpu : 0;
}

// The time since the last lap. The thread's own clock takes a system call to read, so it is asked
// only after a long lap, which is either heavy or interrupted.
static int64_t lap(SkPhaseTimer *timer, bool waits) {
    const int64_t began = timer->last;
    timer->last = read_clock(CLOCK_MONOTONIC);
    int64_t time = timer->last - began - timer->overhead;
    if (time > LONG_LAP) {
        const int64_t time_off_cpu = compare_clocks(timer);
        time -= waits ? 0 : time_off_cpu;
    }
    return time > 0 ? time : 0;
}

static int ascending(const void *left, const void *right) {
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

void sk_start_phase_timer(SkPhaseTimer *timer, SkGame *game) {
    memset(timer, 0, offsetof(SkPhaseTimer, packed));
    compare_clocks(timer);
    int64_t empty_laps[OVERHEAD_READINGS];
    for (int i = 0; i < OVERHEAD_READINGS; i++) {
        empty_laps[i] = lap(timer, false);
    }
    qsort(empty_laps, OVERHEAD_READINGS, sizeof *empty_laps, ascending);
    timer->overhead = empty_laps[OVERHEAD_READINGS / 2];
    game->phase_timer = timer;
}

SkTiming sk_phase_timer_totals(SkPhaseTimer *timer) {
    SkTiming timing = timer->timing;
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        timing.tick_times[squad] = sk_pack_tick_times(timer->ticks[squad], timer->packed[squad]);
    }
    return timing;
}

static bool has_program(const SkGame *game, SkSquad squad) {
    const int32_t *agents = sk_living_of(game->world, squad);
    for (int i = 0; i < game->world->progress->alive[squad]; i++) {
        if (sk_program_name(game->controllers[agents[i]].brain)) {
            return true;
        }
    }
    return false;
}

void sk_time_tick(SkPhaseTimer *timer, const SkGame *game) {
    const SkProgress *progress = game->world->progress;
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        timer->alive[squad] = progress->alive[squad];
        timer->timing.agent_ticks[squad] += progress->alive[squad];
        // On tick 0, the wait is for the program to start.
        timer->waits[squad] = game->program_host && progress->tick > 0 && has_program(game, squad);
    }
    lap(timer, false); // what came between two ticks belongs to no phase
}

void sk_time_phase(SkPhaseTimer *timer, SkPhase phase) {
    const SkSquad squad = phase == SK_PHASE_DECIDE_RED ? SK_RED : SK_BLUE;
    const bool decides = phase == sk_deciding_phase(squad);
    const int64_t time = lap(timer, decides && timer->waits[squad]);
    timer->timing.nanoseconds[phase] += (double)time;
    if (decides && timer->alive[squad]) {
        timer->ticks[squad][sk_time_bin(time)]++;
    }
}
