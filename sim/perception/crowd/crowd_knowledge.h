// Turns what one slot group perceives into its agents' knowledge: the sets that senses read, the
// count and the nearest, and memories of those who were lost.
#pragma once

#include "sim/base/prefetch.h"
#include "sim/perception/agent_memory.h"
#include "sim/perception/crowd/hearing_and_radio.h"

enum {
    SK_FEW_GROUPS = 2 // up to here, searching them all for the nearest beats bounding the search
};

// One group's knowledge of its enemies, or of its allies, while it is brought up to date.
typedef struct {
    SkWorld *world;
    SkCrowdScratch *crowd;
    const SkSlotGroup *group;
    SkRelation relation;
    bool time_has_passed;
    const uint32_t *groups_end; // of `crowd->near`: those that it knows of, or did
    uint32_t *pairs_end;        // of `crowd->pairs`: those that may hold the nearest
    uint32_t *losing_pairs_end;
    uint32_t finders; // the lanes that have found anyone
    uint32_t counts[SK_SLOTS_PER_WORD];
    float nearest2[SK_SLOTS_PER_WORD];   // at first, no less than the nearest's squared distance
    uint32_t nearest[SK_SLOTS_PER_WORD]; // its group's number times 32, plus its lane
} SkKnowledgeUpdate;

// A crowd's memories don't fit the processor's cache, and lie in an order that it can't predict.
SK_INLINE void sk_prefetch_memories(const SkWorld *world, const SkSlotGroup *group,
                                    SkRelation relation) {
    for (int part = 0; part < group->block_count; part++) {
        const SkBlock *block = &world->blocks[group->first_block + part];
        uint32_t lanes = sk_nonzero(sk_load_ints(block->knows[relation].remembered) &
                                    sk_load_ints(block->alive));
        for (; lanes; lanes &= lanes - 1) {
            sk_prefetch(sk_memory(world, block->derived.agent[__builtin_ctz(lanes)], relation),
                        offsetof(SkMemory, looks));
        }
    }
}

// Puts the last tick's sets into `crowd->found`.
SK_INLINE void sk_load_last_known(const SkKnowledgeUpdate *update) {
    const SkCrowdScratch *crowd = update->crowd;
    const SkSparseSets *known = &update->world->known[update->relation];
    for (int part = 0; part < update->group->block_count; part++) {
        const int32_t *starts = known->starts + update->group->first_block + part;
        const SkSetWord *end = known->words + starts[1];
        for (const SkSetWord *word = known->words + starts[0]; word < end; word++) {
            const size_t other =
                (size_t)crowd->group_of_block[(unsigned)word->first_slot / SK_BLOCK];
            memcpy(crowd->found + other * SK_SLOTS_PER_WORD + (size_t)part * SK_BLOCK, word->bits,
                   sizeof word->bits);
            sk_use_group(crowd, (uint32_t)other);
        }
    }
}

SK_INLINE void sk_list_used_groups(SkKnowledgeUpdate *update) {
    const SkCrowdScratch *crowd = update->crowd;
    uint32_t *end = crowd->near;
    for (uint32_t first = 0; first < (uint32_t)update->world->model->group_count; first += 64) {
        const uint64_t used = crowd->used_groups[first / 64];
        if (used) {
            end = sk_list_bits(sk_list_bits(end, first, (uint32_t)used), first + 32,
                               (uint32_t)(used >> 32));
            crowd->used_groups[first / 64] = 0;
        }
    }
    update->groups_end = end;
}

// The nearest is no farther than the last tick's, if that is still perceived.
SK_INLINE void sk_bound_nearest(SkKnowledgeUpdate *update) {
    const SkWorld *world = update->world;
    const SkCrowdScratch *crowd = update->crowd;
    const SkSlotGroup *group = update->group;
    for (uint32_t lanes = group->alive; lanes; lanes &= lanes - 1) {
        const size_t lane = sk_lowest_bit(lanes);
        const SkBody body = sk_slot_body(world->blocks, (int)(sk_first_slot(group) + lane));
        uint32_t agent = (uint32_t)SK_FIELD(body, knows[update->relation].nearest.id);
        agent = agent < (uint32_t)world->model->scenario->agent_count ? agent : 0;
        const SkAgentBit last = world->scratch->agent_bits[agent];
        const size_t other = last.row / SK_SLOTS_PER_WORD,
                     bit = sk_lowest_bit(last.mask | 1u << 31);
        const bool perceived =
            (crowd->perceived[last.row + lane] | crowd->perceived_by_all[other]) & last.mask;
        const float x = crowd->groups[other].x[bit] - group->x[lane],
                    y = crowd->groups[other].y[bit] - group->y[lane];
        const float bounds[] = {INFINITY, x * x + y * y};
        update->nearest2[lane] = bounds[perceived & (agent != (uint32_t)group->agent[lane])];
    }
}

