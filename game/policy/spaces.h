// Spaces: the one description of a policy's observations, actions and masks, for the batched
// environment and the `neural` method alike; docs/reference/spaces.md has its JSON form.
//
// A method that is a policy has SK_SPACES_KEY among its keys and SK_EXCLUSIVE among its traits,
// calls sk_build_spaces() in its `build`, and has this `tick`:
//
//     if (sk_policy_is_due(spaces, run)) {
//         SkPolicyView view;
//         sk_observe(spaces, &run->frame, &view, observation, mask);
//         sk_choose_action(spaces, run, &view, /* an index */);
//     }
//     return sk_run_chosen_action(spaces, run);
//
// It needs the squad game's host, and never ends.
#pragma once

#include "ai/brain/method.h"
#include "game/policy/view.h"

enum {
    SK_MAX_OBSERVATION_SIZE = 4096,
    SK_MAX_POLICY_ACTIONS = 1024
};

// A run of the observation: a default part, or an expression.
typedef struct {
    const SkObservationPart *part;
    const SkTerm *term;
    SkSlotKind kind; // SK_SLOT_KINDS if it is not repeated
    int width, repeats;
} SkObservationItem;

// A run of actions: one child, or one for each slot of a kind.
typedef struct {
    const SkNode *child; // NULL for an ability that the scenario lacks
    SkSlotKind kind;
    int first, repeats;
    bool guard_reads_target, dry_runs;
    bool takes_target_alone; // as the argument of its dry run
} SkActionItem;

typedef struct {
    int observation_size, action_count, ticks_per_step;
    const char *const *observation_names, *const *action_names;

    int slots[SK_SLOT_KINDS];
    const SkObservationItem *observations;
    const SkActionItem *actions;
    int observation_item_count, action_item_count;
    const uint16_t *item_of_action;
    const SkNode *node;
    uint32_t target_at; // in the agent's persistent state
} SkSpaces;

extern const SkKey SK_SPACES_KEYS[];
#define SK_SPACES_KEY                                                                              \
    { "spaces", SK_KEY_RECORD, "its observations and actions, if not the defaults", SK_SPACES_KEYS }

// Reads `spaces` of the node's `source`. It adds the actions as the node's children, and sets its
// `hooks` and `state_size`; the method keeps its own state with sk_reserve_persistent_state(). The
// method's `settings` must begin with the pointer that this returns.
const SkSpaces *sk_build_spaces(SkBuilder *builder, SkNode *node, const SkJson *source);

// Writes `observation_size` finite numbers, and a 1 or 0 for each action: whether it could start
// now. If none could, the first is allowed. It changes no state and draws no random numbers.
void sk_observe(const SkSpaces *spaces, SkFrame *frame, SkPolicyView *view, float *observation,
                uint8_t *mask);

// All agents choose on the same ticks: each multiple of `ticks_per_step`. A node that is entered
// in between chooses at once, but an agent that respawns in between waits.
bool sk_policy_is_due(const SkSpaces *spaces, SkRun *run);
// `view` is of this tick. The action's target stays the same thing until the next choice.
void sk_choose_action(const SkSpaces *spaces, SkRun *run, const SkPolicyView *view, int action);
// The same in two halves, for a choice that is made before the tick.
typedef struct {
    int32_t action;
    SkThing target;
    int32_t valid_until; // for the caller to set: the tick after that of the view
} SkChoice;
SkChoice sk_choice_of(const SkSpaces *spaces, const SkPolicyView *view, int action);
void sk_start_choice(const SkSpaces *spaces, SkRun *run, const SkChoice *choice);
// Once the action has ended, or if it could not start, the agent stands until the next choice.
SkStatus sk_run_chosen_action(const SkSpaces *spaces, SkRun *run);

// A network must never be given NaN or an infinity.
static inline float sk_finite(float value) {
    const float largest = 1e6f;
    return isnan(value) ? 0 : sk_clamp(value, -largest, largest);
}

// Between spaces.c and spaces_build.c.

// The thing that `target` names.
typedef struct {
    SkThing thing;
    int32_t tick; // in which the thing was looked up
} SkPolicyTarget;

typedef struct {
    int32_t chose_until; // the tick after that of the last choice; 0 before the first
    int32_t starts;      // the item to start in this tick, plus 1; else 0
} SkPolicyState;

typedef struct {
    uint64_t words[8];
} SkDryRunState;

// Whether a policy that has chosen before must choose on this tick. The second case is for a brain
// whose `think` skips the usual ticks.
static inline bool sk_step_is_over(const SkSpaces *spaces, const SkPolicyState *state,
                                   int32_t tick) {
    return tick % spaces->ticks_per_step == 0 ||
           tick - state->chose_until >= 2 * spaces->ticks_per_step - 1;
}
