// A parameter sweep: plays lineups at every point of a grid of values, all with the same seeds.
#pragma once

#include "analysis/experiments/search/evaluator.h"
#include "analysis/experiments/search/sweep_axis.h"

enum {
    MOST_AXES = 8
};

// Start with the first five fields, and the rest zeroed.
typedef struct {
    Evaluator *evaluator;
    Texts lineups;
    bool duel;     // its two lineups play each other, not the evaluator's opponents
    int64_t games; // for each lineup, point and instance
    Axis axes[MOST_AXES];
    size_t axis_count;

    size_t point_count, baseline;
    const char **labels, *opponents_label;
    SquadChanges *squad_changes;    // of each lineup as it is written
    const char *squad_changes_note; // squad_changes_sentence() of them; may be NULL
    bool unopposed;                 // its scenario has one squad
    // By point, then lineup.
    Tally *tallies;
    Gain *gains;   // over the same lineup at the baseline
    Gain *gaps;    // over the first lineup at the same point
    Gain *changes; // of that gap, since the baseline
    SkArena arena;
} Sweep;

// Checks all input. Returns how many games it asks for, or 0 on errors.
int64_t sweep_plan(Sweep *sweep, SkError *error);
bool sweep_play(Sweep *sweep, SkError *error);
void sweep_free(Sweep *sweep);

// The point's place on an axis. The last axis changes fastest.
size_t sweep_index(const Sweep *sweep, size_t point, size_t axis);
// "a=1, b=2", without one axis unless that is past the last.
const char *sweep_point_text(SkArena *arena, const Sweep *sweep, size_t point, size_t skipped);
