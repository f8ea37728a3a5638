// Builds the terrain's wall-distance and cover tables, and updates them as doors move.
#include "sim/map/terrain.h"

#include <stdlib.h>
#include <string.h>

// Sight windows take 512 bytes a cell, so these spans bound them to 8 MB and 32 MB.
enum {
    DEFAULT_SIGHT_SPAN = 128,
    LARGE_GAME_SIGHT_SPAN = 256,
    LARGE_GAME_AGENTS = 4000
};

static const SkCell NEIGHBOURS[] = {{-1, 0}, {-1, -1}, {0, -1}, {1, -1},
                                    {1, 0},  {1, 1},   {0, 1},  {-1, 1}};

uint64_t sk_doors_at_start(const SkScenario *scenario) {
    uint64_t doors = 0;
    for (int door = 0; door < scenario->door_count; door++) {
        doors |= (uint64_t)scenario->doors[door].open << door;
    }
    return doors;
}

SkMap sk_map_with_doors(const SkScenario *scenario, uint64_t doors, SkArena *arena) {
    SkMap map = scenario->map;
    map.cells = sk_arena_copy(arena, map.cells, (size_t)map.width, (size_t)map.height);
    for (int index = 0; index < scenario->door_count; index++) {
        const SkDoorDef *door = &scenario->doors[index];
        for (int y = door->at.y; y < door->at.y + door->size.y; y++) {
            memset(map.cells + (ptrdiff_t)y * map.width + door->at.x,
                   doors >> index & 1 ? SK_FLOOR : SK_WALL, (size_t)door->size.x);
        }
    }
    return map;
}

static uint8_t least(uint8_t a, uint8_t b) {
    return a < b ? a : b;
}

static uint8_t one_beyond(uint8_t distance) {
    return (uint8_t)(least(distance, UINT8_MAX - 1) + 1);
}

// One row of a two-pass distance transform; `way` is 1 in the forward pass, -1 in the backward.
static void sweep_row(uint8_t *restrict row, const uint8_t *restrict passed, int width, int way) {
    for (int x = 1; x < width - 1; x++) {
        row[x] = least(row[x], one_beyond(least(passed[x], least(passed[x - 1], passed[x + 1]))));
    }
    int distance = way > 0 ? row[0] : row[width - 1];
    for (int left = width - 2, x = way > 0 ? 1 : left; left > 0; left--, x += way) {
        distance = distance < row[x] ? distance + 1 : row[x];
        row[x] = (uint8_t)distance;
    }
}

// Computes wall distances inside the frame, from the known ones on its border.
static void measure_wall_distances(SkTerrain *terrain, SkCellRect frame) {
    const SkGrid *floor = &terrain->floor;
    const int width = frame.right - frame.left + 1;
    for (int y = frame.top + 1; y < frame.bottom; y++) {
        const uint8_t *open = floor->open + sk_grid_index(floor, frame.left, y);
        uint8_t *row = terrain->wall_distance + sk_grid_index(floor, frame.left, y);
        for (int x = 1; x < width - 1; x++) {
            row[x] = open[x] ? UINT8_MAX : 0;
        }
        sweep_row(row, row - floor->width, width, 1);
    }
    for (int y = frame.bottom - 1; y > frame.top; y--) {
        uint8_t *row = terrain->wall_distance + sk_grid_index(floor, frame.left, y);
        sweep_row(row, row + floor->width, width, -1);
    }
}

// Whether a cell that many rings out from the door has no wall nearer than the door.
static bool door_affects_ring(const SkTerrain *terrain, SkCellRect door, int ring) {
    const int left = door.left - ring, right = door.right + ring;
    for (int y = door.top - ring; y <= door.bottom + ring; y++) {
        const int stride = y == door.top - ring || y == door.bottom + ring ? 1 : right - left;
        for (int x = left; x <= right; x += stride) {
            if (sk_grid_holds(&terrain->floor, x, y) &&
                sk_wall_distance(terrain, sk_cell(x, y)) >= ring) {
                return true;
            }
        }
    }
    return false;
}

static uint8_t cover_around(const SkTerrain *terrain, int x, int y) {
    uint8_t sides = 0;
    for (int side = 0; side < (int)SK_COUNT(NEIGHBOURS); side++) {
        const int across = x + NEIGHBOURS[side].x, down = y + NEIGHBOURS[side].y;
        if (sk_grid_holds(&terrain->floor, across, down) &&
            terrain->map.cells[sk_grid_index(&terrain->floor, across, down)] == SK_COVER) {
            sides |= (uint8_t)(1 << side);
        }
    }
    return sides;
}

