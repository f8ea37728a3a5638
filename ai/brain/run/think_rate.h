// Deciding less often than every tick. The host knows the events and the squad, so it says when an
// agent thinks; in between, the running action carries on.
#pragma once

#include "ai/brain/brain.h"
#include "ai/brain/keys.h"

typedef enum {
    SK_ON_ENEMY_SEEN = 1,
    SK_ON_HIT = 2,
    SK_ON_ACTION_ENDED = 4,
    SK_ON_MESSAGE = 8
} SkThinkEvent;

// All zero is "not said".
typedef struct {
    int32_t ticks;   // between decisions; SK_FOREVER if only events cause them
    uint32_t events; // SkThinkEvent bits
    int32_t budget;  // decisions a tick for the squad's agents that have a budget; 0 for no limit
} SkThink;

extern const SkKey SK_THINK_KEYS[];

// Reads seconds, or an object with SK_THINK_KEYS. Leaves `think` alone when the key is absent.
bool sk_think_read(const SkJson *source, SkThink *think, SkError *error);
// What the brain itself asks for: every tick, unless it says otherwise.
SkThink sk_brain_think(const SkBrain *brain);

typedef enum {
    SK_THINK,
    SK_CARRY_ON,
    SK_THINK_IF_ENDED // carry on, but think at once if that leaves the body without its action
} SkPace;

// In place of sk_brain_decide(), for an agent that doesn't think on every tick. Says if it thought.
bool sk_brain_step(const SkBrain *brain, const SkThinker *thinker, SkPace pace,
                   SkDecision *decision);
