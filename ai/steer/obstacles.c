// Obstacle avoidance for one agent, against circles, walls and grid cells.
#include "sim/base/math/grid.h"

#include <skirmish/steer.h>

#include "sim/base/memory.h"

typedef struct {
    int first, last;
} Cells;

// The rows or columns from `a` to `b`, widened by `margin`, as far as the grid's blocked rim.
static Cells cells_between(float a, float b, float margin, int side) {
    const float last = (float)side + 1;
    return (Cells){(int)sk_clamp(sk_min(a, b) - margin + 1, 0, last) - 1,
                   (int)sk_clamp(sk_max(a, b) + margin + 1, 0, last) - 1};
}

// The probe's x where it comes nearest to height `y`.
static float x_at(SkProbe probe, float y) {
    const float rise = copysignf(sk_max(fabsf(probe.course.y), SK_TINY), probe.course.y);
    return probe.position.x +
           probe.course.x * sk_clamp((y - probe.position.y) / rise, 0, probe.reach);
}

static SkThreat cell_threat(SkThreat known, SkProbe probe, const SkGrid *grid, int x, int y) {
    static const SkCell SIDES[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const SkVec2 centre = {(float)x + 0.5f, (float)y + 0.5f};
    for (size_t side = 0; side < SK_COUNT(SIDES); side++) {
        const SkVec2 outward = {(float)SIDES[side].x / 2, (float)SIDES[side].y / 2};
        const SkVec2 middle = sk_add(centre, outward), half = sk_right_of(outward);
        if (sk_dot(sk_sub(probe.position, middle), outward) > 0 &&
            sk_grid_open(grid, x + SIDES[side].x, y + SIDES[side].y)) {
            known =
                sk_wall_threat(known, probe, (SkWall){sk_sub(middle, half), sk_add(middle, half)});
        }
    }
    return known;
}

SkThreat sk_grid_threat(SkThreat known, SkProbe probe, const SkGrid *grid) {
    const float margin = probe.radius + 1.0f / 256; // more than any rounding on the largest grid
    const float end_y = probe.position.y + probe.course.y * probe.reach;
    const Cells rows = cells_between(probe.position.y, end_y, margin, grid->height);
    for (int y = rows.first; y <= rows.last; y++) {
        const Cells columns =
            cells_between(x_at(probe, (float)y - margin), x_at(probe, (float)y + 1 + margin),
                          margin, grid->width);
        for (int x = columns.first; x <= columns.last; x++) {
            if (!sk_grid_open(grid, x, y)) {
                known = cell_threat(known, probe, grid, x, y);
            }
        }
    }
    return known;
}

SkVec2 sk_avoid_obstacles(SkProbe probe, const SkObstacles *obstacles) {
    SkThreat threat = sk_no_threat(probe);
    for (int at = 0; at < obstacles->circle_count; at++) {
        threat = sk_circle_threat(threat, probe, obstacles->circles[at]);
    }
    for (int at = 0; at < obstacles->wall_count; at++) {
        threat = sk_wall_threat(threat, probe, obstacles->walls[at]);
    }
    return sk_swerve(obstacles->grid ? sk_grid_threat(threat, probe, obstacles->grid) : threat,
                     probe);
}
