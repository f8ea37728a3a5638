// Tests cells for cover from a threat, and searches outward in rings for the best one.
#include "game/movement/cover.h"

#include "game/movement/nodes.h"

#include <stdlib.h>

enum {
    SEARCH_RINGS = 10
};

// In metres of walking: a wall is worth less than low cover, over which it can shoot back.
#define WALL_PENALTY 3.0f

static bool is_taken(const SkPercept *percept, SkVec2 spot, int size) {
    const float near = (float)size / 2 + 0.2f;
    SkThing allies[SK_CONSIDERED];
    bool taken = false;
    for (int index = sk_list_known(percept, SK_ALLIES, 0, allies); index-- > 0;) {
        taken |= sk_distance2(allies[index].at, spot) < near * near;
    }
    return taken;
}

// A large body's node may lie where four cells meet, and must be covered whichever way the body
// comes to rest there.
static bool node_is_covered(const SkPercept *percept, SkVec2 spot, float radius, SkVec2 threat) {
    const float slack = 0.1f;
    bool covered = sk_body_is_covered(percept, spot, radius, threat);
    for (int corner = 0; covered && radius > 0.5f && corner < 4; corner++) {
        const SkVec2 offset = {corner & 1 ? slack : -slack, corner & 2 ? slack : -slack};
        covered = sk_body_is_covered(percept, sk_add(spot, offset), radius, threat);
    }
    return covered;
}

static float cost_of(const SkController *controller, SkCell node, SkVec2 threat) {
    const SkPercept *percept = &controller->percept;
    const float radius = SK_STAT(percept->self, radius);
    const int size = sk_body_size(radius);
    const SkVec2 spot = sk_node_centre(node, size), here = sk_here(controller);
    if (!node_is_covered(percept, spot, radius, threat)) {
        return INFINITY;
    }
    const float nearer = sk_max(sk_distance(here, threat) - sk_distance(spot, threat), 0);
    return sk_distance(here, spot) + nearer / 2 +
           (sk_behind_low_cover(sk_terrain(percept), sk_front_cell(percept, spot, radius, threat),
                                threat)
                ? 0
                : WALL_PENALTY);
}

bool sk_find_cover(const SkController *controller, SkVec2 threat, SkCell *found) {
    const SkTerrain *terrain = sk_terrain(&controller->percept);
    const SkNavLayer *layer = sk_own_layer(controller);
    const SkCell home =
        sk_cell_of(&controller->percept, sk_node_space(sk_here(controller), layer->size));
    const int way = sk_mirrored(&controller->percept) ? -1 : 1;
    float best = INFINITY;
    // Covered cells lie beside blocked ones, so none is within the clearance of its own cell.
    for (int ring = sk_wall_distance(terrain, home) - layer->size < 0
                        ? 0
                        : sk_wall_distance(terrain, home) - layer->size;
         ring <= SEARCH_RINGS && (float)ring - 0.5f < best; ring++) {
        for (int down = -ring; down <= ring; down++) {
            const int stride = abs(down) == ring ? 1 : 2 * ring;
            for (int across = -ring; across <= ring; across += stride) {
                const SkCell cell = sk_cell(home.x + way * across, home.y + way * down);
                if (!sk_grid_holds(&terrain->floor, cell.x, cell.y) ||
                    sk_wall_distance(terrain, cell) > layer->size ||
                    !sk_grid_open(&layer->walkable, cell.x, cell.y)) {
                    continue;
                }
                const float cost = cost_of(controller, cell, threat);
                if (cost < best && !is_taken(&controller->percept,
                                             sk_node_centre(cell, layer->size), layer->size)) {
                    best = cost;
                    *found = cell;
                }
            }
        }
    }
    return best < INFINITY;
}
