// Perception with SIMD: sight, hearing, radio and memory. In a small game all slots fit one 32-bit
// word, and most loops take a vector of observers at once, and one other agent at a time. Larger
// games go to crowd/.
#include "sim/base/math/ticks.h"
#include "sim/perception/agent_memory.h"
#include "sim/perception/contacts.h"
#include "sim/perception/vision.h"
#include "sim/world/combat.h"
#include "sim/world/phases.h"

// Measures from a vector of agents to each of the living, and tests the ranges and the view cone,
// which is that of sk_sees().
SK_INLINE void measure(SkSmallGameScratch *restrict small, unsigned first) {
    const SkSlotGroup *group = &small->group;
    const SkWideWords zero = {0};
    SkWideWords touching = zero, radio = zero, in_cone = zero;
    for (uint32_t left = group->alive; left; left &= left - 1) {
        const size_t slot = sk_lowest_bit(left);
        const uint32_t bit = (uint32_t)SK_ONE_BIT[slot];
        const SkWideFloats x = group->x[slot] - sk_load_wide(group->x + first),
                           y = group->y[slot] - sk_load_wide(group->y + first);
        const SkWideFloats distance2 = x * x + y * y;
        const SkWideFloats ahead =
            x * sk_load_wide(group->facing_x + first) + y * sk_load_wide(group->facing_y + first);
        const SkWideFloats reach =
            sk_load_wide(group->contact_range + first) + group->contact_range[slot];
        sk_store_wide(small->distances2[slot] + first, distance2);
        touching = sk_wide_add_bits(touching, sk_wide_below(distance2, reach * reach), bit);
        radio = sk_wide_add_bits(
            radio, sk_wide_at_most(distance2, sk_splat_wide(group->comm2[slot])), bit);
        in_cone =
            sk_wide_add_bits(in_cone,
                             sk_wide_at_most(distance2, sk_load_wide(group->view2 + first)) &
                                 sk_wide_at_most(distance2 * sk_load_wide(group->cone + first),
                                                 ahead * sk_wide_magnitudes(ahead)),
                             bit);
    }
    const SkWideWords others =
        sk_wide_choose_words(sk_wide_mask(group->alive >> first), ~sk_own_bits(first), zero);
    const SkWideWords tracked = sk_load_wide_words(small->tracked[SK_ENEMIES] + first) |
                                sk_load_wide_words(small->tracked[SK_ALLIES] + first);
    sk_store_wide_words(small->touching + first, touching & others);
    sk_store_wide_words(small->seen + first, in_cone & others & tracked);
    sk_store_wide_words(small->radio + first, radio & sk_load_wide_words(small->squad + first));
}

SK_INLINE void find_contacts_of(SkWorld *world, int index) {
    const SkInts touching =
        sk_load_ints((const int32_t *)world->scratch->small.touching + (ptrdiff_t)index * SK_BLOCK);
    const uint32_t others = sk_union(touching);
    for (SkSquad turn = 0; others && turn < world->model->team_count; turn++) {
        sk_add_contacts(world, index, 0, touching,
                        others & world->model->allies[sk_squad_in_turn(world, turn)]);
    }
}

SK_INLINE void find_contacts(SkWorld *world) {
    for (SkSquad turn = 0; turn < world->model->team_count; turn++) {
        const SkSquadLayout *squad = &world->model->squads[sk_squad_in_turn(world, turn)];
        for (int index = squad->first_block; index < squad->end_block; index++) {
            if (world->lanes[index].alive) {
                find_contacts_of(world, index);
            }
        }
    }
}

// Narrows `seen` to those that no wall hides. Returns the agents who see anyone.
SK_INLINE uint32_t look(SkSmallGameScratch *restrict small, SkSightCache *sight) {
    uint32_t in_cones = 0, reporters = 0;
    SK_EACH_USED_WIDE(first, &small->group) {
        const SkWideWords seen = sk_load_wide_words(small->seen + first);
        in_cones |= sk_wide_nonzero(seen) << first | sk_wide_union(seen);
    }
    if (small->stale & in_cones) {
        sk_update_lines(small, sight, small->stale & in_cones);
    }
    SK_EACH_USED_WIDE(first, &small->group) {
        const SkWideWords seen =
            sk_load_wide_words(small->seen + first) & ~sk_load_wide_words(small->hidden + first);
        sk_store_wide_words(small->seen + first, seen);
        reporters |= sk_wide_nonzero(seen) << first;
    }
    return reporters;
}

// The union of a vector's words, in a row that has the same for a whole squad. A vector spans two
// blocks at most, and a block's first slot is never empty.
SK_INLINE uint32_t of_any_squad(const uint32_t row[SK_SLOTS_PER_WORD], unsigned first) {
    const size_t low = first / SK_BLOCK, high = (first + SK_WIDE_LANES - 1) / SK_BLOCK;
    return row[low * SK_BLOCK] | row[high * SK_BLOCK];
}

