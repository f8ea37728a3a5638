// Chooses where to run from a threat, and runs there.
#include "game/movement/escape.h"

#include "game/movement/node_search.h"
#include "game/movement/nodes.h"
#include "game/movement/travel.h"

#include <skirmish/steer.h>

enum {
    CHOOSE_EVERY_TICKS = 8,
    STRAIGHT_AWAY = -1, // values of `goal.x`
    CORNERED = -2
};

// In metres: how far it looks ahead, and so the deepest dead end that it can tell.
#define HORIZON 14.0f
// The metres of final distance that it gives up to pass the threat one metre further off.
#define PASSING_COST 1.5f

typedef struct {
    SkVec2 threat;
    float distance, touching; // from the threat: at the start, and too near to get past
    float best_score;
    SkReachedNode best;
} Search;

static inline bool consider(void *context, const SkReachedNode *reached) {
    Search *search = context;
    const float distance = sk_distance(reached->at, search->threat);
    if (reached->walked == 0) {
        search->distance = distance;
    } else if (distance < sk_min(search->touching, search->distance)) {
        return false;
    }
    if (distance <= search->best_score) { // no score is more than its distance
        return true;
    }
    const float score =
        distance - PASSING_COST * (search->distance - sqrtf(reached->least_distance2));
    if (score > search->best_score) {
        search->best_score = score;
        search->best = *reached;
    }
    return true;
}

// Whether the line to the horizon is open; `end` gets its last node.
static bool is_open_ahead(const SkController *controller, SkVec2 direction, SkCell *end) {
    const SkNavLayer *layer = sk_own_layer(controller);
    const SkGrid *grid = &layer->walkable;
    const bool mirrored = sk_mirrored(&controller->percept);
    const SkVec2 from = sk_node_space(sk_here(controller), layer->size),
                 to = sk_add(from, sk_scale(direction, HORIZON));
    *end = sk_cell_at(grid, to, mirrored);
    return to.x > 0 && to.y > 0 && to.x < (float)grid->width && to.y < (float)grid->height &&
           sk_line_open(grid, SK_RAY, sk_cell_at(grid, from, mirrored), *end);
}

static SkEscape choose(const SkController *controller, SkVec2 threat, SkVec2 away) {
    const SkBody self = controller->percept.self;
    const int32_t now = sk_now(&controller->percept);
    SkCell end;
    if (is_open_ahead(controller, away, &end)) {
        return (SkEscape){{STRAIGHT_AWAY, 0}, now + CHOOSE_EVERY_TICKS};
    }
    // An open line at up to 45 degrees is nearly as good, and far cheaper than a search.
    static const SkVec2 TURNS[] = {{0.9659f, 0.2588f}, {0.866f, 0.5f}, {0.7071f, 0.7071f}};
    for (size_t index = 0; index < 2 * SK_COUNT(TURNS); index++) {
        const float side = sk_handedness(&controller->percept) * (index % 2 ? -1.0f : 1.0f);
        const SkVec2 turn = {TURNS[index / 2].x, side * TURNS[index / 2].y};
        if (is_open_ahead(controller, sk_rotate(away, turn), &end)) {
            return (SkEscape){end, now + CHOOSE_EVERY_TICKS};
        }
    }
    Search search = {.threat = threat, .touching = SK_STAT(self, radius) + 0.5f};
    sk_search_nodes(controller, HORIZON, threat, consider, &search);
    if (search.best.walked == 0) {
        return (SkEscape){{CORNERED, 0}, now + CHOOSE_EVERY_TICKS / 2};
    }
    // A fast body chooses again before it has to brake.
    const float ticks =
        search.best.walked / sk_max(SK_STAT(self, speed) * SK_TICK_SECONDS, SK_TINY);
    return (SkEscape){search.best.node, now + (int32_t)sk_clamp(ticks / 2, 2, CHOOSE_EVERY_TICKS)};
}

void sk_escape(SkController *controller, SkEscape *escape, SkVec2 threat) {
    const SkBody self = controller->percept.self;
    const SkVec2 away = sk_flee(sk_here(controller), threat, sk_facing(self), 1);
    if (sk_now(&controller->percept) >= escape->until) {
        *escape = choose(controller, threat, away);
    }
    if (escape->goal.x == STRAIGHT_AWAY) {
        sk_move_directly(controller, sk_clear_direction(controller, away), SK_NO_BRAKING);
    } else if (escape->goal.x == CORNERED) {
        sk_order_look(controller, sk_sub(threat, sk_here(controller)));
    } else {
        sk_travel(controller, sk_node_centre(escape->goal, sk_body_size(SK_STAT(self, radius))), 0);
    }
}
