// Perception with SIMD: sight, hearing, radio and memory. Every loop takes a block of observers at
// once, and one other agent at a time.
#include "sim/base/math/ticks.h"
#include "sim/perception/agent_memory.h"
#include "sim/perception/contact_search.h"
#include "sim/perception/hearing_and_radio.h"
#include "sim/perception/vision.h"
#include "sim/world/combat.h"
#include "sim/world/phases.h"

// The slots to look at again. In a small game, a block that hasn't moved or turned needs only those
// that have moved.
SK_INLINE uint32_t changed_for(const SkPerceptionPass *pass, int index) {
    const SkWorld *world = pass->world;
    if (!pass->time_has_passed || world->progress->perception_dirty ||
        world->lanes[index].moved | world->lanes[index].turned) {
        return UINT32_MAX;
    }
    return world->scratch->slot_groups[0].moved;
}

// Records what a block's agents see, and so can report. In a small game, only the slots in `asked`
// are tested, and those in `kept` stay as they were. Returns the lanes that see anyone.
SK_INLINE uint32_t look(const SkPerceptionPass *pass, bool large, int index, uint32_t asked,
                        uint32_t kept) {
    SkWorld *world = pass->world;
    const SkBlock *block = &world->blocks[index];
    SkSparseSets *seen = &world->scratch->seen[pass->relation];
    SkSetWord *word = sk_open_set(world, large, seen, index);
    const SkCandidates near = sk_find_candidates(world->scratch, large, index, *pass->targets,
                                                 sk_greatest(block, block->stats.view_distance));
    const SkObservers observers = sk_observers(world, index);
    SkInts any = {0};
    for (int at = 0; at < near.count; at++) {
        SkSlotMask slots = sk_candidates_at(near, large, at);
        slots.bits &= large ? UINT32_MAX : asked;
        SkInts bits = sk_see(world, &observers, slots, pass->own->longest_view > SK_WINDOW_RANGE);
        if (!large) {
            bits |= sk_load_ints(word->bits) & (int32_t)kept;
        }
        word = sk_put_word(large, word, slots.word, bits);
        any |= bits;
    }
    sk_close_set(large, seen, index, word);
    return sk_nonzero(any);
}

// Call this after the agents that were found again have freed their memory entries.
SK_INLINE void remember_lost(const SkPerceptionPass *pass, int index, int first_slot, SkInts bits,
                             SkInts before) {
    SkBlock *block = &pass->world->blocks[index];
    const SkInts lost = before & ~bits & sk_load_ints(block->alive);
    if (pass->time_has_passed && sk_any(lost)) {
        sk_note_lost(pass->world, block, pass->relation, first_slot, lost);
    }
}

// Compares one word of a block's new set with the last tick's, and updates memory and the summary.
// Returns the word without dead observers and self.
SK_INLINE SkInts update_known_word(const SkPerceptionPass *pass, bool large, int index, int number,
                                   SkInts bits, SkInts before, SkKnownSummary *summary) {
    SkWorld *world = pass->world;
    SkBlock *block = &world->blocks[index];
    const SkSlotGroup *slot_group = &world->scratch->slot_groups[number];
    bits &= sk_load_ints(block->alive);
    if (pass->relation == SK_ALLIES && number == sk_word_of(large, index)) {
        bits &= ~sk_own_bits(index);
    }
    if (pass->time_has_passed && sk_any(bits & ~before)) {
        sk_note_found(world, block, pass->relation, number * SK_SLOTS_PER_WORD, bits & ~before);
    }
    for (uint32_t known = sk_union(bits); known; known &= known - 1) {
        const size_t bit = sk_lowest_bit(known);
        sk_add_to_summary(summary, sk_has_bit(bits, bit),
                          sk_offsets_to(block, slot_group, bit).distance2, slot_group, bit);
    }
    return bits;
}

