// Allocates perception's working memory.
#include "sim/perception/perception_scratch.h"

#include <stdlib.h>

SkSparseSets sk_sets_create(const SkModel *model, SkArena *arena) {
    SkSparseSets sets = {.starts = SK_NEW(arena, int32_t, model->block_count + 1)};
    sets.words =
        sk_reserve(NULL, &sets.capacity, 8 * (size_t)model->block_count, sizeof(SkSetWord));
    // A small game keeps to this layout: one word for each block.
    for (int index = 0; index < model->block_count; index++) {
        sets.words[index] = (SkSetWord){0};
        sets.starts[index + 1] = index + 1;
    }
    return sets;
}

SkPerceptionScratch *sk_perception_scratch_create(const SkModel *model, SkArena *arena) {
    const int blocks = model->block_count, words = model->everyone.end_word + 1;
    const int outer = words / (SK_BLOCK * SK_BLOCK) + 1;
    const SkPerceptionScratch scratch = {
        .is_large = blocks > SK_FEW_BLOCKS,
        .slot_groups = SK_NEW(arena, SkSlotGroup, words),
        .boxes = SK_NEW(arena, SkBox, blocks),
        .slot_group_boxes = SK_NEW(arena, SkBoxRows, outer * SK_BLOCK),
        .outer_boxes = SK_NEW(arena, SkBoxRows, outer),
        .near = SK_NEW(arena, SkSlotMask, words),
        .found = SK_NEW(arena, SkSlotMask, words * SK_BLOCK),
        .lost = SK_NEW(arena, SkSlotMask, words * SK_BLOCK),
        .seen = {sk_sets_create(model, arena), sk_sets_create(model, arena)},
        .spare = {sk_sets_create(model, arena), sk_sets_create(model, arena)},
        .radio = sk_sets_create(model, arena),
        .reporters = {SK_NEW(arena, uint32_t, words), SK_NEW(arena, uint32_t, words)},
        .gathered = SK_NEW(arena, SkIntRow, words),
        .known_before = SK_NEW(arena, SkIntRow, words),
        .used_words = SK_NEW(arena, uint64_t, words / 64 + 1),
        .just_died = SK_NEW(arena, bool, blocks *SK_BLOCK),
        .undone = SK_NEW(arena, SkMaskRow, blocks),
        .stepped_back = SK_NEW(arena, uint8_t, blocks),
        .keys = SK_NEW(arena, uint64_t, blocks * SK_BLOCK),
        .hashes = SK_NEW(arena, int32_t, 2 * blocks * SK_BLOCK),
        .sort_buffer = SK_NEW(arena, SkBlock, blocks)};
    for (int slot = 0; slot < blocks * SK_BLOCK; slot++) {
        scratch.slot_groups[slot / SK_SLOTS_PER_WORD].slot[slot % SK_SLOTS_PER_WORD] = slot;
    }
    return sk_arena_copy(arena, &scratch, 1, sizeof scratch);
}

void sk_perception_scratch_destroy(SkPerceptionScratch *scratch) {
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        free(scratch->seen[relation].words);
        free(scratch->spare[relation].words);
    }
    free(scratch->radio.words);
}
