// Times every phase of every tick of one game. Nothing in a game depends on it.
#pragma once

#include "game/loop/game.h"

// All times are nanoseconds.
typedef struct SkPhaseTimer {
    int64_t last, overhead;          // the last reading of the wall clock, and what one takes
    int64_t checked, checked_on_cpu; // both clocks, when they were last compared
    int32_t alive[SK_SQUAD_COUNT];   // in this tick
    bool waits[SK_SQUAD_COUNT];      // for an outside program, whose time counts as its own
    SkTiming timing;
    uint32_t ticks[SK_SQUAD_COUNT][SK_TIME_BINS];
    unsigned char packed[SK_SQUAD_COUNT][SK_TIME_BINS * sizeof(uint32_t)];
} SkPhaseTimer;

// Times the game's steps from now until its next reset.
void sk_start_phase_timer(SkPhaseTimer *timer, SkGame *game);
// The totals so far. Their `tick_times` point into the timer.
SkTiming sk_phase_timer_totals(SkPhaseTimer *timer);

// For the step: before its first phase, and after each.
void sk_time_tick(SkPhaseTimer *timer, const SkGame *game);
void sk_time_phase(SkPhaseTimer *timer, SkPhase phase);
