// Subgoals: the cells at the outer corners of walls; a shortest path need turn nowhere else. After
// Uras, Koenig and Hernandez, "Subgoal Graphs for Optimal Pathfinding in Eight-Neighbor Grids",
// 2013, but a link must graze the corner that it ends at. One that heads into the corner or away
// from it is never needed, and along slanting walls that is most of them.
#pragma once

#include "ai/nav/support/preprocessed.h"
#include "ai/nav/support/search_grid.h"

// A slant is a pair of opposite quadrants: 0 holds the diagonals 4 and 6, and 1 holds 5 and 7.
enum {
    SK_SLANTS = 2,
    SK_BOTH_SLANTS = 3
};

// How far a cell is, in each straight direction, from the first corner that one slant grazes.
typedef struct {
    uint8_t to[SK_STRAIGHT_DIRECTIONS];
} SkCornerDistances;

typedef struct {
    int count;
    SkCell *cells;
    SkNode *numbers; // for each cell that is a corner, its index in `cells`
    SkCornerDistances *corner_distances[SK_SLANTS]; // for each cell of the search grid
} SkCorners;

// The most that one cell can link to: two for each step of each diagonal.
static inline size_t sk_corners_max_links(const SkSearchGrid *search_grid) {
    return 8 * (size_t)(search_grid->width < search_grid->height ? search_grid->width
                                                                 : search_grid->height);
}

// A bit for each slant that grazes a corner at a cell with these moves.
unsigned sk_grazing_slants(unsigned moves);
// `corners` lies within the root of `tables`. False, with nothing kept, if there are over `limit`.
bool sk_corners_prepare(SkCorners *corners, SkTables *tables, const SkSearchGrid *search_grid,
                        int limit);
// Lists the corners, straight ahead or within these slants, to which every octile path from the
// cell is open and grazes no other. Returns how many, and adds the cells that it walked to `work`.
// It may write one place past the last link.
int sk_corners_link(const SkCorners *corners, const SkSearchGrid *search_grid, SkCell cell,
                    unsigned slants, SkNode *links, int64_t *work);

// The links of a path's start or end.
static inline int sk_corners_link_cell(const SkCorners *corners, const SkSearchGrid *search_grid,
                                       SkCell cell, SkNode *links) {
    int64_t work = 0;
    return sk_corners_link(corners, search_grid, cell, SK_BOTH_SLANTS, links, &work);
}
