// Collects a path's waypoints: its ends and the cells at which it turns. A zeroed trail is empty.
#pragma once

#include "ai/nav/support/search_grid.h"
#include "sim/base/memory.h"

#include <math.h>

typedef struct {
    SkCell *waypoints; // all but the end, until the trail is finished
    size_t count, capacity;
    SkCell end;
    int heading; // of the last leg
} SkTrail;

// A number for each of the eight directions, and 0 for none.
static inline int sk_trail_heading(SkCell from, SkCell to) {
    return 3 * sk_sign(to.y - from.y) + sk_sign(to.x - from.x);
}

static inline void sk_trail_make_room(SkTrail *trail, size_t more) {
    if (trail->count + more > trail->capacity) {
        trail->waypoints =
            sk_reserve(trail->waypoints, &trail->capacity, trail->count + more, sizeof(SkCell));
    }
}

static inline void sk_trail_start(SkTrail *trail, SkCell start) {
    *trail = (SkTrail){.waypoints = trail->waypoints, .capacity = trail->capacity, .end = start};
}

// `to` lies straight or diagonally from the end, or on it.
static inline void sk_trail_line(SkTrail *trail, SkCell to) {
    const int moved = sk_trail_heading(trail->end, to), heading = moved ? moved : trail->heading;
    sk_trail_make_room(trail, 1);
    trail->waypoints[trail->count] = trail->end;
    trail->count += heading != trail->heading;
    trail->heading = heading;
    trail->end = to;
}

// Over open ground: diagonally, then straight.
static inline void sk_trail_cross(SkTrail *trail, SkCell to) {
    sk_trail_line(trail, sk_bend(trail->end, to));
    sk_trail_line(trail, to);
}

// Goes along a finished trail of two or more waypoints, from whichever of its ends this one is at.
static inline void sk_trail_follow(SkTrail *trail, const SkCell *waypoints, ptrdiff_t count) {
    const ptrdiff_t step = sk_same_cell(trail->end, waypoints[0]) ? 1 : -1;
    const SkCell *first = step > 0 ? waypoints : waypoints + count - 1;
    sk_trail_line(trail, first[step]);
    sk_trail_make_room(trail, (size_t)count);
    SkCell *copy = trail->waypoints + trail->count;
    for (ptrdiff_t i = 1; i < count - 1; i++) {
        copy[i - 1] = first[i * step];
    }
    trail->count += (size_t)count - 2;
    trail->end = first[(count - 1) * step];
    trail->heading = sk_trail_heading(first[(count - 2) * step], trail->end);
}

static inline void sk_trail_finish(SkTrail *trail) {
    sk_trail_make_room(trail, 1);
    trail->waypoints[trail->count++] = trail->end;
}

// Of a finished trail.
static inline double sk_trail_length(const SkTrail *trail) {
    int straight = 0, diagonal = 0;
    for (size_t i = 1; i < trail->count; i++) {
        const int dx = abs(trail->waypoints[i].x - trail->waypoints[i - 1].x);
        const int dy = abs(trail->waypoints[i].y - trail->waypoints[i - 1].y);
        // They are equal, or one is zero.
        straight += dx ^ dy;
        diagonal += dx & dy;
    }
    return straight + diagonal * M_SQRT2;
}
