// Pools what a squad's members perceive and remember of other agents.
#include "game/search/sightings.h"

#include "sim/perception/percept.h"

#include <string.h>

static void note(const SkPercept *percept, SkThing thing, SkSighting *sightings) {
    if (thing.id == SK_NOTHING) {
        return;
    }
    SkSighting *sighting = &sightings[thing.id];
    const int32_t age = sk_age_ticks(percept, thing);
    if (sighting->known && sighting->age <= age) {
        return;
    }
#define READ_FIELD(name) SK_LAST_KNOWN(percept, thing, name),
    *sighting = (SkSighting){.known = true,
                             .age = age,
                             .looks = {SK_VISIBLE_FIELDS(READ_FIELD)},
                             .weapon_ready = sk_known_weapon_ready(percept, thing),
                             .carrying = sk_known_carrying(percept, thing)};
#undef READ_FIELD
}

// Not sk_list_known(), which stops at the nearest few.
static void note_enemies(const SkWorld *world, const SkPercept *percept, SkSighting *sightings) {
    const SkSetWord *word, *end;
    for (sk_known_words(percept, SK_ENEMIES, &word, &end); word < end; word++) {
        for (uint32_t bits = (uint32_t)word->bits[percept->slot % SK_BLOCK]; bits;
             bits &= bits - 1) {
            const int slot = word->first_slot + __builtin_ctz(bits);
            const SkBody body = sk_slot_body(world->blocks, slot);
            note(percept, (SkThing){sk_position(body), sk_agent_of(body), slot}, sightings);
        }
    }
    const SkMemory *memory = sk_memory(world, percept->agent, SK_ENEMIES);
    for (uint32_t used = (uint32_t)SK_FIELD(percept->self, knows[SK_ENEMIES].remembered); used;
         used &= used - 1) {
        note(percept, sk_remembered_thing(memory, SK_ENEMIES, __builtin_ctz(used)), sightings);
    }
}

static void note_bystanders(const SkPercept *percept, SkSighting *sightings) {
    const SkSquadDef *squads = sk_scenario(percept)->squads;
    for (SkSquad other = 0; other < SK_TEAM_COUNT; other++) {
        if (other == percept->squad || squads[percept->squad].enemies >> other & 1) {
            continue;
        }
        for (int index = 0; index < squads[other].count; index++) {
            note(percept, sk_sighting_of(percept, squads[other].first + index), sightings);
        }
    }
}

void sk_pool_sightings(SkWorld *world, SkSquad squad, SkSighting *sightings) {
    memset(sightings, 0, (size_t)world->model->scenario->agent_count * sizeof *sightings);
    for (int index = 0; index < world->progress->alive[squad]; index++) {
        const SkPercept percept = sk_percept(world, sk_living_of(world, squad)[index]);
        note_enemies(world, &percept, sightings);
        note_bystanders(&percept, sightings);
    }
}

bool sk_squad_sees(SkWorld *world, SkSquad squad, SkVec2 at) {
    for (int index = 0; index < world->progress->alive[squad]; index++) {
        const SkPercept percept = sk_percept(world, sk_living_of(world, squad)[index]);
        if (sk_sees_point(&percept, at)) {
            return true;
        }
    }
    return false;
}
