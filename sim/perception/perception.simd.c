// Perception with SIMD: sight, hearing, radio and memory. In a small game all slots fit one 32-bit
// word, and every loop takes a block of observers at once, and one other agent at a time. Larger
// games go to crowd/.
#include "sim/base/math/ticks.h"
#include "sim/perception/agent_memory.h"
#include "sim/perception/vision.h"
#include "sim/world/combat.h"
#include "sim/world/phases.h"

// In each of a block's lanes, the bit of that lane's own slot.
SK_INLINE SkInts own_bits(int index) {
    return sk_load_ints(SK_ONE_BIT + (ptrdiff_t)index * SK_BLOCK);
}

SK_INLINE SkOffsets offsets_to(const SkBlock *block, const SkPackedSlots *packed, size_t slot) {
    return sk_offsets_to(block, packed->x[slot], packed->y[slot]);
}

SK_INLINE void pack_block(const SkBlock *restrict block, SkPackedSlots *restrict packed,
                          size_t first, const SkSightCache *restrict sight) {
    sk_store(packed->x + first, sk_load(block->now.x));
    sk_store(packed->y + first, sk_load(block->now.y));
    sk_store(packed->contact_range + first, sk_load(block->derived.contact_range));
    sk_store(packed->comm2 + first, sk_load(block->derived.comm2));
    sk_store_ints(packed->agent + first, sk_load_ints(block->derived.agent));
    SK_EACH(lane, SK_BLOCK) {
        const int x = block->cell_x[lane], y = block->cell_y[lane];
        const size_t slot = first + (size_t)lane;
        packed->place[slot] = sk_window_place(sight, x, y);
        packed->owner[slot] = sk_window_owner(x, y);
        packed->origin[slot] = sk_window_origin(sight, x, y);
        packed->skew[slot] = sk_sight_skew(x);
    }
}

SK_INLINE void pack_slots(const SkWorld *world) {
    SkPackedSlots *packed = &world->scratch->packed;
    uint32_t alive = 0, fired = 0;
    for (int index = 0; index < world->model->block_count; index++) {
        const SkLaneBits lanes = world->lanes[index];
        if (lanes.alive) {
            alive |= (uint32_t)lanes.alive << index * SK_BLOCK;
            fired |= (uint32_t)lanes.fired << index * SK_BLOCK;
            pack_block(&world->blocks[index], packed, (size_t)index * SK_BLOCK,
                       &world->terrain->sight);
        }
    }
    packed->alive = alive;
    packed->fired = fired;
}

// Contacts ----------------------------------------------------------------------------------------

