// Pushes round bodies out of walls, and slides them along.
#include "sim/motion/wall_collision.h"

// A corner takes two pushes; more are needed only where a body is wedged.
enum {
    MAX_PUSHES = 4
};

typedef struct {
    SkVec2 away; // from the wall to the centre
    float distance2;
} Gap;

// The gap to the nearest wall under the body. Its distance is the radius if there is none.
static inline Gap nearest_wall(const SkGrid *floor, SkVec2 at, float radius) {
    const SkCellRect rect = sk_rect_around(at, radius);
    Gap nearest = {.distance2 = radius * radius};
    for (int y = rect.top; y <= rect.bottom; y++) {
        for (int x = rect.left; x <= rect.right; x++) {
            if (sk_grid_open(floor, x, y)) {
                continue;
            }
            const SkVec2 away = {at.x - sk_clamp(at.x, (float)x, (float)(x + 1)),
                                 at.y - sk_clamp(at.y, (float)y, (float)(y + 1))};
            if (sk_dot(away, away) < nearest.distance2) {
                nearest = (Gap){away, sk_dot(away, away)};
            }
        }
    }
    return nearest;
}

static bool is_clear(Gap gap, float radius) {
    return gap.distance2 >= (radius - SK_WALL_SLACK) * (radius - SK_WALL_SLACK);
}

bool sk_body_fits(const SkGrid *floor, SkVec2 at, float radius) {
    return is_clear(nearest_wall(floor, at, radius), radius);
}

// False if the body still doesn't fit.
static inline bool push_out(const SkGrid *floor, SkSlide *body, float radius) {
    for (int pushes = 0; pushes <= MAX_PUSHES; pushes++) {
        const Gap gap = nearest_wall(floor, body->at, radius);
        if (is_clear(gap, radius)) {
            return true;
        }
        body->at = sk_add(sk_sub(body->at, gap.away), sk_with_length(gap.away, radius));
        body->touched = true;
    }
    return false;
}

SkSlide sk_slide_in_substeps(const SkGrid *floor, SkVec2 from, SkVec2 to, float radius) {
    // Substeps shorter than the radius keep the centre out of walls, so a push has a direction.
    const float longest = 0.95f * radius, length2 = sk_distance2(from, to);
    const int substeps = length2 <= longest * longest ? 1 : 1 + (int)(sqrtf(length2) / longest);
    const SkVec2 substep = sk_scale(sk_sub(to, from), 1 / (float)substeps);
    SkSlide body = {.at = from};
    for (int done = 1; done <= substeps; done++) {
        const SkVec2 before = body.at;
        body.at = done == substeps && !body.touched ? to : sk_add(before, substep);
        if (!push_out(floor, &body, radius)) {
            return (SkSlide){before, true};
        }
    }
    return body;
}

SkVec2 sk_nearest_free_position(const SkGrid *floor, SkVec2 at, float radius, bool mirrored) {
    SkSlide body = {.at = at};
    if (push_out(floor, &body, radius)) {
        return body.at;
    }
    const int size = sk_body_size(radius);
    SkArena arena = {0};
    const SkGrid fit = size == 1 ? *floor : sk_clearance_grid(floor, size, &arena);
    SkCell node;
    const bool found = sk_nearest_open(&fit, sk_node_space(at, size), mirrored, &node);
    sk_arena_free(&arena);
    return found ? sk_node_centre(node, size) : at;
}
