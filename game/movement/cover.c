// Tests cells for cover from a threat, and searches outward in rings for the best one.
#include "game/movement/cover.h"

#include <stdlib.h>

enum {
    SEARCH_RINGS = 10
};

// In metres of walking: a wall is worth less than low cover, over which it can shoot back.
#define WALL_PENALTY 3.0f

static bool behind_low_cover(const SkPercept *percept, SkCell cell, SkVec2 threat) {
    return sk_behind_cover(sk_terrain(percept), cell, sk_sub(threat, sk_node_centre(cell, 1)));
}

bool sk_is_covered(const SkPercept *percept, SkCell cell, SkVec2 threat) {
    SkTerrain *terrain = sk_terrain(percept);
    if (sk_wall_distance(terrain, cell) != 1) {
        return false;
    }
    const SkCell source = sk_cell_of(percept, threat);
    return behind_low_cover(percept, cell, threat) ||
           (sk_grid_open(&terrain->sight.clear, source.x, source.y) &&
            !sk_in_sight(&terrain->sight, source, cell));
}

static bool is_taken(const SkPercept *percept, SkVec2 spot) {
    SkThing allies[SK_CONSIDERED];
    bool taken = false;
    for (int index = sk_list_known(percept, SK_ALLIES, 0, allies); index-- > 0;) {
        taken |= sk_distance2(allies[index].at, spot) < 0.7f * 0.7f;
    }
    return taken;
}

static float cost_of(const SkController *controller, SkCell cell, SkVec2 threat) {
    const SkPercept *percept = &controller->percept;
    const SkVec2 spot = sk_node_centre(cell, 1), here = sk_here(controller);
    if (!sk_is_covered(percept, cell, threat) || is_taken(percept, spot)) {
        return INFINITY;
    }
    const float nearer = sk_max(sk_distance(here, threat) - sk_distance(spot, threat), 0);
    return sk_distance(here, spot) + nearer / 2 +
           (behind_low_cover(percept, cell, threat) ? 0 : WALL_PENALTY);
}

bool sk_find_cover(const SkController *controller, SkVec2 threat, SkCell *found) {
    const SkTerrain *terrain = sk_terrain(&controller->percept);
    const SkCell home = sk_body_cell(controller->percept.self);
    const int way = sk_mirrored(&controller->percept) ? -1 : 1;
    float best = INFINITY;
    // Covered cells lie beside blocked ones, so none is within the clearance of its own cell.
    for (int ring = sk_wall_distance(terrain, home) - 1;
         ring <= SEARCH_RINGS && (float)ring - 0.5f < best; ring++) {
        for (int down = -ring; down <= ring; down++) {
            const int stride = abs(down) == ring ? 1 : 2 * ring;
            for (int across = -ring; across <= ring; across += stride) {
                const SkCell cell = sk_cell(home.x + way * across, home.y + way * down);
                if (!sk_grid_holds(&terrain->floor, cell.x, cell.y) ||
                    sk_wall_distance(terrain, cell) != 1) {
                    continue;
                }
                const float cost = cost_of(controller, cell, threat);
                if (cost < best) {
                    best = cost;
                    *found = cell;
                }
            }
        }
    }
    return best < INFINITY;
}
