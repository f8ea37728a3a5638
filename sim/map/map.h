// The tile map: loading it, and deriving grids from it. One cell is one metre.
#pragma once

#include "sim/base/json.h"
#include "sim/base/math/grid.h"

typedef enum {
    SK_FLOOR,
    SK_WALL,
    SK_WATER,
    SK_COVER
} SkGround;

typedef struct {
    int width, height;
    uint8_t *cells; // SkGround, row by row
} SkMap;

// A Moving AI map file.
bool sk_map_load(SkMap *map, const char *path, SkArena *arena, SkError *error);
// An array of row strings.
bool sk_map_from_rows(SkMap *map, const SkJson *rows, SkArena *arena, SkError *error);
// '.', '#', '~' or '+'.
char sk_ground_symbol(SkGround ground);
// Its symbols, row after row. Release with free().
char *sk_map_text(const SkMap *map);
// Open where there is this ground.
SkGrid sk_map_ground(const SkMap *map, SkGround ground, SkArena *arena);
// Open where there is floor.
SkGrid sk_map_floor(const SkMap *map, SkArena *arena);
// Open where sight passes.
SkGrid sk_map_clear(const SkMap *map, SkArena *arena);
