// The `playback` method: a policy whose choices were made elsewhere. They are listed in the brain,
// or handed in step by step by the batched environment.
#pragma once

#include "game/loop/controller.h"
#include "game/policy/spaces.h"

extern const SkMethod SK_PLAYBACK;

typedef struct {
    int32_t count;
    uint16_t *actions; // by step
} SkChoiceList;

// A node's `settings`.
typedef struct {
    const SkSpaces *spaces;
    const SkChoiceList *lists; // by agent of the squad
    int list_count;
    uint32_t next_at; // of an SkChoice in the agent's persistent state, used if there are no lists
} SkPlayback;

// Of a brain whose root has this method; else NULL.
const SkPlayback *sk_playback_of(const SkBrain *brain);

// Between ticks, for a living agent that has this brain: sk_observe(), and then its next choice.
void sk_playback_observe(const SkPlayback *playback, const SkController *controller,
                         SkPolicyView *view, float *observation, uint8_t *mask);
void sk_playback_hand_in(const SkPlayback *playback, const SkController *controller,
                         const SkPolicyView *view, int action);
