// One dimension of a sweep: PATH=1,2,5 or PATH=LOW:HIGH:STEP.
#pragma once

#include "sim/base/error.h"

enum {
    MOST_POINTS = 10000
};

typedef struct {
    const char *path;
    const char **values; // as they would be typed after `--set PATH=`
    double *numbers;     // the same; NULL unless all are numbers
    size_t count;
    size_t baseline;
} Axis;

bool axis_parse(Axis *axis, const char *text, SkArena *arena, SkError *error);
// Makes the value in PATH=VALUE its axis's baseline.
bool axes_choose_baseline(Axis *axes, size_t count, const char *text, SkError *error);

// What follows "ai." in a path that varies the lineups; NULL for a path of `--set`.
const char *axis_lineup_path(const Axis *axis);
