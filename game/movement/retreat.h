// Where a body that gives way goes.
#pragma once

#include "game/loop/controller.h"

typedef struct {
    SkVec2 direction;
    bool cornered; // it is in a dead end, with nowhere to let the other by
} SkRetreat;

// `push` is the pusher's desired velocity, and `in_the_open` the way to go if no wall is near.
SkRetreat sk_find_retreat(const SkController *pusher, const SkController *blocker, SkVec2 push,
                          SkVec2 in_the_open);
