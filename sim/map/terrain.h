// Terrain: the map with its doors in one state, and derived tables for walls, cover and sight.
#pragma once

#include "sim/map/line_of_sight.h"
#include "sim/world/scenario.h"

enum {
    SK_WIDEST_PASSAGE = 10 // metres; no cell further off affects a passage's width
};

// One thread uses it, since the sight cache fills on demand.
typedef struct {
    int map_seed;   // 0 on the scenario's own map
    uint64_t doors; // a bit for each open one
    const SkCellRect *door_cells;
    int door_count;
    SkMap map;
    SkGrid floor;
    // For each cell, the Chebyshev distance to the nearest that blocks walking: 0 in that cell, 1
    // beside it, at most 255.
    uint8_t *wall_distance;
    // For each cell, a bit for each of its eight neighbours that is low cover.
    uint8_t *cover;
    float *passage_widths; // for each cell, 0 until measured; NULL until the first is
    SkSightCache sight;
    SkArena arena;
} SkTerrain;

uint64_t sk_doors_at_start(const SkScenario *scenario);
SkMap sk_map_with_doors(const SkScenario *scenario, uint64_t doors, SkArena *arena);

SkTerrain *sk_terrain_create(const SkScenario *scenario, uint64_t doors);
void sk_terrain_destroy(SkTerrain *terrain);
// Opens and shuts doors, updating the tables only around those that change.
void sk_terrain_set_doors(SkTerrain *terrain, uint64_t doors);

static inline int sk_wall_distance(const SkTerrain *terrain, SkCell cell) {
    return terrain->wall_distance[sk_grid_index(&terrain->floor, cell.x, cell.y)];
}

// Whether low cover on one of these `sides` stands between a cell and a shooter at that offset.
bool sk_cover_faces(unsigned sides, SkVec2 to_shooter);

static inline unsigned sk_cover_sides(const SkTerrain *terrain, SkCell cell) {
    return terrain->cover[sk_grid_index(&terrain->floor, cell.x, cell.y)];
}

static inline bool sk_behind_cover(const SkTerrain *terrain, SkCell cell, SkVec2 to_shooter) {
    const unsigned sides = sk_cover_sides(terrain, cell);
    return sides && sk_cover_faces(sides, to_shooter);
}
