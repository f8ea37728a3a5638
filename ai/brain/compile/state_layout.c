// State layout: gives each node its slice of an agent's state, and picks its tick function.
#include "ai/brain/compiled_brain.h"

static uint32_t round_up(uint32_t offset, uint32_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

uint32_t sk_lay_out_state(SkNode *node, uint32_t offset) {
    const SkMethod *method = node->method;
    const bool timed = method->start || method->traits & SK_TIMED || node->hold_ticks;
    node->active_child_count = node->child_count > 0;
    for (int i = 0; i < node->child_count; i++) {
        node->active_child_count += node->children[i]->concurrent;
    }
    node->state_at = node->state_size || timed ? round_up(offset, 4) : offset;
    offset = node->state_at + round_up(node->state_size, 4);
    node->began_at = timed ? offset : 0;
    node->active_children_at = offset + (timed ? 4 : 0);
    offset = node->active_children_at + 2 * node->active_child_count;
    const bool halts = method->halt && !node->skips_halt;
    node->resets = offset > node->state_at || halts;
    node->trivial_reset =
        node->active_children_at == node->state_at && node->active_child_count <= 1 && !halts;
    const bool bypasses_method = node->holds_inside && !(method->traits & SK_HANDLES_HOLDS);
    node->tick = timed || bypasses_method || node->active_child_count > 1 ? sk_tick_general
                 : method->tick                                           ? method->tick
                                                                          : sk_tick_only_child;

    uint32_t end = offset, active_child = 0;
    for (int concurrent = 0; concurrent < 2; concurrent++) {
        for (int i = 0; i < node->child_count; i++) {
            SkNode *child = (SkNode *)node->children[i];
            if (child->concurrent != concurrent) {
                continue;
            }
            child->parent = node;
            child->number = (uint16_t)(i + 1);
            child->active_child_at =
                node->active_children_at + (concurrent ? 2 * ++active_child : 0);
            child->exclusive = !concurrent && method->traits & SK_EXCLUSIVE;
            const uint32_t child_end = sk_lay_out_state(child, child->exclusive ? offset : end);
            end = child_end > end ? child_end : end;
        }
    }
    return end;
}