SK_INLINE void update_known_words(const SkPerceptionPass *pass, int index,
                                  SkKnownSummary *summary) {
    SkPerceptionScratch *scratch = pass->world->scratch;
    SkSparseSets *next = &scratch->spare[pass->relation];
    SkSetWord *word = sk_open_set(pass->world, true, next, index);
    SkSetWordRange last = sk_words_of(true, &pass->world->known[pass->relation], index);
    last.end = pass->time_has_passed ? last.end : last.first;
    const SkSetWord *before = last.first, *now = word;
    for (int group = pass->targets->first_word / 64; group * 64 < pass->targets->end_word;
         group++) {
        for (uint64_t *used = &scratch->used_words[group]; *used; *used &= *used - 1) {
            const int number = group * 64 + __builtin_ctzll(*used);
            word = sk_put_word(
                true, word, number,
                update_known_word(
                    pass, true, index, number, sk_load_ints(scratch->gathered[number]),
                    sk_bits_for(&before, last.end, number * SK_SLOTS_PER_WORD), summary));
            sk_store_ints(scratch->gathered[number], (SkInts){0});
        }
    }
    for (before = last.first; before < last.end; before++) {
        remember_lost(pass, index, before->first_slot, sk_bits_for(&now, word, before->first_slot),
                      sk_load_ints(before->bits));
    }
    sk_close_set(true, next, index, word);
}

SK_INLINE void update_knowledge(const SkPerceptionPass *pass, bool large, int index,
                                bool anyone_reports) {
    SkWorld *world = pass->world;
    SkSetBuilder builder = {world->scratch, {0}};
    if (anyone_reports) {
        sk_listen_to_allies(pass, large, index, &builder);
    }
    if (pass->own->longest_hearing > 0 && world->scratch->anyone_fired) {
        sk_hear_shots(pass, large, index, &builder);
    }
    sk_forget(world, index, pass->relation);
    SkKnownSummary summary = sk_empty_summary();
    if (large) {
        update_known_words(pass, index, &summary);
    } else {
        SkSetWord *word = &world->known[pass->relation].words[index];
        const SkInts before = sk_load_ints(word->bits);
        const SkInts bits =
            update_known_word(pass, false, index, 0, builder.only, before, &summary);
        sk_put_word(false, word, 0, bits);
        remember_lost(pass, index, 0, bits, before);
    }
    sk_finish_summary(world, index, pass->relation, &summary);
}

// Returns whether any of the squad sees anyone.
SK_INLINE bool look_all(const SkPerceptionPass *pass, bool large, uint32_t asked) {
    SkWorld *world = pass->world;
    SkSparseSets *seen = &world->scratch->seen[pass->relation];
    uint32_t *reporters = world->scratch->reporters[pass->relation], any = 0, in_word = 0;
    if (large) {
        seen->starts[pass->own->first_block] = 0;
    }
    for (int index = pass->own->first_block; index < pass->own->end_block; index++) {
        in_word = sk_first_bit(index) ? in_word : 0;
        if (world->lanes[index].alive) {
            const uint32_t changed =
                !large && pass->relation == SK_ENEMIES ? changed_for(pass, index) : UINT32_MAX;
            in_word |= look(pass, large, index, asked & changed, ~changed) << sk_first_bit(index);
        } else {
            sk_leave_set_empty(large, seen, index);
        }
        any |= reporters[sk_word_of(large, index)] = in_word;
    }
    return any;
}

// Returns, in a small game, the senders that don't reach everyone.
SK_INLINE uint32_t find_all_radio_links(const SkPerceptionPass *pass, bool large,
                                        SkSlotSet senders) {
    SkSparseSets *radio = &pass->world->scratch->radio;
    uint32_t out_of_radio_range = 0;
    if (large) {
        radio->starts[pass->own->first_block] = 0;
    }
    for (int index = pass->own->first_block; index < pass->own->end_block; index++) {
        if (pass->world->lanes[index].alive) {
            out_of_radio_range |= sk_find_radio_links(pass, large, index, senders);
        } else {
            sk_leave_set_empty(large, radio, index);
        }
    }
    return out_of_radio_range;
}

