// Collisions of round bodies with walls: fit tests, sliding, and pushing out.
#pragma once

#include "sim/map/clearance.h"

// How far a body may reach into a wall through rounding, in metres.
#define SK_WALL_SLACK 0.001f

typedef struct {
    SkVec2 at;
    bool touched;
} SkSlide;

bool sk_body_fits(const SkGrid *floor, SkVec2 at, float radius);

// The cells under a body.
static inline SkCellRect sk_rect_around(SkVec2 at, float radius) {
    // Truncation rounds down only above zero, and walls beyond the rim need not be looked at.
    return (SkCellRect){(int)(at.x - radius + 1) - 1, (int)(at.x + radius),
                        (int)(at.y - radius + 1) - 1, (int)(at.y + radius)};
}

// Whether the square around a body of at most a cell's width is wholly on floor.
static inline bool sk_rect_is_clear(const SkGrid *floor, SkVec2 at, float radius) {
    const SkCellRect rect = sk_rect_around(at, radius);
    if ((rect.left | rect.top) < 0 || rect.right >= floor->width || rect.bottom >= floor->height) {
        return false;
    }
    const uint8_t *above = floor->open + sk_grid_index(floor, 0, rect.top);
    const uint8_t *below = floor->open + sk_grid_index(floor, 0, rect.bottom);
    return above[rect.left] & above[rect.right] & below[rect.left] & below[rect.right];
}

// The slow path of sk_slide(), for where a wall may be in the way.
SkSlide sk_slide_in_substeps(const SkGrid *floor, SkVec2 from, SkVec2 to, float radius);

// Moves a body that fits at `from` toward `to`, sliding along the walls that it meets.
static inline SkSlide sk_slide(const SkGrid *floor, SkVec2 from, SkVec2 to, float radius) {
    // Fast path: if the old and new positions overlap, no wall can lie between them.
    if (radius <= 0.5f && sk_distance2(from, to) < 3 * radius * radius &&
        sk_rect_is_clear(floor, to, radius)) {
        return (SkSlide){to, false};
    }
    return sk_slide_in_substeps(floor, from, to, radius);
}

// The place nearby where a body that may be in a wall fits; `at` itself if there is none.
SkVec2 sk_nearest_free_position(const SkGrid *floor, SkVec2 at, float radius, bool mirrored);
