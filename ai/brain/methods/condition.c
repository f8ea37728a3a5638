// The condition leaf: a node with only an `if`, which succeeds whenever that lets it be ticked.
#include "ai/brain/compiled_brain.h"

static void build_condition(SkBuilder *builder, SkNode *node, const SkJson *source) {
    (void)builder, (void)source;
    node->can_fail = false; // except through its `if`
}

static SkStatus succeed(const SkNode *node, SkRun *run) {
    (void)node, (void)run;
    return SK_SUCCESS;
}

const SkMethod SK_CONDITION = {.name = "if", .build = build_condition, .tick = succeed};
