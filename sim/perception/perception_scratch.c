// Allocates perception's working memory.
#include "sim/perception/perception_scratch.h"

SkPerceptionScratch *sk_perception_scratch_create(const SkModel *model, SkArena *arena) {
    const int blocks = model->block_count;
    SkPerceptionScratch scratch = {.is_large = blocks > SK_FEW_BLOCKS,
                                   .crowd = sk_crowd_scratch_create(model, arena),
                                   .agent_bits =
                                       SK_NEW(arena, SkAgentBit, model->scenario->agent_count),
                                   .undone = SK_NEW(arena, SkMaskRow, blocks),
                                   .stepped_back = SK_NEW(arena, uint8_t, blocks),
                                   .keys = SK_NEW(arena, uint64_t, blocks * SK_BLOCK),
                                   .hashes = SK_NEW(arena, int32_t, 2 * blocks * SK_BLOCK),
                                   .sort_buffer = SK_NEW(arena, SkBlock, blocks)};
    for (int slot = 0; slot < SK_SLOTS_PER_WORD; slot++) {
        scratch.packed.slot[slot] = slot;
    }
    return sk_arena_copy(arena, &scratch, 1, sizeof scratch);
}

void sk_perception_scratch_destroy(SkPerceptionScratch *scratch) {
    sk_crowd_scratch_destroy(&scratch->crowd);
}
