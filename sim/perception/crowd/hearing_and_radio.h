// Hearing and radio in a crowd. What a group is told is a product of two bit matrices: whose radio
// reaches whom, and who sees whom. It is worked out by the method of Four Russians.
#pragma once

#include "sim/perception/crowd/broad_phase.h"

enum {
    SK_REPORT_VECTORS = (SK_SLOTS_PER_WORD + SK_WIDE_LANE_BITS - 1) / SK_WIDE_LANE_BITS
};

_Static_assert(SK_REPORT_VECTORS *SK_WIDE_LANES <= SK_REPORT_WORDS, "a report has room");

// Tabulates what each of a group's agents sees of another.
SK_INLINE void sk_write_report(SkReport *restrict report,
                               const uint32_t seen[restrict SK_SLOTS_PER_WORD]) {
#pragma GCC unroll 16
    for (size_t vector = 0; vector < SK_REPORT_VECTORS; vector++) {
        SkWideWords unions = {0};
#pragma GCC unroll 4
        for (size_t bit = 0; bit < SK_WIDE_LANE_BITS; bit++) {
            const size_t lane = vector * SK_WIDE_LANE_BITS + bit;
            unions |= -(sk_wide_indices() >> bit & 1) & (lane < SK_SLOTS_PER_WORD ? seen[lane] : 0);
        }
        sk_store_wide_words(report->unions + vector * SK_WIDE_LANES, unions);
    }
}

// In each lane, what any of its senders sees.
SK_INLINE SkWideWords sk_read_report(const SkReport *report, SkWideWords senders) {
    SkWideWords told = {0};
#pragma GCC unroll 16
    for (size_t vector = 0; vector < SK_REPORT_VECTORS; vector++) {
        told |= sk_wide_look_up(report->unions + vector * SK_WIDE_LANES,
                                senders >> vector * SK_WIDE_LANE_BITS);
    }
    return told;
}

SK_INLINE bool sk_reaches_all(const SkSlotGroup *senders, SkBox box) {
    const float x = sk_max(senders->box.high_x - box.low_x, box.high_x - senders->box.low_x);
    const float y = sk_max(senders->box.high_y - box.low_y, box.high_y - senders->box.low_y);
    return x * x + y * y <= senders->least_comm2;
}

// Lists in `crowd->links` whose radio reaches a group's agents, and returns the list's end. Each
// agent counts as reaching itself, which tells it what it sees.
SK_INLINE const SkRadioLink *sk_find_radio_links(const SkWorld *world, SkSquad squad,
                                                 const SkSlotGroup *group) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    const float range = world->model->squads[squad].longest_comm;
    const uint32_t *end = sk_list_groups(world, 1u << squad, group->box, range * range);
    SkRadioLink *link = crowd->links;
    for (const uint32_t *near = crowd->near; near < end; near++) {
        const SkSlotGroup *other = &crowd->groups[*near];
        uint32_t senders = world->def.tracks_allies[squad] ? other->alive : other->reporters;
        if (!senders) {
            continue;
        }
        link->group = *near;
        link->whole = sk_reaches_all(other, group->box);
        if (!link->whole) {
            senders &= sk_slots_in_range(other, group->box, range * range);
            sk_test_pairs(group, other, senders, SK_OTHERS_RADIO, link->senders);
        }
        if (!link->whole && other == group) {
            SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
                sk_store_wide_words(link->senders + first,
                                    sk_load_wide_words(link->senders + first) | sk_own_bits(first));
            }
        }
        link += senders || other == group;
    }
    return link;
}

SK_INLINE void sk_use_group(const SkCrowdScratch *crowd, uint32_t group) {
    crowd->used_groups[group / 64] |= UINT64_C(1) << group % 64;
}

SK_INLINE void sk_add_perceived(const SkCrowdScratch *crowd, uint32_t group, unsigned first,
                                SkWideWords bits) {
    uint32_t *row = crowd->perceived + (size_t)group * SK_SLOTS_PER_WORD + first;
    sk_store_wide_words(row, sk_load_wide_words(row) | bits);
}

// Allies report themselves, and the agents that they see.
SK_INLINE void sk_listen(const SkCrowdScratch *restrict crowd, SkRelation relation,
                         const SkRadioLink *link) {
    const SkReports *seen = &crowd->seen[relation];
    const SkReport *report = seen->reports + seen->starts[link->group],
                   *end = seen->reports + seen->starts[link->group + 1];
    if (relation == SK_ALLIES) {
        sk_use_group(crowd, link->group);
    }
    if (link->whole) {
        crowd->perceived_by_all[link->group] |=
            relation == SK_ALLIES ? crowd->groups[link->group].alive : 0;
        for (; report < end; report++) {
            if (!crowd->perceived_by_all[report->group]) { // or each write would wait for the last
                sk_use_group(crowd, report->group);
            }
            crowd->perceived_by_all[report->group] |= report->seen_by_any;
        }
        return;
    }
    SkWideWords senders[SK_SLOTS_PER_WORD / SK_WIDE_LANES];
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        senders[first / SK_WIDE_LANES] = sk_load_wide_words(link->senders + first);
        if (relation == SK_ALLIES) {
            sk_add_perceived(crowd, link->group, first, senders[first / SK_WIDE_LANES]);
        }
    }
    for (; report < end; report++) {
        const uint32_t group = report->group;
        sk_use_group(crowd, group);
        SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
            sk_add_perceived(crowd, group, first,
                             sk_read_report(report, senders[first / SK_WIDE_LANES]));
        }
    }
}

// Adds the shots of the squads that have a bit.
SK_INLINE void sk_hear_shots(const SkWorld *world, const SkSlotGroup *group, uint32_t squads) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    const float range2 = sk_greatest_of(group->hearing2, group->alive);
    const uint32_t *end = sk_list_groups(world, squads, group->box, range2);
    for (const uint32_t *near = crowd->near; near < end; near++) {
        const SkSlotGroup *other = &crowd->groups[*near];
        if (other->fired) {
            uint32_t heard[SK_SLOTS_PER_WORD];
            sk_test_pairs(group, other, other->fired, SK_OWN_HEARING, heard);
            sk_use_group(crowd, *near);
            SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
                sk_add_perceived(crowd, *near, first, sk_load_wide_words(heard + first));
            }
        }
    }
}
