// Successor pruning: the directions in which a shortest path can go on from a cell, as bit sets.
#pragma once

#include "ai/nav/support/search_grid.h"

// The steps that an octile path between two different cells is made of.
static inline unsigned sk_steps_between(SkCell from, SkCell to) {
    const int dx = abs(to.x - from.x), dy = abs(to.y - from.y);
    return (unsigned)(dx != dy) << sk_straight_towards(from, to) |
           (unsigned)(dx && dy) << sk_diagonal_towards(from, to);
}

// A set of straight directions, each turned clockwise by quarters.
static inline unsigned sk_turn_all(unsigned straight, int quarters) {
    return (straight * 0x11U) >> (SK_STRAIGHT_DIRECTIONS - quarters) & SK_STRAIGHT_MOVES;
}

// The steps that may leave a cell with these `moves`, for a path that could leave it backwards by
// any of the steps `back`. It turns by 45 degrees at most, or by 90 round the corner of a wall.
static inline unsigned sk_steps_onward(unsigned back, unsigned moves) {
    const unsigned straight = back & SK_STRAIGHT_MOVES, diagonal = back >> SK_STRAIGHT_DIRECTIONS;
    const unsigned walled = ~moves >> SK_STRAIGHT_DIRECTIONS & SK_STRAIGHT_MOVES;
    const unsigned after_straight = sk_turn_all(straight, 2) | sk_turn_all(straight & walled, 1) |
                                    (sk_turn_all(straight, 3) & walled) |
                                    (sk_turn_all(straight, 1) | sk_turn_all(straight, 2))
                                        << SK_STRAIGHT_DIRECTIONS;
    const unsigned after_diagonal = sk_turn_all(diagonal, 2) * 0x11U | sk_turn_all(diagonal, 3);
    return (straight ? after_straight : SK_ALL_MOVES) & (diagonal ? after_diagonal : SK_ALL_MOVES);
}
