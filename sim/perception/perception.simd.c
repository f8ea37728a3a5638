// Perception with SIMD: sight, hearing, radio and memory. Every loop takes a block of observers at
// once, and one other agent at a time.
#include "sim/base/math/ticks.h"
#include "sim/perception/agent_memory.h"
#include "sim/perception/contact_search.h"
#include "sim/perception/crowd_vision.h"
#include "sim/perception/hearing_and_radio.h"
#include "sim/perception/vision.h"
#include "sim/world/combat.h"
#include "sim/world/phases.h"

// With wide vectors, testing whole slot groups pays before there is a crowd.
enum {
    CROWD_VISION_WORDS = (int)SK_WIDE_LANES > (int)SK_LANES ? 2 : SK_CROWD_WORDS
};

// Writes a word for each slot group that a block's agents may see into, and returns their list.
SK_INLINE SkCandidates look_at_groups(const SkPerceptionPass *pass, int index, SkSetWord *words) {
    const SkWorld *world = pass->world;
    const SkPerceptionScratch *scratch = world->scratch;
    const SkBlock *block = &world->blocks[index];
    const bool far_sighted = pass->own->longest_view > SK_WINDOW_RANGE;
    SkRangeQuery reach =
        sk_range_query(scratch->boxes[index], sk_greatest(block, block->derived.view2));
    reach.whole_groups = true;
    const SkCandidates near = {scratch->near, 0, sk_list_in_range(scratch, *pass->targets, reach)};
    if (near.count >= CROWD_VISION_WORDS) {
        sk_see_crowd(world, index, near, far_sighted, words);
    } else if (near.count) {
        const SkObservers observers = sk_observers(world, index);
        for (int at = 0; at < near.count; at++) {
            SkSlotMask slots = near.list[at];
            slots.bits &= sk_slots_in_range(&reach, &scratch->slot_groups[slots.word]);
            sk_store_ints(words[at].bits, sk_see(world, &observers, slots, far_sighted));
        }
    }
    return near;
}

// Records what a block's agents see, and so can report. In a small game, only the slots in `asked`
// are tested. Returns the lanes that see anyone.
SK_INLINE uint32_t look(const SkPerceptionPass *pass, bool large, int index, uint32_t asked) {
    SkWorld *world = pass->world;
    SkSparseSets *seen = &world->scratch->seen[pass->relation];
    SkSetWord *word = sk_open_set(world, large, seen, index);
    SkInts any = {0};
    if (large) {
        const SkSetWord *all = word;
        const SkCandidates near = look_at_groups(pass, index, word);
        for (int at = 0; at < near.count; at++) {
            const SkInts bits = sk_load_ints(all[at].bits);
            word = sk_put_word(true, word, near.list[at].word, bits);
            any |= bits;
        }
    } else {
        const SkObservers observers = sk_observers(world, index);
        asked &= pass->targets->members[0] & world->scratch->slot_groups[0].alive;
        any = sk_see(world, &observers, (SkSlotMask){0, asked},
                     pass->own->longest_view > SK_WINDOW_RANGE);
        sk_put_word(false, word, 0, any);
    }
    sk_close_set(large, seen, index, word);
    return sk_nonzero(any);
}

// One block's knowledge while it is brought up to date.
typedef struct {
    SkKnownSummary summary;
    SkFloats nearest_within2; // in a crowd, a bound on the summary's distance
    SkInts count;             // in a crowd, where the summary is given only some
    SkChanges found, lost;
    bool in_crowd;
} Update;

// The squared distance to the last tick's nearest, where that is still known: the nearest is no
// farther.
SK_INLINE SkFloats bound_nearest(const SkPerceptionPass *pass, int index) {
    const SkPerceptionScratch *scratch = pass->world->scratch;
    const SkBlock *block = &pass->world->blocks[index];
    SkRow x, y;
#pragma GCC unroll 8
    for (int lane = 0; lane < SK_BLOCK; lane++) {
        unsigned slot = (unsigned)block->knows[pass->relation].nearest.detail[lane];
        slot = slot < (unsigned)pass->world->model->block_count * SK_BLOCK ? slot : 0;
        const unsigned word = slot / SK_SLOTS_PER_WORD, bit = slot % SK_SLOTS_PER_WORD;
        const bool known = ((uint32_t)scratch->gathered[word][lane] >> bit & 1) &
                           (slot != (unsigned)(index * SK_BLOCK + lane));
        x[lane] = known ? scratch->slot_groups[word].x[bit] : INFINITY;
        y[lane] = scratch->slot_groups[word].y[bit];
    }
    const SkFloats dx = sk_load(x) - sk_load(block->now.x), dy = sk_load(y) - sk_load(block->now.y);
    return dx * dx + dy * dy;
}

// Of one word's known slots, those that may be the nearest to one of the block's agents.
SK_INLINE uint32_t may_be_nearest(const SkWorld *world, int index, const SkSlotGroup *slot_group,
                                  SkInts bits, const Update *update) {
    const SkFloats bound = sk_mins(update->nearest_within2, update->summary.distance2);
    bits &= sk_at_most(sk_distances2_to_box(&world->blocks[index], slot_group->box), bound);
    if (!sk_any(bits)) {
        return 0;
    }
    const SkFloats used = sk_choose(sk_ints_equal(bits, sk_splat_int(0)), sk_splat(0), bound);
    const SkRangeQuery reach = sk_range_query(world->scratch->boxes[index], -sk_min_lane(-used)[0]);
    return sk_union(bits) & sk_slots_in_range(&reach, slot_group);
}