// Compares what is perceived of one group with the last tick's, and counts it.
SK_INLINE void sk_compare_with_last(SkKnowledgeUpdate *restrict update, const SkSlotGroup *other) {
    const SkCrowdScratch *crowd = update->crowd;
    const SkSlotGroup *group = update->group;
    const uint32_t first_pair = (uint32_t)other->number * SK_SLOTS_PER_WORD;
    uint32_t *perceived = crowd->perceived + first_pair, *found = crowd->found + first_pair,
             *lost = crowd->lost + first_pair;
    const uint32_t by_all = crowd->perceived_by_all[other->number];
    uint32_t losers = 0, near = 0;
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        const SkWideWords possible = sk_wide_choose_words(
            sk_wide_mask(group->alive >> first),
            other->alive & ~(sk_own_bits(first) & -(uint32_t)(other == group)), (SkWideWords){0});
        const SkWideWords now = (sk_load_wide_words(perceived + first) | by_all) & possible;
        const SkWideWords before =
            update->time_has_passed ? sk_load_wide_words(found + first) : now;
        sk_store_wide_words(perceived + first, now);
        sk_store_wide_words(found + first, now & ~before);
        sk_store_wide_words(lost + first, before & ~now & possible);
        sk_store_wide_words(update->counts + first,
                            sk_load_wide_words(update->counts + first) + sk_wide_popcounts(now));
        update->finders |= sk_wide_nonzero(now & ~before) << first;
        losers |= sk_wide_nonzero(before & ~now & possible) << first;
        near |= (sk_wide_nonzero(now) &
                 sk_wide_bits(sk_wide_at_most(sk_distances2_to_box(group, first, other->box),
                                              sk_load_wide(update->nearest2 + first))))
                << first;
    }
    update->losing_pairs_end = sk_list_bits(update->losing_pairs_end, first_pair, losers);
    update->pairs_end = sk_list_bits(update->pairs_end, first_pair, near);
}

// Of equally near ones, the first is the nearest. Distances order as their bits do, so one integer
// minimum finds it.
SK_INLINE void sk_find_nearest(SkKnowledgeUpdate *update) {
    const SkCrowdScratch *crowd = update->crowd;
    const float none = INFINITY;
    uint32_t bits;
    memcpy(&bits, &none, sizeof bits);
    uint64_t keys[SK_SLOTS_PER_WORD];
    SK_EACH(lane, SK_SLOTS_PER_WORD) {
        keys[lane] = (uint64_t)bits << 32;
    }
    for (const uint32_t *pair = crowd->pairs; pair < update->pairs_end; pair++) {
        const uint32_t lane = *pair % SK_SLOTS_PER_WORD, known = crowd->perceived[*pair];
        SkWideFloats distances2[SK_SLOTS_PER_WORD / SK_WIDE_LANES], least = sk_splat_wide(none);
        SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
            const SkWideFloats all = sk_distances2_to_slot(
                &crowd->groups[*pair / SK_SLOTS_PER_WORD], first, update->group, lane);
            distances2[first / SK_WIDE_LANES] = all;
            least = sk_wide_choose(sk_wide_mask(known >> first), sk_wide_mins(least, all), least);
        }
        const float least2 = sk_wide_least(least);
        uint32_t slots = 0;
        SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
            slots |= sk_wide_bits(
                         sk_wide_at_most(distances2[first / SK_WIDE_LANES], sk_splat_wide(least2)))
                     << first;
        }
        memcpy(&bits, &least2, sizeof bits);
        const uint64_t key = (uint64_t)bits << 32 | (*pair - lane + sk_lowest_bit(slots & known));
        keys[lane] = key < keys[lane] ? key : keys[lane];
    }
    SK_EACH(lane, SK_SLOTS_PER_WORD) {
        const uint32_t high = (uint32_t)(keys[lane] >> 32);
        memcpy(&update->nearest2[lane], &high, sizeof high);
        update->nearest[lane] = (uint32_t)keys[lane];
    }
}

// Writes the count and the nearest of those that one block perceives.
SK_INLINE void sk_write_summary(const SkKnowledgeUpdate *update, int part) {
    SkKnownSummaryRows *rows =
        &update->world->blocks[update->group->first_block + part].knows[update->relation];
    const ptrdiff_t first = (ptrdiff_t)part * SK_BLOCK;
    const SkInts counts = sk_load_ints((const int32_t *)update->counts + first);
    sk_store(rows->count, __builtin_convertvector(counts, SkFloats));
    rows->nearest = (SkThingRows){0};
    sk_store_ints(rows->nearest.id, sk_splat_int(SK_NOTHING));
    for (uint32_t lanes = sk_nonzero(counts); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        const uint32_t nearest = update->nearest[first + lane], bit = nearest % SK_SLOTS_PER_WORD;
        const SkSlotGroup *other = &update->crowd->groups[nearest / SK_SLOTS_PER_WORD];
        rows->nearest.x[lane] = other->x[bit];
        rows->nearest.y[lane] = other->y[bit];
        rows->nearest.id[lane] = other->agent[bit];
        rows->nearest.detail[lane] = (int32_t)(sk_first_slot(other) + bit);
    }
}

