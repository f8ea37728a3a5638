// Cover from a threat: cells behind low cover, or beside a wall that hides them.
#pragma once

#include "game/loop/controller.h"

bool sk_is_covered(const SkPercept *percept, SkCell cell, SkVec2 threat);
// A good covered cell near the agent that no ally is known to stand on.
bool sk_find_cover(const SkController *controller, SkVec2 threat, SkCell *found);
