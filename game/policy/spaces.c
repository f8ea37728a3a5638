// Spaces at run time: fills an observation and a mask, and turns an index into a running action.
#include "game/policy/spaces.h"

#include "ai/brain/methods/action.h"
#include "game/loop/controller.h"
#include "sim/base/math/isa.h"

static SkPolicyTarget *target_of(const SkSpaces *spaces, const SkFrame *frame) {
    return (SkPolicyTarget *)(frame->memory + spaces->target_at);
}

static void write_observation(const SkSpaces *spaces, SkFrame *frame, const SkPolicyView *view,
                              float *out) {
    memset(out, 0, (size_t)spaces->observation_size * sizeof *out);
    for (int index = 0; index < spaces->observation_item_count; index++) {
        const SkObservationItem *item = &spaces->observations[index];
        if (item->part) {
            item->part->write(sk_percept_of(frame->subject.host), view, out);
        } else if (item->kind == SK_SLOT_KINDS) {
            *out = sk_finite(sk_term_number(item->term, frame));
        } else {
            for (int slot = 0; slot < view->filled[item->kind]; slot++) {
                target_of(spaces, frame)->thing = sk_slot_thing(view, item->kind, slot);
                out[slot] = sk_finite(sk_term_number(item->term, frame));
            }
        }
        out += (ptrdiff_t)item->width * item->repeats;
    }
}

SK_HOT bool guard_holds(const SkNode *child, SkFrame *frame) {
    return !child->guard.test || sk_tests_hold(child->guard.test, frame);
}

SK_HOT bool would_run(const SkActionItem *item, SkFrame *frame) {
    if (!item->dry_runs) {
        return true;
    }
    SkDryRunState state = {0};
    SkCall call;
    call.state = &state;
    return sk_evaluate_action(item->child->settings, frame, &call) == SK_RUNNING;
}

// The usual case, which needs no term evaluated: `do` is an action of `target`.
SK_HOT void check_each_target(const SkCompiledAction *action, const SkFrame *frame,
                              const SkThing *things, int count, uint8_t *restrict mask) {
    SkDryRunState state;
    SkCall call;
    call.state = &state;
    call.argument_count = 1;
    for (int slot = 0; slot < count; slot++) {
        state = (SkDryRunState){0};
        call.arguments[0].thing = things[slot];
        mask[slot] = action->check(frame->subject.host, &call) == SK_RUNNING;
    }
}

// Not inlined, so that the usual cases stay short.
__attribute__((noinline)) static void evaluate_each_target(const SkSpaces *spaces,
                                                           const SkActionItem *item, SkFrame *frame,
                                                           const SkPolicyView *view,
                                                           uint8_t *restrict mask) {
    for (int slot = 0; slot < view->filled[item->kind]; slot++) {
        target_of(spaces, frame)->thing = sk_slot_thing(view, item->kind, slot);
        mask[slot] = sk_slot_is_usable(view, item->kind, slot) &&
                     (!item->guard_reads_target || guard_holds(item->child, frame)) &&
                     would_run(item, frame);
    }
}

SK_HOT void mask_slots(const SkSpaces *spaces, const SkActionItem *item, SkFrame *frame,
                       const SkPolicyView *view, uint8_t *restrict mask) {
    const int filled = view->filled[item->kind];
    if (filled == 0 || (!item->guard_reads_target && !guard_holds(item->child, frame))) {
        return;
    }
    if (!item->guard_reads_target && item->kind == SK_DIRECTION_SLOTS) {
        SK_EACH(slot, SK_DIRECTIONS) {
            mask[slot] = sk_slot_is_usable(view, SK_DIRECTION_SLOTS, slot);
        }
    } else if (!item->guard_reads_target && item->takes_target_alone) {
        check_each_target(item->child->settings, frame, view->things + view->first[item->kind],
                          filled, mask);
    } else {
        evaluate_each_target(spaces, item, frame, view, mask);
    }
}

