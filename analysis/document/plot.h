// A plot: points that are written to NAME.dat and drawn by a script in analysis/document/plots/.
#pragma once

#include "analysis/document/palette.h"
#include "sim/base/error.h"

#include <stdio.h>

typedef struct {
    const char *name; // of its files, so never a user's text
    // "bars":    horizontal bars of `value`, one group for each category, one bar for each series
    // "stacked": one horizontal bar for each category, split by series
    // "dots":    as "bars", but dots, for values whose zero is no origin
    // "lines":   `value` against `x`, a line for each series
    // Each script says what it reads.
    const char *script;
    const char *title, *note;
    const char *x_label, *y_label; // with units; x is the horizontal axis
    bool log_x, log_y;
    bool marked; // with a dashed line at the value `mark`: a target, or even odds
    double mark;
} PlotDef;

typedef struct {
    const char *series, *category; // either may be NULL
    double x, value;
    double low, high; // around `value`; equal for no interval
} PlotPoint;

typedef struct {
    PlotDef def;
    NameList series, categories;
    struct StoredPoint *points;
    size_t point_count, point_capacity;
    SkArena *arena;
} Plot;

// Copies the names. A point whose value isn't finite is left out.
void plot_add(Plot *plot, PlotPoint point);

// For the "maps" script: a square of this side with its upper left corner at x, y.
void plot_add_square(Plot *plot, const char *series, const char *category, double x, double y,
                     double side, double value);

// What the plots of a document share.
typedef struct {
    Palette palette;
    bool untitled; // for a paper, whose captions hold the titles
} PlotStyle;

void plot_write_data(const Plot *plot, const PlotStyle *style, FILE *out);

bool gnuplot_installed(void);
// Turns NAME.dat into NAME.svg, .png or .pdf, as `format` says, in the folder.
bool plot_draw(const Plot *plot, const char *folder, const char *format, SkError *error);
