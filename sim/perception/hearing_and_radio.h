// Hearing and radio: the shots that a block's agents hear, and the sightings that allies share. For
// perception.simd.c.
#pragma once

#include "sim/perception/slot_sets.h"

// One pass of perception: one squad, and either its enemies or its allies.
typedef struct {
    SkWorld *world;
    SkRelation relation;
    const SkSquadLayout *own;
    const SkSlotSet *targets;
    bool time_has_passed;
} SkPerceptionPass;

// Records which senders' radios reach each of a block's agents. Returns, in a small game, the
// senders that don't reach them all.
SK_INLINE uint32_t sk_find_radio_links(const SkPerceptionPass *pass, bool large, int index,
                                       SkSlotSet senders) {
    const SkWorld *world = pass->world;
    const SkBlock *block = &world->blocks[index];
    SkPerceptionScratch *scratch = world->scratch;
    SkSetWord *word = sk_open_set(world, large, &scratch->radio, index);
    const SkCandidates near =
        sk_find_candidates(scratch, large, index, senders, pass->own->longest_comm);
    SkInts missed = {0};
    for (int at = 0; at < near.count; at++) {
        const SkSlotMask slots = sk_candidates_at(near, large, at);
        const SkSlotGroup *slot_group = &scratch->slot_groups[slots.word];
        SkInts reached = {0};
        for (uint32_t bits = slots.bits; bits; bits &= bits - 1) {
            const size_t bit = sk_lowest_bit(bits);
            reached |= sk_at_most(sk_offsets_to(block, slot_group, bit).distance2,
                                  sk_splat(slot_group->comm2[bit])) &
                       SK_ONE_BIT[bit];
        }
        word = sk_put_word(large, word, slots.word, reached & sk_load_ints(block->alive));
        missed = ~reached & (int32_t)slots.bits & sk_load_ints(block->alive);
    }
    sk_close_set(large, &scratch->radio, index, word);
    return large ? 0 : sk_union(missed);
}

// The set that a block is building: in `scratch->gathered`, or in a small game in one register.
typedef struct {
    SkPerceptionScratch *scratch;
    SkInts only;
} SkSetBuilder;

SK_INLINE void sk_use_word(SkPerceptionScratch *scratch, int word) {
    scratch->used_words[(unsigned)word / 64] |= UINT64_C(1) << (unsigned)word % 64;
}

SK_INLINE void sk_gather_word(SkSetBuilder *builder, bool large, int word, SkInts bits) {
    if (large) {
        int32_t *row = builder->scratch->gathered[word];
        sk_store_ints(row, sk_load_ints(row) | bits);
        sk_use_word(builder->scratch, word);
    } else {
        builder->only |= bits;
    }
}

// `reached` has a bit for each lane of the senders' block, from the lowest on.
SK_INLINE void sk_listen_to_block(bool large, SkSetWordRange reported, SkInts reached,
                                  SkSetBuilder *builder) {
    SkInts hears[SK_BLOCK];
#pragma GCC unroll 8
    for (int lane = 0; lane < SK_BLOCK; lane++) {
        hears[lane] = sk_bit_in_lanes(reached, lane);
    }
    for (const SkSetWord *word = reported.first; word < reported.end; word++) {
        SkInts bits = {0};
#pragma GCC unroll 8
        for (int lane = 0; lane < SK_BLOCK; lane++) {
            bits |= hears[lane] & word->bits[lane];
        }
        sk_gather_word(builder, large, sk_word_number(large, word), bits);
    }
}

// Allies report themselves, and the agents that they see.
SK_INLINE void sk_listen_to_allies(const SkPerceptionPass *pass, bool large, int index,
                                   SkSetBuilder *builder) {
    const SkPerceptionScratch *scratch = pass->world->scratch;
    const SkSparseSets *seen = &scratch->seen[pass->relation];
    const SkSetWordRange own = sk_words_of(large, seen, index),
                         radio = sk_words_of(large, &scratch->radio, index);
    for (const SkSetWord *word = own.first; word < own.end; word++) {
        sk_gather_word(builder, large, sk_word_number(large, word), sk_load_ints(word->bits));
    }
    for (const SkSetWord *word = radio.first; pass->own->longest_comm > 0 && word < radio.end;
         word++) {
        const SkInts reached = sk_load_ints(word->bits);
        const int number = sk_word_number(large, word);
        if (pass->relation == SK_ALLIES) {
            sk_gather_word(builder, large, number, reached);
        }
        uint32_t senders = scratch->reporters[pass->relation][number];
        senders &= large ? sk_union(reached) : UINT32_MAX;
        while (senders) {
            const int first = __builtin_ctz(senders) & -SK_BLOCK;
            const int block = number * SK_BLOCKS_PER_WORD + first / SK_BLOCK;
            sk_listen_to_block(large, sk_words_of(large, seen, block), reached >> first, builder);
            senders &= ~(UINT32_C(0xff) << first);
        }
    }
}

SK_INLINE void sk_hear_shots(const SkPerceptionPass *pass, bool large, int index,
                             SkSetBuilder *builder) {
    const SkPerceptionScratch *scratch = pass->world->scratch;
    const SkBlock *block = &pass->world->blocks[index];
    const SkCandidates near =
        sk_find_candidates(scratch, large, index, *pass->targets, pass->own->longest_hearing);
    for (int at = 0; at < near.count; at++) {
        const SkSlotMask slots = sk_candidates_at(near, large, at);
        const SkSlotGroup *slot_group = &scratch->slot_groups[slots.word];
        for (uint32_t bits = slots.bits & slot_group->fired; bits; bits &= bits - 1) {
            const size_t bit = sk_lowest_bit(bits);
            sk_gather_word(builder, large, slots.word,
                           sk_at_most(sk_offsets_to(block, slot_group, bit).distance2,
                                      sk_load(block->derived.hearing2)) &
                               SK_ONE_BIT[bit]);
        }
    }
}
