// The canvas that map generators paint on, with their random and painting helpers.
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
static inline int sk_random_between(SkCanvas *canvas, int low, int high) {
    return low + (int)sk_pcg_below(&canvas->rng, (uint32_t)(high - low + 1));
}

static inline bool sk_chance(SkCanvas *canvas, int percent) {
    return sk_random_between(canvas, 0, 99) < percent;
}

// Interpolates from `sparse` to `dense` by the recipe's density.
static inline int sk_by_density(const SkCanvas *canvas, int sparse, int dense) {
    return sparse + (int)((float)(dense - sparse) * canvas->recipe->density);
}

// Clipped to the map. On a symmetric map, the patch's half-turn image is painted too.
void sk_paint(SkCanvas *canvas, SkPatch patch, SkGround ground);
// Whether all is floor in the patch and within `margin` cells of it.
bool sk_is_all_floor(const SkCanvas *canvas, SkPatch patch, int margin);

// open_ground.c
void sk_draw_open_ground(SkCanvas *canvas);
// Adds short runs of low cover where they block no passage, trying once for so many cells.
void sk_scatter_cover(SkCanvas *canvas, int cells_per_try);
// caves.c
void sk_draw_caves(SkCanvas *canvas);
// rooms_and_mazes.c
void sk_draw_rooms(SkCanvas *canvas);
void sk_draw_maze(SkCanvas *canvas);
// tunnels.c: connects every place where a body `passage` wide fits, and walls up the rest.
void sk_connect_floor(SkCanvas *canvas);
