// Allocates the working memory for perception in a large game.
#include "sim/perception/crowd/crowd_scratch.h"

#include <stdlib.h>
#include <string.h>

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

static void lay_out_groups(SkCrowdScratch *crowd, const SkSquadLayout *squad) {
    for (int index = squad->first_block; index < squad->end_block; index++) {
        const int number = squad->first_group + (index - squad->first_block) / SK_BLOCKS_PER_WORD;
        SkSlotGroup *group = &crowd->groups[number];
        group->first_block = group->block_count++ ? group->first_block : index;
        group->number = crowd->group_of_block[index] = number;
    }
}

SkCrowdScratch sk_crowd_scratch_create(const SkModel *model, SkArena *arena) {
    const int groups = model->group_count, pair_count = groups * SK_SLOTS_PER_WORD;
    const int outer = groups / (SK_BLOCK * SK_BLOCK) + 1;
    SkCrowdScratch crowd = {.groups = SK_NEW(arena, SkSlotGroup, groups),
                            .group_of_block = SK_NEW(arena, int32_t, model->block_count),
                            .group_boxes = SK_NEW(arena, SkBoxRows, outer * SK_BLOCK),
                            .outer_boxes = SK_NEW(arena, SkBoxRows, outer),
                            .near = SK_NEW(arena, uint32_t, groups + SK_SLOTS_PER_WORD),
                            .links = SK_NEW(arena, SkRadioLink, groups),
                            .perceived = SK_NEW(arena, uint32_t, pair_count),
                            .perceived_by_all = SK_NEW(arena, uint32_t, groups),
                            .found = SK_NEW(arena, uint32_t, pair_count),
                            .lost = SK_NEW(arena, uint32_t, pair_count),
                            .used_groups = SK_NEW(arena, uint64_t, groups / 64 + 1),
                            .pairs = SK_NEW(arena, uint32_t, pair_count),
                            .losing_pairs = SK_NEW(arena, uint32_t, pair_count)};
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        crowd.seen[relation].starts = SK_NEW(arena, int32_t, groups + 1);
        crowd.next_known[relation] = sk_sets_create(model, arena);
    }
    for (SkSquad squad = 0; squad < SK_TEAM_COUNT; squad++) {
        lay_out_groups(&crowd, &model->squads[squad]);
    }
    return crowd;
}

void sk_crowd_scratch_destroy(SkCrowdScratch *crowd) {
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        free(crowd->seen[relation].reports);
        free(crowd->next_known[relation].words);
    }
}

// Not sk_reserve(), which would lose the alignment.
void sk_reserve_reports(SkReports *list, size_t needed) {
    if (needed > list->capacity) {
        SkReport *reports =
            sk_allocated(aligned_alloc(_Alignof(SkReport), 2 * needed * sizeof *reports));
        if (list->reports) {
            memcpy(reports, list->reports, list->capacity * sizeof *reports);
        }
        free(list->reports);
        list->reports = reports;
        list->capacity = 2 * needed;
    }
}