// What a vector of agents see or hear, and whom their allies see.
SK_INLINE SkWideWords perceived(const SkSmallGameScratch *small, unsigned first,
                                uint32_t reporters) {
    const SkSlotGroup *group = &small->group;
    const SkWideWords sources = sk_load_wide_words(small->radio + first) | sk_own_bits(first);
    SkWideWords known = {0};
    for (uint32_t left = reporters & of_any_squad(small->squad, first); left; left &= left - 1) {
        const size_t slot = sk_lowest_bit(left);
        known = sk_wide_add_bits(known, sk_wide_has(sources, (uint32_t)SK_ONE_BIT[slot]),
                                 small->seen[slot]);
    }
    for (uint32_t left = group->fired; left; left &= left - 1) {
        const size_t slot = sk_lowest_bit(left);
        known = sk_wide_add_bits(known,
                                 sk_wide_at_most(sk_load_wide(small->distances2[slot] + first),
                                                 sk_load_wide(group->hearing2 + first)),
                                 (uint32_t)SK_ONE_BIT[slot]);
    }
    return known;
}

// What each agent perceives of its enemies, or of its allies: a set, its size, and the nearest.
typedef struct {
    _Alignas(64) uint32_t known[SK_SLOTS_PER_WORD];
    uint32_t count[SK_SLOTS_PER_WORD], agent[SK_SLOTS_PER_WORD], slot[SK_SLOTS_PER_WORD];
    float x[SK_SLOTS_PER_WORD], y[SK_SLOTS_PER_WORD], distance2[SK_SLOTS_PER_WORD];
} Summary;

// Of equally near ones, the first is the nearest.
SK_INLINE void summarise(const SkSmallGameScratch *restrict small, unsigned first,
                         SkRelation relation, SkWideWords known, Summary *restrict out) {
    const SkSlotGroup *group = &small->group;
    const SkWideWords zero = {0};
    known =
        sk_wide_choose_words(sk_wide_mask(group->alive >> first),
                             known & sk_load_wide_words(small->tracked[relation] + first), zero);
    uint32_t slots =
        group->alive &
        of_any_squad(relation == SK_ALLIES ? small->squad : small->tracked[relation], first);
    SkWideFloats nearest2 = sk_splat_wide(INFINITY), x = {0}, y = {0};
    SkWideWords agent = zero + (uint32_t)SK_NOTHING, nearest = zero;
    if (sk_wide_nonzero(known)) {
        for (; slots; slots &= slots - 1) {
            const size_t slot = sk_lowest_bit(slots);
            const SkWideFloats distance2 = sk_wide_choose(
                sk_wide_has(known, (uint32_t)SK_ONE_BIT[slot]),
                sk_load_wide(small->distances2[slot] + first), sk_splat_wide(INFINITY));
            nearest = sk_wide_choose_words(sk_wide_below(distance2, nearest2),
                                           zero + (uint32_t)slot, nearest);
            nearest2 = sk_wide_mins(distance2, nearest2);
        }
        SK_EACH_USED_WIDE(from, group) {
            const SkWideMask there = sk_wide_mask(
                sk_wide_nonzero(known) & ~sk_wide_nonzero((nearest ^ from) >> SK_WIDE_LANE_BITS));
            x = sk_wide_choose(
                there, (SkWideFloats)sk_wide_look_up((const uint32_t *)group->x + from, nearest),
                x);
            y = sk_wide_choose(
                there, (SkWideFloats)sk_wide_look_up((const uint32_t *)group->y + from, nearest),
                y);
            agent = sk_wide_choose_words(
                there, sk_wide_look_up((const uint32_t *)group->agent + from, nearest), agent);
        }
    }
    sk_store_wide_words(out->known + first, known);
    sk_store_wide_words(out->count + first, sk_wide_popcounts(known));
    sk_store_wide_words(out->agent + first, agent);
    sk_store_wide_words(out->slot + first, nearest);
    sk_store_wide(out->x + first, x);
    sk_store_wide(out->y + first, y);
    sk_store_wide(out->distance2 + first, nearest2);
}

static __attribute__((noinline)) void update_memories(const SkWorld *world, int index,
                                                      SkRelation relation, const SkIntRow found,
                                                      const SkIntRow lost) {
    sk_forget(world, index, relation, (const uint32_t *)found, sk_nonzero(sk_load_ints(found)));
    const uint32_t losers = sk_nonzero(sk_load_ints(lost));
    SkLosses losses[SK_BLOCK];
    for (uint32_t lanes = losers; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        losses[lane].count = 0;
        sk_add_losses(&losses[lane], 0, (uint32_t)lost[lane]);
    }
    sk_remember_lost(world, (uint32_t)index * SK_BLOCK, relation, losers, losses);
}

