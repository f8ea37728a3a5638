// The preconditions of shooting, healing and resupplying. The kernel enforces them, and actions use
// them to know when to stop walking.
#pragma once

#include "sim/world/block.h"

enum {
    SK_RECENT_TICKS = 20 // how long a shot or a wound counts as recent
};

// Low cover multiplies the hit chance by this.
#define SK_COVER_FACTOR 0.4f

// The point that low cover must be beside to shield a body from a threat: its centre, or for a body
// wider than a cell, half a metre inside its edge toward the threat.
static inline SkVec2 sk_cover_point(SkVec2 at, float radius, SkVec2 threat) {
    return radius > 0.5f ? sk_add(at, sk_with_length(sk_sub(threat, at), radius - 0.5f)) : at;
}

static inline bool sk_can_shoot(SkBody body) {
    return SK_NOW(body, ammo) >= 1 && SK_STAT(body, damage) > 0;
}

static inline bool sk_can_heal(SkBody body) {
    return SK_NOW(body, supplies) >= 1 && SK_STAT(body, heal_amount) > 0;
}

static inline bool sk_can_resupply(SkBody body) {
    return SK_NOW(body, supplies) >= 1 && SK_STAT(body, supply_amount) > 0;
}

#define SK_REACH_MARGIN 0.2f

// The effective range, which always includes bodies that almost touch, however large they are.
static inline float sk_reach(float range, SkBody body, float target_radius) {
    return sk_max(range, SK_STAT(body, radius) + target_radius + SK_REACH_MARGIN);
}
