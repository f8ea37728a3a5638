// Draws a brain with Graphviz. In SVG, node 12 of the outline is the group with id "n12", and the
// arrow from its parent the one with id "e12".
#pragma once

#include "ai/brain/brain.h"
#include "lab/output/output.h"

typedef struct {
    const SkBrain *brain;
    const char *title;    // may be NULL
    const double *shares; // of time, 0 to 1, by node; NULL colours nodes by their kind
    // The same brain from its files, which knows the names of those that it uses; may be NULL.
    const SkBrain *as_written;
} Graph;

// In the DOT language. Release with free().
char *graph_dot(const Graph *graph);
// Laid out by `dot`, in one of its formats: "svg", "png", "pdf".
bool graph_draw(const Graph *graph, const char *format, LabOutput output, const char *path,
                SkError *error);
// One <svg> element, fit to stand inside a page. NULL on errors. Release with free().
char *graph_svg(const Graph *graph, SkError *error);
// What `dot` makes of any graph, in a format that is text. NULL on errors. Release with free().
char *graph_lay_out(const char *dot, const char *format, SkError *error);