SK_INLINE void find_contacts_of(SkWorld *world, int index) {
    const SkPackedSlots *packed = &world->scratch->packed;
    const SkBlock *block = &world->blocks[index];
    SkInts in_contact = {0};
    for (uint32_t left = packed->alive; left; left &= left - 1) {
        const size_t slot = sk_lowest_bit(left);
        in_contact |= sk_within_contact_range(block, offsets_to(block, packed, slot),
                                              packed->contact_range[slot]) &
                      SK_ONE_BIT[slot];
    }
    const uint32_t others = sk_union(in_contact & ~own_bits(index) & sk_load_ints(block->alive));
    if (others) {
        sk_reserve_contacts(world, SK_SLOTS_PER_WORD);
        for (SkSquad turn = 0; turn < world->model->team_count; turn++) {
            uint32_t slots = others & world->model->allies[sk_squad_in_turn(world, turn)];
            for (; slots; slots &= slots - 1) {
                sk_add_contact(world, index, __builtin_ctz(slots));
            }
        }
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

// Sight, radio and hearing ------------------------------------------------------------------------

// One pass of perception: one squad, and either its enemies or its allies.
typedef struct {
    SkWorld *world;
    SkRelation relation;
    const SkSquadLayout *own;
    uint32_t targets; // the living
    bool time_has_passed;
} Pass;

// Records which of the slots in `asked` each of the squad sees. Returns those who see anyone.
SK_INLINE uint32_t look(const Pass *pass, uint32_t asked) {
    const SkWorld *world = pass->world;
    uint32_t reporters = 0;
    for (int index = pass->own->first_block; index < pass->own->end_block; index++) {
        if (world->lanes[index].alive) {
            const SkObservers observers = sk_observers(world, index);
            const SkInts seen = sk_see(world, &observers, asked & pass->targets,
                                       pass->own->longest_view > SK_WINDOW_RANGE);
            sk_store_ints(world->scratch->seen[pass->relation][index], seen);
            reporters |= sk_nonzero(seen) << index * SK_BLOCK;
        }
    }
    return reporters;
}

// Records which senders' radios reach each of the squad. Returns those that don't reach them all.
SK_INLINE uint32_t find_radio_links(const SkWorld *world, const SkSquadLayout *own,
                                    uint32_t senders) {
    const SkPackedSlots *packed = &world->scratch->packed;
    SkInts missed = {0};
    for (int index = own->first_block; index < own->end_block; index++) {
        const SkBlock *block = &world->blocks[index];
        SkInts reached = {0};
        for (uint32_t left = world->lanes[index].alive ? senders : 0; left; left &= left - 1) {
            const size_t slot = sk_lowest_bit(left);
            reached |= sk_at_most(offsets_to(block, packed, slot).distance2,
                                  sk_splat(packed->comm2[slot])) &
                       SK_ONE_BIT[slot];
        }
        sk_store_ints(world->scratch->radio[index], reached);
        missed |= ~reached & sk_load_ints(block->alive);
    }
    return sk_union(missed) & senders;
}

// What a block's agents see, and what allies report: themselves, and the agents that they see.
SK_INLINE SkInts seen_or_told(const Pass *pass, int index, uint32_t reporters) {
    const SkPerceptionScratch *scratch = pass->world->scratch;
    SkInts known = sk_load_ints(scratch->seen[pass->relation][index]);
    if (pass->own->longest_comm > 0) {
        const SkInts reached = sk_load_ints(scratch->radio[index]);
        known |= pass->relation == SK_ALLIES ? reached : (SkInts){0};
        while (reporters) {
            const int first = __builtin_ctz(reporters) & -SK_BLOCK;
            const int32_t *seen = scratch->seen[pass->relation][first / SK_BLOCK];
#pragma GCC unroll 8
            for (int lane = 0; lane < SK_BLOCK; lane++) {
                known |= sk_bit_in_lanes(reached >> first, lane) & seen[lane];
            }
            reporters &= ~(UINT32_C(0xff) << first);
        }
    }
    return known;
}

SK_INLINE SkInts heard(const Pass *pass, const SkBlock *block) {
    const SkPackedSlots *packed = &pass->world->scratch->packed;
    SkInts known = {0};
    for (uint32_t left = pass->own->longest_hearing > 0 ? pass->targets & packed->fired : 0; left;
         left &= left - 1) {
        const size_t slot = sk_lowest_bit(left);
        known |= sk_at_most(offsets_to(block, packed, slot).distance2,
                            sk_load(block->derived.hearing2)) &
                 SK_ONE_BIT[slot];
    }
    return known;
}

// Knowledge ---------------------------------------------------------------------------------------

// Writes the count and the nearest of those perceived, and returns the nearest's squared distance.
// Of equally near ones, the first is the nearest.
SK_INLINE SkFloats summarise(const Pass *pass, SkBlock *block, SkInts known) {
    const SkPackedSlots *packed = &pass->world->scratch->packed;
    SkFloats nearest2 = sk_splat(INFINITY), x = {0}, y = {0};
    SkInts id = sk_splat_int(SK_NOTHING), detail = {0}, count = {0};
    for (uint32_t left = sk_union(known); left; left &= left - 1) {
        const size_t slot = sk_lowest_bit(left);
        const SkInts knowing = sk_has_bit(known, slot);
        const SkFloats distance2 =
            sk_choose(knowing, offsets_to(block, packed, slot).distance2, sk_splat(INFINITY));
        const SkInts nearer = sk_below(distance2, nearest2);
        nearest2 = sk_mins(distance2, nearest2);
        x = sk_choose(nearer, sk_splat(packed->x[slot]), x);
        y = sk_choose(nearer, sk_splat(packed->y[slot]), y);
        id = sk_choose_ints(nearer, sk_splat_int(packed->agent[slot]), id);
        detail = sk_choose_ints(nearer, sk_splat_int(packed->slot[slot]), detail);
        count -= knowing;
    }
    SkKnownSummaryRows *rows = &block->knows[pass->relation];
    sk_store(rows->count, __builtin_convertvector(count, SkFloats));
    sk_store(rows->nearest.x, x);
    sk_store(rows->nearest.y, y);
    sk_store_ints(rows->nearest.id, id);
    sk_store_ints(rows->nearest.detail, detail);
    return nearest2;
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

SK_INLINE void update_knowledge(const Pass *pass, int index, SkInts known) {
    SkWorld *world = pass->world;
    SkBlock *block = &world->blocks[index];
    const SkKnownSummaryRows *rows = &block->knows[pass->relation];
    const SkInts alive = sk_load_ints(block->alive);
    known &= pass->relation == SK_ALLIES ? alive & ~own_bits(index) : alive;
    int32_t *stored = world->known[pass->relation].words[index].bits;
    const SkInts before = pass->time_has_passed ? sk_load_ints(stored) : known;
    const SkInts lost = before & ~known & alive & (int32_t)world->scratch->packed.alive;
    sk_store_ints(stored, known);
    SkRow nearest2;
    sk_store(nearest2, summarise(pass, block, known));
    const SkInts remembered = sk_load_ints(rows->remembered) & alive;
    if (sk_any(remembered | lost)) {
        if (world->newly_dead_count || sk_any(known ^ before) ||
            sk_lanes_with_expired(world, index, pass->relation)) {
            SkIntRow found_row, lost_row;
            sk_store_ints(found_row, known & ~before);
            sk_store_ints(lost_row, lost);
            update_memories(world, index, pass->relation, found_row, lost_row);
        }
        sk_add_memories(world, index, pass->relation, nearest2);
    }
}

// `reporters` are those who see anyone.
SK_INLINE void update_all_knowledge(const Pass *pass, uint32_t reporters) {
    for (int index = pass->own->first_block; index < pass->own->end_block; index++) {
        if (pass->world->lanes[index].alive) {
            const SkInts known = reporters || pass->relation == SK_ALLIES
                                     ? seen_or_told(pass, index, reporters)
                                     : (SkInts){0};
            update_knowledge(pass, index, known | heard(pass, &pass->world->blocks[index]));
        }
    }
}

SK_INLINE void sense_squad(SkWorld *world, SkSquad squad, bool time_has_passed) {
    const SkModel *model = world->model;
    const SkSquadLayout *own = &model->squads[squad];
    const uint32_t alive = world->scratch->packed.alive;
    const Pass enemies = {world, SK_ENEMIES, own, model->enemies[squad] & alive, time_has_passed};
    const Pass allies = {world, SK_ALLIES, own, model->allies[squad] & alive, time_has_passed};
    const bool tracks_allies = world->def.tracks_allies[squad];
    const uint32_t reporters = look(&enemies, UINT32_MAX);
    uint32_t out_of_radio_range = UINT32_MAX;
    if ((tracks_allies || reporters) && own->longest_comm > 0) {
        out_of_radio_range =
            find_radio_links(world, own, tracks_allies ? allies.targets : reporters);
    }
    update_all_knowledge(&enemies, reporters);
    // Sight adds nothing about an ally whose radio reaches all the others.
    if (tracks_allies) {
        update_all_knowledge(&allies, look(&allies, out_of_radio_range));
    }
}

static __attribute__((noinline)) void sense_small_game(SkWorld *world, bool time_has_passed) {
    pack_slots(world);
    find_contacts(world);
    for (SkSquad squad = 0; squad < world->model->team_count; squad++) {
        sense_squad(world, squad, time_has_passed);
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
