// The exported forms of node.h's inline calls, for methods that are compiled outside the library.
#include "ai/brain/run/node.h"

#undef sk_state
void *sk_state(const SkNode *node, const SkRun *run) {
    return sk_state_inline(node, run);
}

#undef sk_persistent_state
void *sk_persistent_state(const SkRun *run, uint32_t offset) {
    return sk_lasting_inline(run, offset);
}

#undef sk_this_tick
int32_t sk_this_tick(const SkRun *run) {
    return sk_this_tick_inline(run);
}

#undef sk_is_true
bool sk_is_true(const SkExpr *condition, SkRun *run) {
    return sk_is_true_inline(condition, run);
}

#undef sk_number
float sk_number(const SkExpr *expr, SkRun *run) {
    return sk_number_inline(expr, run);
}

#undef sk_running_child
int sk_running_child(const SkNode *node, const SkRun *run) {
    return sk_running_child_inline(node, run);
}

#undef sk_is_running
bool sk_is_running(const SkNode *child, const SkRun *run) {
    return sk_is_running_inline(child, run);
}

#undef sk_halt
void sk_halt(const SkNode *child, SkRun *run) {
    sk_halt_inline(child, run);
}

#undef sk_try
SkStatus sk_try(const SkNode *child, SkRun *run) {
    return sk_try_inline(child, run);
}

#undef sk_try_chosen
SkStatus sk_try_chosen(const SkNode *child, SkRun *run) {
    return sk_try_chosen_inline(child, run);
}

#undef sk_is_traced
bool sk_is_traced(const SkRun *run) {
    return sk_is_traced_inline(run);
}

bool sk_is_allowed(const SkNode *child, SkRun *run) {
    return sk_allows(&child->guard, run);
}

SkPcg *sk_dice(const SkRun *run) {
    return sk_rng(run);
}