static void write_mask(const SkSpaces *spaces, SkFrame *frame, const SkPolicyView *view,
                       uint8_t *restrict mask) {
    memset(mask, 0, (size_t)spaces->action_count);
    const SkActionItem *end = spaces->actions + spaces->action_item_count;
    for (const SkActionItem *item = spaces->actions; item < end; item++) {
        if (item->kind != SK_SLOT_KINDS) {
            mask_slots(spaces, item, frame, view, mask + item->first);
        } else if (item->child) {
            mask[item->first] = guard_holds(item->child, frame) && would_run(item, frame);
        }
    }
    mask[0] = mask[0] || !memchr(mask, 1, (size_t)spaces->action_count);
}

void sk_observe(const SkSpaces *spaces, SkFrame *frame, SkPolicyView *view, float *observation,
                uint8_t *mask) {
    sk_fill_policy_view(sk_percept_of(frame->subject.host), spaces->slots, spaces->ticks_per_step,
                        view);
    SkPolicyTarget *target = target_of(spaces, frame);
    const SkPolicyTarget kept = *target;
    target->tick = frame->tick;
    write_observation(spaces, frame, view, observation);
    write_mask(spaces, frame, view, mask);
    *target = kept;
}

bool sk_policy_is_due(const SkSpaces *spaces, SkRun *run) {
    SkPolicyState *state = sk_state(spaces->node, run);
    const int32_t tick = sk_this_tick(run);
    if (state->chose_until == 0) {
        if (run->last_action != SK_FIRST_TICK) {
            return true;
        }
        state->chose_until = tick + 1;
    }
    return sk_step_is_over(spaces, state, tick);
}

SkChoice sk_choice_of(const SkSpaces *spaces, const SkPolicyView *view, int action) {
    const SkActionItem *item = &spaces->actions[spaces->item_of_action[action]];
    const int slot = action - item->first;
    const bool is_filled = item->kind != SK_SLOT_KINDS && slot < view->filled[item->kind];
    return (SkChoice){action,
                      .target = is_filled ? sk_slot_thing(view, item->kind, slot) : sk_nothing()};
}

void sk_choose_action(const SkSpaces *spaces, SkRun *run, const SkPolicyView *view, int action) {
    const SkChoice choice = sk_choice_of(spaces, view, action);
    sk_start_choice(spaces, run, &choice);
}

void sk_start_choice(const SkSpaces *spaces, SkRun *run, const SkChoice *choice) {
    const int action = choice->action, index = spaces->item_of_action[action];
    const int running = sk_running_child(spaces->node, run);
    const SkActionItem *item = &spaces->actions[index];
    const SkThing thing = choice->target;
    const bool starts = item->child && (item->kind == SK_SLOT_KINDS || thing.id != SK_NOTHING);
    SkPolicyTarget *target = target_of(spaces, &run->frame);
    // The same action on the same target carries on.
    if (running >= 0 && (!starts || spaces->node->children[running] != item->child ||
                         thing.id != target->thing.id || thing.id == SK_POINT)) {
        sk_halt(spaces->node->children[running], run);
    }
    *target = (SkPolicyTarget){thing, sk_this_tick(run)};
    *(SkPolicyState *)sk_state(spaces->node, run) =
        (SkPolicyState){sk_this_tick(run) + 1, starts ? index + 1 : 0};
    SK_NOTE(run, spaces->node->id, "chooses %d, %s", action, spaces->action_names[action]);
}

SkStatus sk_run_chosen_action(const SkSpaces *spaces, SkRun *run) {
    SkPolicyState *state = sk_state(spaces->node, run);
    const int running = sk_running_child(spaces->node, run), starts = state->starts;
    state->starts = 0;
    if (starts || running >= 0) {
        sk_try(starts ? spaces->actions[starts - 1].child : spaces->node->children[running], run);
    }
    return SK_RUNNING;
}
