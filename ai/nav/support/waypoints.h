// Collects a path's waypoints: its ends and the cells at which it turns. A zeroed list is empty.
#pragma once

#include "ai/nav/support/search_grid.h"
#include "sim/base/memory.h"

#include <math.h>

typedef struct {
    SkCell *waypoints; // all but the end, until the list is finished
    size_t count, capacity;
    SkCell end;
    int heading; // of the last leg
} SkWaypointList;

// A number for each of the eight directions, and 0 for none.
static inline int sk_waypoints_heading(SkCell from, SkCell to) {
    return 3 * sk_sign(to.y - from.y) + sk_sign(to.x - from.x);
}

static inline void sk_waypoints_make_room(SkWaypointList *path, size_t more) {
    if (path->count + more > path->capacity) {
        path->waypoints =
            sk_reserve(path->waypoints, &path->capacity, path->count + more, sizeof(SkCell));
    }
}

static inline void sk_waypoints_start(SkWaypointList *path, SkCell start) {
    *path =
        (SkWaypointList){.waypoints = path->waypoints, .capacity = path->capacity, .end = start};
}

// `to` lies straight or diagonally from the end, or on it.
static inline void sk_waypoints_line(SkWaypointList *path, SkCell to) {
    const int moved = sk_waypoints_heading(path->end, to), heading = moved ? moved : path->heading;
    sk_waypoints_make_room(path, 1);
    path->waypoints[path->count] = path->end;
    path->count += heading != path->heading;
    path->heading = heading;
    path->end = to;
}

// Over open ground: diagonally, then straight.
static inline void sk_waypoints_cross(SkWaypointList *path, SkCell to) {
    sk_waypoints_line(path, sk_bend(path->end, to));
    sk_waypoints_line(path, to);
}

// Appends a finished list of two or more waypoints, from whichever of its ends this one is at.
static inline void sk_waypoints_follow(SkWaypointList *path, const SkCell *waypoints,
                                       ptrdiff_t count) {
    const ptrdiff_t step = sk_same_cell(path->end, waypoints[0]) ? 1 : -1;
    const SkCell *first = step > 0 ? waypoints : waypoints + count - 1;
    sk_waypoints_line(path, first[step]);
    sk_waypoints_make_room(path, (size_t)count);
    SkCell *copy = path->waypoints + path->count;
    for (ptrdiff_t i = 1; i < count - 1; i++) {
        copy[i - 1] = first[i * step];
    }
    path->count += (size_t)count - 2;
    path->end = first[(count - 1) * step];
    path->heading = sk_waypoints_heading(first[(count - 2) * step], path->end);
}

static inline void sk_waypoints_finish(SkWaypointList *path) {
    sk_waypoints_make_room(path, 1);
    path->waypoints[path->count++] = path->end;
}

// The length of a finished path.
static inline double sk_waypoints_length(const SkWaypointList *path) {
    int straight = 0, diagonal = 0;
    for (size_t i = 1; i < path->count; i++) {
        const int dx = abs(path->waypoints[i].x - path->waypoints[i - 1].x);
        const int dy = abs(path->waypoints[i].y - path->waypoints[i - 1].y);
        // They are equal, or one is zero.
        straight += dx ^ dy;
        diagonal += dx & dy;
    }
    return straight + diagonal * M_SQRT2;
}
