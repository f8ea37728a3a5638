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

static inline void sk_waypoints_make_room(SkWaypointList *list, size_t more) {
    if (list->count + more > list->capacity) {
        list->waypoints =
            sk_reserve(list->waypoints, &list->capacity, list->count + more, sizeof(SkCell));
    }
}

static inline void sk_waypoints_start(SkWaypointList *list, SkCell start) {
    *list =
        (SkWaypointList){.waypoints = list->waypoints, .capacity = list->capacity, .end = start};
}

// `to` lies straight or diagonally from the end, or on it.
static inline void sk_waypoints_line(SkWaypointList *list, SkCell to) {
    const int moved = sk_waypoints_heading(list->end, to), heading = moved ? moved : list->heading;
    sk_waypoints_make_room(list, 1);
    list->waypoints[list->count] = list->end;
    list->count += heading != list->heading;
    list->heading = heading;
    list->end = to;
}

// Over open ground: diagonally, then straight.
static inline void sk_waypoints_cross(SkWaypointList *list, SkCell to) {
    sk_waypoints_line(list, sk_bend(list->end, to));
    sk_waypoints_line(list, to);
}

// Appends a finished list of two or more waypoints, from whichever of its ends this one is at.
static inline void sk_waypoints_follow(SkWaypointList *list, const SkCell *waypoints,
                                       ptrdiff_t count) {
    const ptrdiff_t step = sk_same_cell(list->end, waypoints[0]) ? 1 : -1;
    const SkCell *first = step > 0 ? waypoints : waypoints + count - 1;
    sk_waypoints_line(list, first[step]);
    sk_waypoints_make_room(list, (size_t)count);
    SkCell *copy = list->waypoints + list->count;
    for (ptrdiff_t i = 1; i < count - 1; i++) {
        copy[i - 1] = first[i * step];
    }
    list->count += (size_t)count - 2;
    list->end = first[(count - 1) * step];
    list->heading = sk_waypoints_heading(first[(count - 2) * step], list->end);
}

static inline void sk_waypoints_finish(SkWaypointList *list) {
    sk_waypoints_make_room(list, 1);
    list->waypoints[list->count++] = list->end;
}

// The length of a finished path.
static inline double sk_waypoints_length(const SkWaypointList *list) {
    int straight = 0, diagonal = 0;
    for (size_t i = 1; i < list->count; i++) {
        const int dx = abs(list->waypoints[i].x - list->waypoints[i - 1].x);
        const int dy = abs(list->waypoints[i].y - list->waypoints[i - 1].y);
        // They are equal, or one is zero.
        straight += dx ^ dy;
        diagonal += dx & dy;
    }
    return straight + diagonal * M_SQRT2;
}