// Compares one word of a block's new set with the last tick's, and adds it to the summary. Returns
// the word without dead observers and self.
SK_INLINE SkInts update_known_word(const SkPerceptionPass *pass, bool large, int index, int number,
                                   SkInts bits, SkInts before, Update *update) {
    SkWorld *world = pass->world;
    SkBlock *block = &world->blocks[index];
    const SkSlotGroup *slot_group = &world->scratch->slot_groups[number];
    bits &= sk_load_ints(block->alive);
    if (pass->relation == SK_ALLIES && number == sk_word_of(large, index)) {
        bits &= ~sk_own_bits(index);
    }
    if (pass->time_has_passed && (update->in_crowd || sk_any(bits ^ before))) {
        sk_add_changes(&update->found, number, bits & ~before);
        sk_add_changes(&update->lost, number,
                       before & ~bits & sk_load_ints(block->alive) & (int32_t)slot_group->alive);
    }
    uint32_t known = sk_union(bits);
    if (update->in_crowd) {
        update->count += sk_popcounts(bits);
        known = may_be_nearest(world, index, slot_group, bits, update);
    }
    for (; known; known &= known - 1) {
        const size_t bit = sk_lowest_bit(known);
        sk_add_to_summary(&update->summary, sk_has_bit(bits, bit),
                          sk_offsets_to(block, slot_group, bit).distance2, slot_group, bit);
    }
    return bits;
}

SK_INLINE void update_known_words(const SkPerceptionPass *pass, int index, Update *update) {
    SkPerceptionScratch *scratch = pass->world->scratch;
    SkSparseSets *next = &scratch->spare[pass->relation];
    SkSetWord *word = sk_open_set(pass->world, true, next, index);
    SkSetWordRange last = sk_words_of(true, &pass->world->known[pass->relation], index);
    last.end = pass->time_has_passed ? last.end : last.first;
    for (const SkSetWord *before = last.first; before < last.end; before++) {
        sk_use_word(scratch, sk_word_number(true, before));
        sk_store_ints(scratch->known_before[sk_word_number(true, before)],
                      sk_load_ints(before->bits));
    }
    const int first_group = pass->targets->first_word / 64,
              end_group = (pass->targets->end_word + 63) / 64;
    int words = 0;
    for (int group = first_group; group < end_group; group++) {
        words += __builtin_popcountll(scratch->used_words[group]);
    }
    update->in_crowd = words >= SK_CROWD_WORDS;
    if (update->in_crowd) {
        sk_prefetch_memories(pass->world, index, pass->relation);
        update->nearest_within2 = bound_nearest(pass, index);
    }
    for (int group = first_group; group < end_group; group++) {
        for (uint64_t used = scratch->used_words[group]; used; used &= used - 1) {
            const int number = group * 64 + __builtin_ctzll(used);
            word =
                sk_put_word(true, word, number,
                            update_known_word(pass, true, index, number,
                                              sk_load_ints(scratch->gathered[number]),
                                              sk_load_ints(scratch->known_before[number]), update));
            sk_store_ints(scratch->gathered[number], (SkInts){0});
            sk_store_ints(scratch->known_before[number], (SkInts){0});
        }
        scratch->used_words[group] = 0;
    }
    update->summary.count = update->in_crowd ? update->count : update->summary.count;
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
    Update update = {.summary = sk_empty_summary(),
                     .found.words = world->scratch->found,
                     .lost.words = world->scratch->lost};
    if (large) {
        update_known_words(pass, index, &update);
    } else {
        SkSetWord *word = &world->known[pass->relation].words[index];
        sk_put_word(false, word, 0,
                    update_known_word(pass, false, index, 0, builder.only, sk_load_ints(word->bits),
                                      &update));
    }
    sk_forget(world, index, pass->relation);
    if (sk_any(sk_load_ints(update.found.slot_counts) | sk_load_ints(update.lost.slot_counts))) {
        const SkChanges found = update.found, lost = update.lost;
        sk_note_found(world, &world->blocks[index], pass->relation, &found);
        sk_note_lost(world, &world->blocks[index], pass->relation, &lost);
    }
    sk_finish_summary(world, index, pass->relation, &update.summary);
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
            in_word |= look(pass, large, index, asked) << sk_first_bit(index);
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

SK_INLINE void mark_newly_dead(const SkWorld *world, bool marked) {
    for (int index = 0; index < world->newly_dead_count; index++) {
        world->scratch->just_died[world->newly_dead[index]] = marked;
    }
}

SK_INLINE void sense_others(SkWorld *world, bool large, bool time_has_passed) {
    sk_update_slot_groups(world, large);
    sk_find_contacts(world, large);
    mark_newly_dead(world, true);
    for (SkSquad squad = 0; squad < world->model->team_count; squad++) {
        sense_squad(world, large, squad, time_has_passed);
    }
    mark_newly_dead(world, false);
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