// Writes one block's set, without its empty words.
SK_INLINE void sk_write_set(const SkKnowledgeUpdate *update, int part) {
    const SkCrowdScratch *crowd = update->crowd;
    SkSparseSets *sets = &update->crowd->next_known[update->relation];
    int32_t *starts = sets->starts + update->group->first_block + part;
    const size_t needed = (size_t)(starts[0] + (update->groups_end - crowd->near));
    if (needed > sets->capacity) {
        sets->words = sk_reserve(sets->words, &sets->capacity, needed, sizeof(SkSetWord));
    }
    SkSetWord *word = sets->words + starts[0];
    const int32_t *rows = (const int32_t *)crowd->perceived + (ptrdiff_t)part * SK_BLOCK;
    for (const uint32_t *other = crowd->near; other < update->groups_end; other++) {
        const SkInts bits = sk_load_ints(rows + (size_t)*other * SK_SLOTS_PER_WORD);
        word->first_slot = (int32_t)sk_first_slot(&crowd->groups[*other]);
        sk_store_ints(word->bits, bits);
        word += sk_any(bits);
    }
    starts[1] = (int32_t)(word - sets->words);
}

SK_INLINE void sk_remember_losses(const SkKnowledgeUpdate *update) {
    const SkCrowdScratch *crowd = update->crowd;
    SkLosses losses[SK_SLOTS_PER_WORD];
    for (int lane = 0; lane < SK_SLOTS_PER_WORD; lane++) {
        losses[lane].count = 0;
    }
    uint32_t losers = 0;
    for (const uint32_t *pair = crowd->losing_pairs; pair < update->losing_pairs_end; pair++) {
        const uint32_t lane = *pair % SK_SLOTS_PER_WORD;
        losers |= 1u << lane;
        sk_add_losses(&losses[lane], sk_first_slot(&crowd->groups[*pair / SK_SLOTS_PER_WORD]),
                      crowd->lost[*pair]);
    }
    sk_remember_lost(update->world, sk_first_slot(update->group), update->relation, losers, losses);
}

SK_INLINE void sk_clear_matrices(const SkKnowledgeUpdate *update) {
    const SkCrowdScratch *crowd = update->crowd;
    for (const uint32_t *other = crowd->near; other < update->groups_end; other++) {
        const size_t first_pair = (size_t)*other * SK_SLOTS_PER_WORD;
        SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
            sk_store_wide_words(crowd->perceived + first_pair + first, (SkWideWords){0});
            sk_store_wide_words(crowd->found + first_pair + first, (SkWideWords){0});
        }
        crowd->perceived_by_all[*other] = 0;
    }
}

// Takes what the group perceives from the scratch, and leaves that clear.
static void sk_update_knowledge(SkWorld *world, const SkSlotGroup *group, SkRelation relation,
                                bool time_has_passed) {
    SkCrowdScratch *crowd = &world->scratch->crowd;
    SkKnowledgeUpdate update = {world,
                                crowd,
                                group,
                                relation,
                                time_has_passed,
                                .pairs_end = crowd->pairs,
                                .losing_pairs_end = crowd->losing_pairs};
    if (time_has_passed) {
        sk_load_last_known(&update);
    }
    sk_list_used_groups(&update);
    SK_EACH(lane, SK_SLOTS_PER_WORD) {
        update.nearest2[lane] = INFINITY;
    }
    if (update.groups_end - crowd->near > SK_FEW_GROUPS) {
        sk_bound_nearest(&update);
    }
    for (const uint32_t *other = crowd->near; other < update.groups_end; other++) {
        sk_compare_with_last(&update, &crowd->groups[*other]);
    }
    sk_find_nearest(&update);
    for (int part = 0; part < group->block_count; part++) {
        sk_write_set(&update, part);
        if (world->lanes[group->first_block + part].alive) {
            sk_write_summary(&update, part);
            sk_forget(world, group->first_block + part, relation,
                      crowd->found + (ptrdiff_t)part * SK_BLOCK, update.finders >> part * SK_BLOCK);
        }
    }
    if (update.losing_pairs_end > crowd->losing_pairs) {
        sk_remember_losses(&update);
    }
    for (int part = 0; part < group->block_count; part++) {
        sk_add_memories(world, group->first_block + part, relation,
                        update.nearest2 + (ptrdiff_t)part * SK_BLOCK);
    }
    sk_clear_matrices(&update);
}
