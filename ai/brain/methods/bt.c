// Behaviour trees: the table of composites and decorators. Where BehaviorTree.CPP 4 has the same
// node, it means the same here.
#include "ai/brain/methods/bt.h"

#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "ai/brain/methods/choice.h"

enum {
    CHILD = SK_KEY_NODE | SK_KEY_REQUIRED,
    CHILDREN = CHILD | SK_KEY_LIST,
    // For a node that resumes its running child directly, and finishes one child before it starts
    // the next.
    RESUMES = SK_EXCLUSIVE | SK_HANDLES_HOLDS | SK_KEEPS_RUNNING_CHILD
};

#define KEYS(...)                                                                                  \
    (const SkKey[]) {                                                                              \
        __VA_ARGS__, {                                                                             \
            0                                                                                      \
        }                                                                                          \
    }
#define COMPOSITE(key, text) key, text, KEYS({key, CHILDREN, "its children", NULL})
#define SHUFFLED(key, text) key, text, KEYS({key, CHILDREN, "its children", SK_WEIGHT_KEYS})
#define DECORATOR(key, text) key, text, KEYS({key, CHILD, "its child", NULL})
#define DECORATOR_WITH(key, text, ...)                                                             \
    key, text, KEYS({key, CHILD, "its child", NULL}, {__VA_ARGS__, NULL})
#define SECONDS "seconds", SK_KEY_NUMBER | SK_KEY_REQUIRED, "for how long"

// Defines the `build` of a composite that tries its children in order, with these hooks.
#define ORDERED(name, ...)                                                                         \
    static void name(SkBuilder *builder, SkNode *node, const SkJson *source) {                     \
        static const SkFastPathHooks HOOKS = {__VA_ARGS__};                                        \
        node->hooks = &HOOKS;                                                                      \
        sk_build_ordered(builder, node, source);                                                   \
    }
ORDERED(build_sequence, .fails = sk_sequence_fails)
ORDERED(build_selector, .fails = sk_all_children_fail)
ORDERED(build_reactive_sequence, .stays = sk_earlier_conditions_hold, .fails = sk_sequence_fails)
ORDERED(build_reactive_selector, .stays = sk_earlier_children_fail, .fails = sk_all_children_fail)

static const SkMethod FORMS[] = {
    {COMPOSITE("sequence", "runs its children in turn, until one fails"), RESUMES, build_sequence,
     .tick = sk_tick_sequence},
    {COMPOSITE("selector", "runs its children in turn, until one succeeds"),
     RESUMES | SK_FALLS_BACK, build_selector, .tick = sk_tick_selector},
    {COMPOSITE("reactive_sequence", "a sequence that starts from its first child on every tick"), 0,
     build_reactive_sequence, .tick = sk_tick_reactive_sequence},
    {COMPOSITE("reactive_selector", "a selector that starts from its first child on every tick"),
     SK_FALLS_BACK, build_reactive_selector, .tick = sk_tick_reactive_selector},
    {COMPOSITE("sequence_with_memory",
               "a sequence that keeps its place when it fails or is halted"),
     RESUMES, sk_build_with_memory, .tick = sk_tick_with_memory},
    {COMPOSITE("selector_with_memory",
               "a selector that keeps its place when it succeeds or is halted"),
     RESUMES | SK_FALLS_BACK, sk_build_with_memory, .tick = sk_tick_with_memory},
    {SHUFFLED("random_sequence", "a sequence in an order that is drawn, by weight, for each run"),
     RESUMES, sk_build_shuffled, .tick = sk_tick_shuffled},
    {SHUFFLED("random_selector", "a selector in an order that is drawn, by weight, for each run"),
     RESUMES | SK_FALLS_BACK, sk_build_shuffled, .tick = sk_tick_shuffled},
    {"parallel", "runs all its children at once, until enough have succeeded or failed",
     KEYS({"parallel", CHILDREN, "its children", NULL},
          {"successes", SK_KEY_NUMBER, "how many must succeed; all by default", NULL},
          {"failures", SK_KEY_NUMBER, "how many make it fail; 1 by default", NULL}),
     SK_HANDLES_HOLDS, sk_build_parallel, .tick = sk_tick_parallel},
    {COMPOSITE("if_then_else", "runs its first child, then the second if that succeeded, else the "
                               "third; without a third it fails"),
     RESUMES, sk_build_branches, .tick = sk_tick_if_then_else},
    {COMPOSITE("while_do_else", "an `if_then_else` that asks its first child again on every tick"),
     0, sk_build_branches, .tick = sk_tick_while_do_else},

    {DECORATOR("invert", "swaps success and failure"), RESUMES, sk_build_invert,
     .tick = sk_tick_mapping},
    {DECORATOR("succeed", "succeeds however its child ends"), RESUMES, sk_build_succeed,
     .tick = sk_tick_mapping},
    {DECORATOR("fail", "fails however its child ends"), RESUMES, sk_build_fail,
     .tick = sk_tick_mapping},
    {DECORATOR_WITH("repeat", "runs its child again after each success; fails when it fails",
                    "times", SK_KEY_NUMBER,
                    "how many successes end it; by default it goes on forever"),
     RESUMES, sk_build_loop, .tick = sk_tick_loop},
    {DECORATOR("until_failure", "starts its child again on the tick after each success; fails when "
                                "it fails"),
     RESUMES, sk_build_until_failure, .tick = sk_tick_mapping},
    {DECORATOR_WITH("retry", "runs its child again after each failure; succeeds when it succeeds",
                    "times", SK_KEY_NUMBER, "how many attempts in all; by default without end"),
     RESUMES | SK_FALLS_BACK, sk_build_loop, .tick = sk_tick_loop},
    {DECORATOR_WITH("timeout", "halts its child and fails when the time is up; never at 0",
                    SECONDS),
     SK_EXCLUSIVE | SK_HANDLES_HOLDS | SK_TIMED, sk_build_timer, .tick = sk_tick_timeout},
    {DECORATOR_WITH("delay", "waits, leaving the body free, and then runs its child", SECONDS),
     RESUMES | SK_TIMED, sk_build_timer, .tick = sk_tick_delay},
    {DECORATOR_WITH("cooldown", "fails for a time after its child has run and stopped", SECONDS),
     RESUMES, sk_build_cooldown, .tick = sk_tick_cooldown, .halt = sk_halt_cooldown},
    {DECORATOR_WITH("once", "lets its child run to its end once, and is passed over from then on",
                    "then_skip", SK_KEY_FLAG, "false repeats the child's result instead"),
     RESUMES, sk_build_once, .tick = sk_tick_once},
    {DECORATOR_WITH("chance", "draws whenever its child would start, and fails if it loses",
                    "probability", SK_KEY_EXPRESSION | SK_KEY_REQUIRED, "of running it, 0 to 1"),
     RESUMES, sk_build_chance, .tick = sk_tick_chance},
    {0},
};

const SkMethod SK_BT = {"bt", "a behaviour tree", SK_ROOT_KEYS, .build = sk_build_root,
                        .forms = FORMS};
