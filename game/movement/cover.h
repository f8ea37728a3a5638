// Cover from a threat: cells behind low cover, or beside a wall that hides them.
#pragma once

#include "game/loop/controller.h"

// For a body with its centre at `at`.
bool sk_body_is_covered(const SkPercept *percept, SkVec2 at, float radius, SkVec2 threat);
// A good covered node near the agent that no ally is known to stand on.
bool sk_find_cover(const SkController *controller, SkVec2 threat, SkCell *found);
