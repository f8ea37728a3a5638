// An agent's navigation layer, and the nodes on it that stand for points.
#pragma once

#include "game/loop/controller.h"

static inline int sk_own_size(const SkController *controller) {
    return sk_body_size(SK_STAT(controller->percept.self, radius));
}

static inline SkNavLayer *sk_own_layer(const SkController *controller) {
    return sk_route_cache_layer(controller->route_cache, sk_terrain(&controller->percept),
                                sk_own_size(controller), controller->role->pathfinder);
}

static inline SkCell sk_node_at(const SkController *controller, const SkNavLayer *layer,
                                SkVec2 at) {
    return sk_cell_at(&layer->walkable, sk_node_space(at, layer->size),
                      sk_mirrored(&controller->percept));
}

// A round body can stand where its square doesn't fit. False if that fits nowhere.
static inline bool sk_nearest_node(const SkController *controller, SkNavLayer *layer, SkVec2 at,
                                   SkCell *node) {
    *node = sk_node_at(controller, layer, at);
    return sk_grid_open(&layer->walkable, node->x, node->y) ||
           sk_nearest_open_node(layer, at, sk_mirrored(&controller->percept), node);
}
