// One agent's tick: runs the root, or only the action in hand, and says what the body is to do.
#include "ai/brain/methods/action.h"

// The frame is begun apart, as a shortcut needs no more than that.
SK_HOT void begin(SkRun *run, const SkThinker *thinker, SkDecision *decision) {
    const SkStateHeader *header = thinker->state;
    run->tracer = thinker->tracer;
    run->watched = thinker->tracer;
    run->ended = NULL;
    run->bidder = NULL;
    run->call = &decision->call;
    run->acting = header->acting + SK_FIRST_TICK;
    run->outcome = SK_HALTED;
}

SK_HOT void finish(const SkRun *run, SkDecision *decision) {
    SkStateHeader *header = (SkStateHeader *)run->frame.memory;
    if (run->bidder) {
        decision->action = run->bidder->action;
        decision->node = run->bidder->id;
    } else {
        decision->action = SK_NO_ACTION;
        decision->node = SK_NO_NODE;
        decision->call.state = NULL;
        decision->call.argument_count = 0;
    }
    decision->previous = decision->node == run->acting ? SK_CONTINUED : run->outcome;
    header->acting = decision->node - SK_FIRST_TICK;
}

// For the running action, when it was seen to end ahead of its parent.
SK_HOT void note_ending(const SkBrain *brain, SkRun *run, SkStatus status) {
    run->ended = brain->nodes[run->acting];
    run->ended_status = status;
    sk_note_outcome(run, status);
}

// `status` is what the running action gave, if it has been asked.
__attribute__((noinline)) static void go_the_long_way(const SkBrain *brain,
                                                      const SkThinker *thinker,
                                                      SkDecision *decision, SkRun *run,
                                                      SkStatus status) {
    begin(run, thinker, decision);
    if (status != SK_RUNNING) {
        run->watched = true;
        note_ending(brain, run, status);
    }
    sk_try(brain->root, run);
    finish(run, decision);
}

SK_HOT const SkShortcut *running_action(const SkBrain *brain, const SkThinker *thinker) {
    return &brain->shortcuts[((const SkStateHeader *)thinker->state)->acting];
}

SK_HOT SkStatus ask(const SkShortcut *action, SkFrame *frame, SkDecision *decision) {
    decision->action = action->action;
    decision->node = action->node;
    decision->previous = SK_CONTINUED;
    decision->call.state = frame->memory + action->state_at;
    return sk_ask_action(action->use, frame, &decision->call);
}

// These three give false, with nothing changed but the running action's `status`, if the tick must
// go the long way.
SK_HOT bool go_on_if(const SkTest *condition, const SkShortcut *running, SkFrame *frame,
                     SkDecision *decision, SkStatus *status) {
    return condition && sk_tests_hold(condition, frame) &&
           (*status = ask(running, frame, decision)) == SK_RUNNING;
}

void sk_brain_decide(const SkBrain *brain, const SkThinker *thinker, SkDecision *decision) {
    const SkShortcut *running = running_action(brain, thinker);
    SkRun run;
    SkStatus status = SK_RUNNING;
    sk_frame_begin(&run.frame, &thinker->subject, thinker->state, thinker->tick);
    if (SK_RARELY(thinker->tracer ||
                  !go_on_if(running->unchanged, running, &run.frame, decision, &status))) {
        go_the_long_way(brain, thinker, decision, &run, status);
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
        run->watched |= run->acting == SK_ACTION_GONE;
        if (sk_is_running(brain->root, run)) {
            carry_on_below(brain->root, run);
        }
    } else if (run->acting >= 0) {
        SK_DO.carry_on(brain->nodes[run->acting], run);
    }
}

static void think(const SkBrain *brain, SkRun *run) {
    const bool hears_of_end = run->ended;
    run->watched |= hears_of_end;
    sk_try(brain->root, run);
    run->ended = NULL;
    // What ends starts again on the next tick, for which this agent would have to wait.
    if (!run->bidder && (hears_of_end || run->outcome != SK_HALTED)) {
        sk_try(brain->root, run);
    }
}

// `status` is as for go_the_long_way().
__attribute__((noinline)) static bool step_the_long_way(const SkBrain *brain,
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
        note_ending(brain, run, status);
    }
    if (pace != SK_THINK) {
        SK_NOTE(run, 0, "carries on without thinking");
        carry_on(brain, run);
    }
    const bool thinks = pace == SK_THINK ||
                        (pace == SK_THINK_IF_ENDED && !run->bidder && run->outcome != SK_HALTED);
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
    const SkShortcut *running = running_action(brain, thinker);
    SkRun run;
    SkStatus status = SK_RUNNING;
    sk_frame_begin(&run.frame, &thinker->subject, thinker->state, thinker->tick);
    if (!thinker->tracer && !((const SkStateHeader *)thinker->state)->ended &&
        go_on_if(pace == SK_THINK ? running->unchanged : running->carried_on, running, &run.frame,
                 decision, &status)) {
        return pace == SK_THINK;
    }
    return step_the_long_way(brain, thinker, pace, decision, &run, status);
}