SK_INLINE void update_all_knowledge(const SkPerceptionPass *pass, bool large, bool wanted,
                                    bool anyone_reports) {
    for (int index = pass->own->first_block; index < pass->own->end_block; index++) {
        if (wanted && pass->world->lanes[index].alive) {
            update_knowledge(pass, large, index, anyone_reports);
        } else {
            sk_leave_set_empty(large, &pass->world->scratch->spare[pass->relation], index);
        }
    }
}

SK_INLINE void sense_squad(SkWorld *world, bool large, SkSquad squad, bool time_has_passed) {
    const SkModel *model = world->model;
    const SkSquadLayout *own = &model->squads[squad];
    const SkPerceptionPass enemies = {world, SK_ENEMIES, own, &model->enemies[squad],
                                      time_has_passed};
    const SkPerceptionPass allies = {world, SK_ALLIES, own, &model->allies[squad], time_has_passed};
    const bool tracks_allies = world->def.tracks_allies[squad];
    const bool sees_enemies = look_all(&enemies, large, UINT32_MAX);
    uint32_t out_of_radio_range = UINT32_MAX;
    if ((tracks_allies || sees_enemies) && own->longest_comm > 0) {
        SkSlotSet senders = *allies.targets;
        senders.members = tracks_allies ? senders.members : world->scratch->reporters[SK_ENEMIES];
        out_of_radio_range = find_all_radio_links(&allies, large, senders);
    }
    // Sight adds nothing about an ally whose radio reaches all the others.
    if (tracks_allies) {
        look_all(&allies, large, out_of_radio_range);
    }
    update_all_knowledge(&enemies, large, true, sees_enemies);
    if (large || tracks_allies) {
        update_all_knowledge(&allies, large, tracks_allies, true);
    }
}

// Updates each agent's own senses. Returns whether anyone moved, turned or remembers anything.
SK_INLINE bool sense_selves(SkWorld *world) {
    const int32_t tick = world->progress->tick;
    SkInts remembered = {0};
    uint32_t active = 0;
    for (int index = 0; index < world->model->block_count; index++) {
        SkBlock *block = &world->blocks[index];
        if (world->lanes[index].alive) {
            const SkInts lately = sk_ints_below(sk_splat_int(tick - SK_RECENT_TICKS - 1),
                                                sk_load_ints(block->shot_at));
            sk_store(block->time, sk_splat(sk_seconds(tick)));
            sk_store(block->under_fire, sk_choose(lately, sk_splat(1), sk_splat(0)));
            active |= world->lanes[index].moved | world->lanes[index].turned;
            remembered |=
                sk_load_ints(block->alive) & (sk_load_ints(block->knows[SK_ENEMIES].remembered) |
                                              sk_load_ints(block->knows[SK_ALLIES].remembered));
        }
    }
    return active || sk_any(remembered);
}

SK_INLINE void sense_others(SkWorld *world, bool large, bool time_has_passed) {
    sk_update_slot_groups(world, large);
    sk_find_contacts(world, large);
    for (SkSquad squad = 0; squad < world->model->team_count; squad++) {
        sense_squad(world, large, squad, time_has_passed);
    }
    for (SkRelation relation = 0; large && relation < SK_RELATION_COUNT; relation++) {
        const SkSparseSets last = world->known[relation];
        world->known[relation] = world->scratch->spare[relation];
        world->scratch->spare[relation] = last;
    }
}

static __attribute__((noinline)) void sense_large_game(SkWorld *world, bool time_has_passed) {
    sk_update_boxes(world);
    sense_others(world, true, time_has_passed);
}

static __attribute__((noinline)) void sense_small_game(SkWorld *world, bool time_has_passed) {
    sense_others(world, false, time_has_passed);
}

void SK_ISA_NAME(sk_sense)(SkWorld *world, bool time_has_passed) {
    if (sense_selves(world) || world->progress->perception_dirty || !time_has_passed) {
        (world->scratch->is_large ? sense_large_game : sense_small_game)(world, time_has_passed);
    }
}
