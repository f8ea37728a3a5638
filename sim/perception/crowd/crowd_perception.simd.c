// Perception in a large game: contacts, sight, radio, hearing and memory, for one slot group of
// observers at a time.
#include "sim/perception/contacts.h"
#include "sim/perception/crowd/crowd_knowledge.h"
#include "sim/perception/crowd/crowd_vision.h"
#include "sim/world/phases.h"

static void find_contacts(SkWorld *world, const SkSlotGroup *group) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    const float range =
        sk_greatest_of(group->contact_range, group->alive) + world->model->longest_contact_range;
    const float range2 = range * range * 1.001f;
    uint32_t *end = crowd->near;
    uint32_t *touching = crowd->lost; // which is free until knowledge is updated
    for (SkSquad turn = 0; turn < world->model->team_count; turn++) {
        end = sk_list_squad_groups(crowd, &world->model->squads[sk_squad_in_turn(world, turn)],
                                   group->box, range2, end);
    }
    for (const uint32_t *near = crowd->near; near < end; near++) {
        const SkSlotGroup *other = &crowd->groups[*near];
        sk_test_pairs(group, other, sk_slots_in_range(other, group->box, range2), SK_CONTACT_RANGE,
                      touching + (size_t)*near * SK_SLOTS_PER_WORD);
    }
    SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
        uint32_t *own = touching + (size_t)group->number * SK_SLOTS_PER_WORD + first;
        sk_store_wide_words(own, sk_load_wide_words(own) & ~sk_own_bits(first));
    }
    for (int part = 0; part < group->block_count; part++) {
        for (const uint32_t *near = crowd->near; near < end; near++) {
            const SkInts rows =
                sk_load_ints((const int32_t *)touching + (size_t)*near * SK_SLOTS_PER_WORD +
                             (size_t)part * SK_BLOCK);
            sk_add_contacts(world, group->first_block + part, sk_first_slot(&crowd->groups[*near]),
                            rows, sk_union(rows));
        }
    }
}

// Appends reports of what a group sees of the squads that have a bit. Returns the lanes that see
// anyone.
static uint32_t look(const SkWorld *world, const SkSlotGroup *group, uint32_t squads,
                     SkReports *list) {
    const SkCrowdScratch *crowd = &world->scratch->crowd;
    const uint32_t *end = group->alive ? sk_list_groups(world, squads, group->box,
                                                        sk_greatest_of(group->view2, group->alive))
                                       : crowd->near;
    int32_t count = list->starts[group->number];
    sk_reserve_reports(list, (size_t)(count + (end - crowd->near) + 1));
    sk_see_groups(world, group, end);
    uint32_t reporters = 0;
    for (const uint32_t *near = crowd->near; near < end; near++) {
        uint32_t *seen = crowd->perceived + (size_t)*near * SK_SLOTS_PER_WORD;
        SkReport *report = &list->reports[count];
        sk_write_report(report, seen);
        SkWideWords any = {0};
        SK_EACH_WIDE(first, SK_SLOTS_PER_WORD) {
            any |= sk_load_wide_words(seen + first);
            reporters |= sk_wide_nonzero(sk_load_wide_words(seen + first)) << first;
            sk_store_wide_words(seen + first, (SkWideWords){0});
        }
        report->group = *near;
        report->seen_by_any = sk_wide_union(any);
        count += report->seen_by_any != 0;
    }
    list->starts[group->number + 1] = count;
    return reporters;
}

static void leave_sets_empty(SkSparseSets *sets, const SkSlotGroup *group) {
    for (int part = 0; part < group->block_count; part++) {
        sets->starts[group->first_block + part + 1] = sets->starts[group->first_block];
    }
}

// One squad's pass. `squads` has for each relation a bit for each squad, or none if it isn't
// tracked.
typedef struct {
    SkSquad squad;
    uint32_t squads[SK_RELATION_COUNT];
    bool anyone_reports, time_has_passed;
} Pass;

static void inform(SkWorld *world, const Pass *pass, const SkSlotGroup *group) {
    SkCrowdScratch *crowd = &world->scratch->crowd;
    const SkRadioLink *links_end = group->alive && pass->anyone_reports
                                       ? sk_find_radio_links(world, pass->squad, group)
                                       : crowd->links;
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        if (!group->alive || (relation == SK_ALLIES && !pass->squads[relation])) {
            leave_sets_empty(&crowd->next_known[relation], group);
            continue;
        }
        sk_prefetch_memories(world, group, relation);
        for (const SkRadioLink *link = crowd->links; link < links_end; link++) {
            sk_listen(crowd, relation, link);
        }
        if (world->model->squads[pass->squad].longest_hearing > 0) {
            sk_hear_shots(world, group, pass->squads[relation]);
        }
        sk_update_knowledge(world, group, relation, pass->time_has_passed);
    }
}

static void sense_squad(SkWorld *world, SkSquad squad, bool time_has_passed) {
    SkCrowdScratch *crowd = &world->scratch->crowd;
    const SkSquadLayout *own = &world->model->squads[squad];
    const bool tracks_allies = world->def.tracks_allies[squad];
    Pass pass = {squad,
                 {world->model->scenario->squads[squad].enemies, (uint32_t)tracks_allies << squad},
                 tracks_allies,
                 time_has_passed};
    crowd->seen[SK_ENEMIES].starts[own->first_group] =
        crowd->seen[SK_ALLIES].starts[own->first_group] = 0;
    for (int number = own->first_group; number < own->end_group; number++) {
        SkSlotGroup *group = &crowd->groups[number];
        group->reporters = look(world, group, pass.squads[SK_ENEMIES], &crowd->seen[SK_ENEMIES]);
        pass.anyone_reports |= group->reporters != 0;
        if (tracks_allies) {
            look(world, group, pass.squads[SK_ALLIES], &crowd->seen[SK_ALLIES]);
        }
    }
    for (int number = own->first_group; number < own->end_group; number++) {
        inform(world, &pass, &crowd->groups[number]);
    }
}

void SK_ISA_NAME(sk_sense_crowd)(SkWorld *world, bool time_has_passed) {
    SkCrowdScratch *crowd = &world->scratch->crowd;
    sk_pack_groups(world);
    for (SkSquad turn = 0; turn < world->model->team_count; turn++) {
        const SkSquadLayout *squad = &world->model->squads[sk_squad_in_turn(world, turn)];
        for (int number = squad->first_group; number < squad->end_group; number++) {
            if (crowd->groups[number].alive) {
                find_contacts(world, &crowd->groups[number]);
            }
        }
    }
    for (SkSquad squad = 0; squad < world->model->team_count; squad++) {
        sense_squad(world, squad, time_has_passed);
    }
    for (SkRelation relation = 0; relation < SK_RELATION_COUNT; relation++) {
        const SkSparseSets last = world->known[relation];
        world->known[relation] = crowd->next_known[relation];
        crowd->next_known[relation] = last;
    }
}
