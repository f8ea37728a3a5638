// The brain runner: one agent's tick. Takes the running action's fast path if it can, else ticks
// the root, and returns the chosen action.
#include "ai/brain/methods/action.h"

// Sets up all of `run` but its frame, which the fast path has set up already.
SK_HOT void begin(SkRun *run, const SkThinker *thinker, SkDecision *decision) {
    const SkStateHeader *header = thinker->state;
    run->tracer = thinker->tracer;
    run->slow_path = thinker->tracer;
    run->ended = NULL;
    run->chosen_action = NULL;
    run->unheld = NULL;
    run->call = &decision->call;
    run->last_action = header->last_action + SK_FIRST_TICK;
    run->outcome = SK_HALTED;
}

SK_HOT void finish(const SkRun *run, SkDecision *decision) {
    SkStateHeader *header = (SkStateHeader *)run->frame.memory;
    if (run->chosen_action) {
        decision->action = run->chosen_action->action;
        decision->node = run->chosen_action->id;
    } else {
        decision->action = SK_NO_ACTION;
        decision->node = SK_NO_NODE;
        decision->call.state = NULL;
        decision->call.argument_count = 0;
    }
    decision->previous = decision->node == run->last_action ? SK_CONTINUED : run->outcome;
    header->last_action = decision->node - SK_FIRST_TICK;
}

// Records that the running action ended before its parent was ticked.
SK_HOT void record_result(const SkBrain *brain, SkRun *run, SkStatus status) {
    run->ended = brain->nodes[run->last_action];
    run->ended_status = status;
    sk_record_outcome(run, status);
}

// `status` is the running action's result if the fast path checked it, else SK_RUNNING.
__attribute__((noinline)) static void decide_on_slow_path(const SkBrain *brain,
                                                          const SkThinker *thinker,
                                                          SkDecision *decision, SkRun *run,
                                                          SkStatus status) {
    begin(run, thinker, decision);
    if (status != SK_RUNNING) {
        run->slow_path = true;
        record_result(brain, run, status);
    }
    sk_try(brain->root, run);
    finish(run, decision);
}

SK_HOT const SkFastPath *running_action(const SkBrain *brain, const SkThinker *thinker) {
    return &brain->fast_paths[((const SkStateHeader *)thinker->state)->last_action];
}

SK_HOT SkStatus check_action(const SkFastPath *action, SkFrame *frame, SkDecision *decision) {
    decision->action = action->action;
    decision->node = action->node;
    decision->previous = SK_CONTINUED;
    decision->call.state = frame->memory + action->use->state_at;
    return sk_evaluate_action(action->use, frame, &decision->call);
}

// Returns false if the tick must take the slow path. Nothing but `status` has changed then.
SK_HOT bool try_fast_path(const SkTest *condition, const SkFastPath *running, SkFrame *frame,
                          SkDecision *decision, SkStatus *status) {
    return condition && sk_tests_hold(condition, frame) &&
           (*status = check_action(running, frame, decision)) == SK_RUNNING;
}

void sk_brain_decide(const SkBrain *brain, const SkThinker *thinker, SkDecision *decision) {
    const SkFastPath *running = running_action(brain, thinker);
    SkRun run;
    SkStatus status = SK_RUNNING;
    sk_frame_begin(&run.frame, &thinker->subject, thinker->state, thinker->tick);
    if (SK_RARELY(thinker->tracer ||
                  !try_fast_path(running->unchanged, running, &run.frame, decision, &status))) {
        decide_on_slow_path(brain, thinker, decision, &run, status);
    }
}

static void carry_on_below(const SkNode *node, SkRun *run) {
    if (node->method->carry_on) {
        node->method->carry_on(node, run);
        return;
    }
    for (int i = 0; i < node->child_count; i++) {
        if (sk_is_running(node->children[i], run)) {
            carry_on_below(node->children[i], run);
        }
    }
}

static void carry_on(const SkBrain *brain, SkRun *run) {
    if (brain->schedules) {
        run->slow_path |= run->last_action == SK_ACTION_GONE;
        if (sk_is_running(brain->root, run)) {
            carry_on_below(brain->root, run);
        }
    } else if (run->last_action >= 0) {
        SK_DO.carry_on(brain->nodes[run->last_action], run);
    }
}

static void think(const SkBrain *brain, SkRun *run) {
    const bool has_ended_action = run->ended;
    run->slow_path |= has_ended_action;
    sk_try(brain->root, run);
    run->ended = NULL;
    // A tree that ended would restart on the next tick, but this agent may not think then: restart
    // it now.
    if (!run->chosen_action && (has_ended_action || run->outcome != SK_HALTED)) {
        sk_try(brain->root, run);
    }
}

// `status` is as for decide_on_slow_path().
__attribute__((noinline)) static bool step_on_slow_path(const SkBrain *brain,
                                                        const SkThinker *thinker, SkPace pace,
                                                        SkDecision *decision, SkRun *run,
                                                        SkStatus status) {
    SkStateHeader *header = thinker->state;
    begin(run, thinker, decision);
    if (header->ended) {
        run->ended = brain->nodes[(header->ended < 0 ? -header->ended : header->ended) - 1];
        run->ended_status = header->ended < 0 ? SK_FAILURE : SK_SUCCESS;
    }
    if (status != SK_RUNNING) {
        record_result(brain, run, status);
    }
    if (pace != SK_THINK) {
        SK_NOTE(run, 0, "carries on without thinking");
        carry_on(brain, run);
    }
    const bool thinks = pace == SK_THINK || (pace == SK_THINK_IF_ENDED && !run->chosen_action &&
                                             run->outcome != SK_HALTED);
    if (thinks) {
        think(brain, run);
    }
    header->ended =
        !run->ended ? 0 : (run->ended->id + 1) * (run->ended_status == SK_FAILURE ? -1 : 1);
    finish(run, decision);
    return thinks;
}

bool sk_brain_step(const SkBrain *brain, const SkThinker *thinker, SkPace pace,
                   SkDecision *decision) {
    const SkFastPath *running = running_action(brain, thinker);
    SkRun run;
    SkStatus status = SK_RUNNING;
    sk_frame_begin(&run.frame, &thinker->subject, thinker->state, thinker->tick);
    if (!thinker->tracer && !((const SkStateHeader *)thinker->state)->ended &&
        try_fast_path(pace == SK_THINK ? running->unchanged : running->between_decisions, running,
                      &run.frame, decision, &status)) {
        return pace == SK_THINK;
    }
    return step_on_slow_path(brain, thinker, pace, decision, &run, status);
}