// Gives a block its part of the summary, and updates its memories.
SK_INLINE void update_knowledge(SkWorld *world, int index, SkRelation relation,
                                const Summary *summary, bool time_has_passed) {
    SkBlock *block = &world->blocks[index];
    SkKnownSummaryRows *rows = &block->knows[relation];
    const ptrdiff_t first = (ptrdiff_t)index * SK_BLOCK;
    sk_store(rows->count, __builtin_convertvector(
                              sk_load_ints((const int32_t *)summary->count + first), SkFloats));
    sk_store(rows->nearest.x, sk_load(summary->x + first));
    sk_store(rows->nearest.y, sk_load(summary->y + first));
    sk_store_ints(rows->nearest.id, sk_load_ints((const int32_t *)summary->agent + first));
    sk_store_ints(rows->nearest.detail, sk_load_ints((const int32_t *)summary->slot + first));
    int32_t *stored = world->known[relation].words[index].bits;
    const SkInts alive = sk_load_ints(block->alive),
                 known = sk_load_ints((const int32_t *)summary->known + first);
    const SkInts before = time_has_passed ? sk_load_ints(stored) : known;
    const SkInts lost = before & ~known & alive & (int32_t)world->scratch->small.group.alive;
    sk_store_ints(stored, known);
    if (sk_any((sk_load_ints(rows->remembered) & alive) | lost)) {
        if (world->newly_dead_count || sk_any(known ^ before) ||
            sk_lanes_with_expired(world, index, relation)) {
            SkIntRow found_row, lost_row;
            sk_store_ints(found_row, known & ~before);
            sk_store_ints(lost_row, lost);
            update_memories(world, index, relation, found_row, lost_row);
        }
        sk_add_memories(world, index, relation, summary->distance2 + first);
    }
}

static __attribute__((noinline)) void sense_small_game(SkWorld *world, bool time_has_passed) {
    SkSmallGameScratch *small = &world->scratch->small;
    sk_pack_group(world, &small->group);
    if (!time_has_passed || small->doors != world->terrain->doors) {
        small->doors = world->terrain->doors;
        small->stale = UINT32_MAX;
    }
    SK_EACH_USED_WIDE(first, &small->group) {
        measure(small, first);
    }
    sk_note_new_cells(small);
    const uint32_t reporters = look(small, &world->terrain->sight);
    find_contacts(world);
    Summary summaries[SK_RELATION_COUNT];
    SK_EACH_USED_WIDE(first, &small->group) {
        const SkWideWords known = perceived(small, first, reporters);
        summarise(small, first, SK_ENEMIES, known, &summaries[SK_ENEMIES]);
        summarise(small, first, SK_ALLIES, known | sk_load_wide_words(small->radio + first),
                  &summaries[SK_ALLIES]);
    }
    for (int index = 0; index < small->group.block_count; index++) {
        if (world->lanes[index].alive) {
            update_knowledge(world, index, SK_ENEMIES, &summaries[SK_ENEMIES], time_has_passed);
            update_knowledge(world, index, SK_ALLIES, &summaries[SK_ALLIES], time_has_passed);
        }
    }
}

// The phase ---------------------------------------------------------------------------------------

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
            // As `it.reloading` is for another agent.
            const SkInts waits = sk_load_ints(block->weapon_ready) - tick;
            sk_store(block->reloading,
                     sk_maxes(__builtin_convertvector(waits, SkFloats) / SK_TICKS_PER_SECOND,
                              sk_splat(0)));
            active |= world->lanes[index].moved | world->lanes[index].turned;
            remembered |=
                sk_load_ints(block->alive) & (sk_load_ints(block->knows[SK_ENEMIES].remembered) |
                                              sk_load_ints(block->knows[SK_ALLIES].remembered));
        }
    }
    return active || sk_any(remembered);
}

SK_INLINE void note_bit(const SkWorld *world, int agent) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    int slot = world->slots[agent], group = 0;
    if (world->scratch->is_large) {
        group = crowd->group_of_block[slot / SK_BLOCK];
        slot -= crowd->groups[group].first_block * SK_BLOCK;
    }
    world->scratch->agent_bits[agent] =
        (SkAgentBit){(uint32_t)group * SK_SLOTS_PER_WORD, 1u << slot};
}

static __attribute__((noinline)) void note_all_bits(const SkWorld *world) {
    for (int agent = 0; agent < world->model->scenario->agent_count; agent++) {
        note_bit(world, agent);
    }
}

void SK_ISA_NAME(sk_sense)(SkWorld *world, bool time_has_passed) {
    if (sense_selves(world) || world->progress->perception_dirty || !time_has_passed) {
        world->contact_count = 0;
        if (!time_has_passed) { // only then may agents have changed slots
            note_all_bits(world);
        }
        for (int index = 0; index < world->newly_dead_count; index++) {
            world->scratch->agent_bits[world->newly_dead[index]].mask = 0;
        }
        (world->scratch->is_large ? SK_ISA_NAME(sk_sense_crowd)
                                  : sense_small_game)(world, time_has_passed);
        for (int index = 0; index < world->newly_dead_count; index++) {
            note_bit(world, world->newly_dead[index]);
        }
    }
}
