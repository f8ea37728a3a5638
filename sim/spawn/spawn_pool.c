// Spawn pools: the spots near a base, in an order that is symmetric for the two squads.
#include "sim/spawn/spawn.h"

#include <stdlib.h>

// A scattered squad spawns in an area this many times its footprint.
enum {
    SCATTER_ROOM = 6,
    SMALLEST_SCATTER = 24,
    SMALLEST_PACK = 16
};

// A squad's own view of the map, in which both squads' set-ups look the same.
typedef struct {
    SkVec2 base, forward; // in node space
} Frame;

typedef struct {
    float distance2, ahead, aside;
    SkCell node;
} Spot;

static bool comes_before(const Spot *a, const Spot *b) {
    return a->distance2 != b->distance2 ? a->distance2 < b->distance2
           : a->ahead != b->ahead       ? a->ahead > b->ahead
                                        : a->aside < b->aside;
}

// A bucket sort, then an insertion sort: qsort() would take 3% of a game on a generated map.
// Squared distances spread evenly over an area, so the buckets leave little to insert.
static void sort_nodes(SkCell *nodes, size_t count, Frame frame) {
    Spot *spots = sk_alloc(2 * count, sizeof *spots), *sorted = spots + count;
    float farthest2 = 1;
    for (size_t i = 0; i < count; i++) {
        const SkVec2 at = sk_sub(sk_node_centre(nodes[i], 1), frame.base);
        spots[i] = (Spot){sk_dot(at, at), sk_dot(frame.forward, at), sk_cross(frame.forward, at),
                          nodes[i]};
        farthest2 = sk_max(farthest2, spots[i].distance2);
    }
    const double to_bucket = (double)count / (double)farthest2;
    uint32_t *starts = sk_alloc(count + 2, sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        starts[(int)((double)spots[i].distance2 * to_bucket) + 1]++;
    }
    for (size_t bucket = 0; bucket < count; bucket++) {
        starts[bucket + 1] += starts[bucket];
    }
    for (size_t i = 0; i < count; i++) {
        sorted[starts[(int)((double)spots[i].distance2 * to_bucket)]++] = spots[i];
    }
    for (size_t i = 1; i < count; i++) {
        const Spot spot = sorted[i];
        size_t place = i;
        for (; place > 0 && comes_before(&spot, &sorted[place - 1]); place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = spot;
    }
    for (size_t i = 0; i < count; i++) {
        nodes[i] = sorted[i].node;
    }
    free(starts);
    free(spots);
}

typedef struct {
    SkGrid unvisited;
    SkCell *nodes;
    size_t count, capacity;
} FloodFill;

// Branch-free: `nodes` has room for one more, so the cell is written whether or not it is new.
static inline void visit(FloodFill *fill, int x, int y) {
    if (sk_grid_holds(&fill->unvisited, x, y)) {
        uint8_t *unvisited = &fill->unvisited.open[sk_grid_index(&fill->unvisited, x, y)];
        fill->nodes[fill->count] = sk_cell(x, y);
        fill->count += *unvisited;
        *unvisited = 0;
    }
}

static void make_room(FloodFill *fill, size_t more) {
    fill->nodes = sk_reserve(fill->nodes, &fill->capacity, fill->count + more, sizeof(SkCell));
}

// Whole rings of steps from the base, so that no direction is preferred.
static void flood_from(FloodFill *fill, SkVec2 base, size_t wanted) {
    SkCell starts[2];
    if (!sk_nearest_open(&fill->unvisited, base, false, &starts[0]) ||
        !sk_nearest_open(&fill->unvisited, base, true, &starts[1])) {
        return;
    }
    make_room(fill, SK_COUNT(starts));
    visit(fill, starts[0].x, starts[0].y);
    visit(fill, starts[1].x, starts[1].y);
    for (size_t next = 0; next < fill->count && fill->count < wanted;) {
        make_room(fill, 4 * (fill->count - next));
        for (const size_t ring_end = fill->count; next < ring_end; next++) {
            const SkCell node = fill->nodes[next];
            visit(fill, node.x - 1, node.y);
            visit(fill, node.x, node.y - 1);
            visit(fill, node.x + 1, node.y);
            visit(fill, node.x, node.y + 1);
        }
    }
}

static size_t footprint(const SkScenario *scenario, SkSquad squad) {
    const SkSquadDef *def = &scenario->squads[squad];
    size_t cells = 0;
    for (int agent = def->first; agent < def->first + def->count; agent++) {
        const size_t size = (size_t)sk_body_size(scenario->agents[agent].stats.radius);
        cells += size * size;
    }
    return cells;
}

SkSpawnPool sk_spawn_pool(const SkSpawnPlan *plan, SkSquad squad, int size, bool east,
                          SkArena *arena) {
    const SkScenario *scenario = plan->scenario;
    const SkSquadDef *def = &scenario->squads[squad];
    const SkVec2 to_rival = sk_sub(scenario->squads[sk_rival(squad)].base, def->base);
    const Frame frame = {sk_node_space(def->base, size),
                         sk_dot(to_rival, to_rival) > 0 ? to_rival : (SkVec2){east ? 1 : -1, 0}};
    // Enough for the squad even where all the others stand in its way.
    size_t wanted = SMALLEST_SCATTER + 2 * (SCATTER_ROOM * footprint(scenario, squad));
    for (SkSquad other = 0; other < SK_TEAM_COUNT; other++) {
        wanted += 4 * footprint(scenario, other);
    }
    SkArena scratch = {0};
    FloodFill fill = {.unvisited = sk_clearance_grid(&plan->floor, size, &scratch)};
    flood_from(&fill, frame.base, def->spawn == SK_SPAWN_RANDOM ? SIZE_MAX : wanted);
    size_t drawn_from = fill.count;
    if (def->spawn != SK_SPAWN_RANDOM && fill.nodes) {
        // The flood fill picks nodes by walking distance. Sorting them by straight distance gives a
        // round crowd that doesn't jump walls.
        const bool packed = def->spawn == SK_SPAWN_PACKED;
        const size_t smallest = packed ? SMALLEST_PACK : SMALLEST_SCATTER;
        drawn_from = (packed ? 1 : SCATTER_ROOM) * footprint(scenario, squad);
        drawn_from = drawn_from < smallest ? smallest : drawn_from;
        drawn_from = drawn_from < fill.count ? drawn_from : fill.count;
        sort_nodes(fill.nodes, fill.count, frame);
    }
    const SkSpawnPool pool = {sk_arena_copy(arena, fill.nodes, fill.count, sizeof(SkCell)),
                              (int)fill.count, (int)drawn_from};
    free(fill.nodes);
    sk_arena_free(&scratch);
    return pool;
}
