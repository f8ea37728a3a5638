#include "sim/perception/perception_scratch.h"

#include <stdlib.h>

SkSets sk_sets_create(const SkModel *model, SkArena *arena) {
    SkSets sets = {.starts = SK_NEW(arena, int32_t, model->block_count + 1)};
    sets.words = sk_reserve(NULL, &sets.capacity, 8 * (size_t)model->block_count, sizeof(SkWord));
    // A small game keeps to this layout: one word for each block.
    for (int index = 0; index < model->block_count; index++) {
        sets.words[index] = (SkWord){0};
        sets.starts[index + 1] = index + 1;
    }
    return sets;
}

SkSurvey *sk_survey_create(const SkModel *model, SkArena *arena) {
    const int blocks = model->block_count, words = model->everyone.end_word + 1;
    const int outer = words / (SK_BLOCK * SK_BLOCK) + 1;
    const SkSurvey survey = {
        .is_large = blocks > SK_FEW_BLOCKS,
        .troops = SK_NEW(arena, SkTroop, words),
        .boxes = SK_NEW(arena, SkBox, blocks),
        .troop_boxes = SK_NEW(arena, SkBoxRows, outer * SK_BLOCK),
        .outer_boxes = SK_NEW(arena, SkBoxRows, outer),
        .near = SK_NEW(arena, SkSome, words),
        .seen = {sk_sets_create(model, arena), sk_sets_create(model, arena)},
        .spare = {sk_sets_create(model, arena), sk_sets_create(model, arena)},
        .radio = sk_sets_create(model, arena),
        .witnesses = {SK_NEW(arena, uint32_t, words), SK_NEW(arena, uint32_t, words)},
        .gathered = SK_NEW(arena, SkIntRow, words),
        .used_words = SK_NEW(arena, uint64_t, words / 64 + 1),
        .undone = SK_NEW(arena, SkMaskRow, blocks),
        .stepped_back = SK_NEW(arena, uint8_t, blocks),
        .keys = SK_NEW(arena, uint64_t, blocks * SK_BLOCK),
        .hashes = SK_NEW(arena, int32_t, 2 * blocks * SK_BLOCK),
        .regrouped = SK_NEW(arena, SkBlock, blocks)};
    for (int slot = 0; slot < blocks * SK_BLOCK; slot++) {
        survey.troops[slot / SK_SLOTS_PER_WORD].slot[slot % SK_SLOTS_PER_WORD] = slot;
    }
    return sk_arena_copy(arena, &survey, 1, sizeof survey);
}

void sk_survey_destroy(SkSurvey *survey) {
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        free(survey->seen[relation].words);
        free(survey->spare[relation].words);
    }
    free(survey->radio.words);
}