static uint8_t *mark_cover(const SkMap *map, const SkGrid *floor, SkArena *arena) {
    uint8_t *cover = SK_NEW(arena, uint8_t, sk_grid_cells(floor));
    const uint8_t *end = map->cells + sk_grid_cells(floor);
    for (const uint8_t *at = map->cells; (at = memchr(at, SK_COVER, (size_t)(end - at))); at++) {
        const int index = (int)(at - map->cells);
        for (int side = 0; side < (int)SK_COUNT(NEIGHBOURS); side++) {
            const int x = index % map->width - NEIGHBOURS[side].x;
            const int y = index / map->width - NEIGHBOURS[side].y;
            if (sk_grid_open(floor, x, y)) {
                cover[sk_grid_index(floor, x, y)] |= (uint8_t)(1 << side);
            }
        }
    }
    return cover;
}

SkTerrain *sk_terrain_create(const SkScenario *scenario, uint64_t doors) {
    SkTerrain *terrain = sk_alloc(1, sizeof *terrain);
    SkArena *arena = &terrain->arena;
    terrain->doors = doors;
    SkCellRect *door_cells = SK_NEW(arena, SkCellRect, scenario->door_count);
    for (int index = 0; index < scenario->door_count; index++) {
        const SkCell at = scenario->doors[index].at, size = scenario->doors[index].size;
        door_cells[index] = (SkCellRect){at.x, at.x + size.x - 1, at.y, at.y + size.y - 1};
    }
    terrain->door_cells = door_cells;
    terrain->door_count = scenario->door_count;
    terrain->map = sk_map_with_doors(scenario, doors, arena);
    terrain->floor = sk_map_floor(&terrain->map, arena);
    // Cells on the map's border keep their floor value, 1 or 0, as their distance.
    terrain->wall_distance =
        sk_arena_copy(arena, terrain->floor.open, sk_grid_cells(&terrain->floor), 1);
    measure_wall_distances(terrain,
                           (SkCellRect){0, terrain->map.width - 1, 0, terrain->map.height - 1});
    terrain->cover = mark_cover(&terrain->map, &terrain->floor, arena);
    const SkGrid clear = sk_map_clear(&terrain->map, arena);
    const int span =
        scenario->agent_count < LARGE_GAME_AGENTS ? DEFAULT_SIGHT_SPAN : LARGE_GAME_SIGHT_SPAN;
    terrain->sight = sk_sight_create(&clear, span, arena);
    return terrain;
}

void sk_terrain_destroy(SkTerrain *terrain) {
    if (terrain) {
        sk_arena_free(&terrain->arena);
        free(terrain);
    }
}

static void forget_passage_widths(SkTerrain *terrain, SkCellRect door) {
    const SkCellRect near =
        sk_rect_expanded(&terrain->floor, door, SK_WIDEST_PASSAGE, SK_WIDEST_PASSAGE);
    for (int y = near.top; terrain->passage_widths && y <= near.bottom; y++) {
        memset(terrain->passage_widths + sk_grid_index(&terrain->floor, near.left, y), 0,
               (size_t)(near.right + 1 - near.left) * sizeof(float));
    }
}

// A door's cells are only ever wall or floor, so no low cover appears or vanishes.
static void set_door(SkTerrain *terrain, SkCellRect door, bool open) {
    int ring = 1;
    while (door_affects_ring(terrain, door, ring)) {
        ring++;
    }
    for (int y = door.top; y <= door.bottom; y++) {
        for (int x = door.left; x <= door.right; x++) {
            const size_t cell = (size_t)sk_grid_index(&terrain->floor, x, y);
            terrain->map.cells[cell] = open ? SK_FLOOR : SK_WALL;
            terrain->floor.open[cell] = terrain->sight.clear.open[cell] =
                terrain->wall_distance[cell] = open;
            terrain->cover[cell] = open ? cover_around(terrain, x, y) : 0;
        }
    }
    measure_wall_distances(terrain, sk_rect_expanded(&terrain->floor, door, ring, ring));
    sk_sight_update(&terrain->sight, door);
    forget_passage_widths(terrain, door);
}

void sk_terrain_set_doors(SkTerrain *terrain, uint64_t doors) {
    for (uint64_t changed = terrain->doors ^ doors; changed; changed &= changed - 1) {
        const int door = __builtin_ctzll(changed);
        set_door(terrain, terrain->door_cells[door], doors >> door & 1);
    }
    terrain->doors = doors;
}

bool sk_cover_faces(unsigned sides, SkVec2 to_shooter) {
    // From nearer than this, a shooter is not yet past the cover.
    const float point_blank = 1.5f;
    // How far the shooter is toward each of the first four NEIGHBOURS; the other four lie opposite.
    const float x = to_shooter.x, y = to_shooter.y, along[] = {-x, -x - y, -y, x - y};
    unsigned facing = 0; // the sides within 45 degrees
    for (unsigned side = 0; side < SK_COUNT(along); side++) {
        facing |= (unsigned)(fabsf(along[side]) >= fabsf(along[side ^ 2]))
                  << (along[side] < 0 ? side + 4 : side);
    }
    return ((sides & facing) != 0) & (sk_dot(to_shooter, to_shooter) > point_blank * point_blank);
}
