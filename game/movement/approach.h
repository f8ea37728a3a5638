// The approach to a target that can't be walked up to, as across water: by a spot from which it is
// in reach and in sight.
#pragma once

#include "game/loop/controller.h"

// As sk_travel(), but goes on to such a spot if the route ends short of the target.
void sk_approach(SkController *controller, SkVec2 target, float reach, float short_by);

// Whether it lately found no such spot for a target at that place.
static inline bool sk_is_beyond_reach(const SkController *controller, SkVec2 target) {
    const SkApproach *approach = &controller->ai_state->approach;
    return sk_now(&controller->percept) < approach->until && !approach->found &&
           sk_distance2(target, approach->at) < 0.5f * 0.5f &&
           approach->doors == sk_terrain(&controller->percept)->doors;
}
