// What a generator draws on.
#pragma once

#include "sim/map/generators/generate.h"

typedef struct SkCanvas {
    const SkMapRecipe *recipe;
    SkMap map;
    SkPcg rng;
    SkArena scratch;
} SkCanvas;

typedef struct {
    int x, y, width, height;
} SkPatch;

// From `low` to `high`, both included.
static inline int sk_roll(SkCanvas *canvas, int low, int high) {
    return low + (int)sk_pcg_below(&canvas->rng, (uint32_t)(high - low + 1));
}

static inline bool sk_chance(SkCanvas *canvas, int percent) {
    return sk_roll(canvas, 0, 99) < percent;
}

// The value that lies as far from `sparse` to `dense` as the recipe's density says.
static inline int sk_by_density(const SkCanvas *canvas, int sparse, int dense) {
    return sparse + (int)((float)(dense - sparse) * canvas->recipe->density);
}

// What lies off the map is left out. On a symmetric map, the patch's image is painted too.
void sk_paint(SkCanvas *canvas, SkPatch patch, SkGround ground);
// Whether all is floor in the patch and within `margin` cells of it.
bool sk_is_bare(const SkCanvas *canvas, SkPatch patch, int margin);

// scatter.c
void sk_draw_open_ground(SkCanvas *canvas);
// Adds short runs of low cover where they block no passage, trying once for so many cells.
void sk_scatter_cover(SkCanvas *canvas, int cells_per_try);
// caves.c
void sk_draw_caves(SkCanvas *canvas);
// lattice.c
void sk_draw_rooms(SkCanvas *canvas);
void sk_draw_maze(SkCanvas *canvas);
// tunnels.c: joins every place where a body `passage` wide fits, and walls up what that leaves out
void sk_connect_floor(SkCanvas *canvas);
