// A whole method: its children work in shifts.
#include "ai/brain/method.h"

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    sk_add_children(builder, source, "turns", NULL);
    sk_describe(builder, "%d turns", node->child_count);
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const int32_t second = sk_this_tick(run) / SK_TICKS_PER_SECOND;
    return sk_try(node->children[second % node->child_count], run);
}

static const SkKey KEYS[] = {
    {"turns", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "each gets a second", NULL}, {0}};

const SkMethod SK_SHIFTS = {"shifts", "takes turns", KEYS, .build = build, .tick = tick};
