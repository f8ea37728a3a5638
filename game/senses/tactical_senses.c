// The table of the tactical senses. They use only the map and what the agent last knew of others,
// so they can be wrong about an agent that it only remembers.
#include "game/senses/tactical_senses.h"

#include "game/movement/cover.h"
#include "game/senses/define_sense.h"
#include "game/senses/places.h"
#include "sim/expr/eval/argmin.h"
#include "sim/map/passage_width.h"
#include "sim/world/combat.h"

#include <string.h>

// The tangent of 10 degrees: how far beside an agent's facing its target may be.
#define AIM_TOLERANCE 0.1763f

static bool is_on_map(const SkPercept *percept, SkThing thing) {
    return thing.id != SK_NOTHING && sk_is_on_map(&sk_terrain(percept)->floor, thing.at);
}

static bool has_line(const SkPercept *percept, SkThing a, SkThing b) {
    if (!is_on_map(percept, a) || !is_on_map(percept, b)) {
        return false;
    }
    // Sight is symmetric. An agent's window is likely to be cached, and serves every place.
    SkSightCache *sight = &sk_terrain(percept)->sight;
    const SkCell from = sk_cell_of(percept, a.id >= 0 ? a.at : b.at);
    const SkCell to = sk_cell_of(percept, a.id >= 0 ? b.at : a.at);
    return sk_grid_open(&sight->clear, from.x, from.y) && sk_grid_open(&sight->clear, to.x, to.y) &&
           sk_in_sight(sight, from, to);
}

// A point or a prop stands for the agent itself, were it there.
static SkThing occupant(const SkPercept *percept, SkThing thing) {
    return thing.id >= 0 ? thing : sk_itself(percept);
}

static bool can_see(const SkPercept *percept, SkThing viewer, SkThing thing) {
    const SkView view = sk_known_view(percept, occupant(percept, viewer));
    const SkVec2 offset = sk_sub(thing.at, viewer.at);
    const float distance2 = sk_dot(offset, offset);
    const float ahead = sk_dot(offset, sk_thing_facing(percept, viewer));
    return distance2 <= view.distance2 &&
           (viewer.id < 0 || view.cone * distance2 <= ahead * fabsf(ahead)) &&
           has_line(percept, viewer, thing);
}

SK_BATCHED_SENSE(read_line_of_sight) {
    return sk_as_truth(has_line(percept, arguments[0].thing, arguments[1].thing));
}

SK_BATCHED_SENSE(read_can_see) {
    return sk_as_truth(can_see(percept, arguments[0].thing, arguments[1].thing));
}

// The squared distance within which one could fire at the other; negative if at none.
static inline float firing_range2(const SkPercept *percept, SkThing from, SkThing to) {
    const SkThing shooter = occupant(percept, from), target = occupant(percept, to);
    const float touching = SK_STAT_OF(percept, shooter, radius) +
                           SK_STAT_OF(percept, target, radius) + SK_REACH_MARGIN;
    const float reach = sk_max(SK_STAT_OF(percept, shooter, range), touching);
    return SK_STAT_OF(percept, shooter, damage) > 0 && SK_LAST_KNOWN(percept, shooter, ammo) >= 1
               ? sk_min(reach * reach, sk_known_view(percept, shooter).distance2)
               : -1;
}

SK_BATCHED_SENSE(read_can_hit) {
    const SkThing from = arguments[0].thing, to = arguments[1].thing;
    return sk_as_truth(sk_distance2(from.at, to.at) <= firing_range2(percept, from, to) &&
                       has_line(percept, from, to));
}

SK_BATCHED_SENSE(read_covered) {
    const SkThing thing = arguments[0].thing, threat = arguments[1].thing;
    return sk_as_truth(
        is_on_map(percept, thing) && threat.id != SK_NOTHING &&
        sk_body_is_covered(percept, thing.at, SK_STAT_OF(percept, thing, radius), threat.at));
}

// Three of the senses above for all the places of `best_place`, with what those share worked out
// once. Each must agree with its sense; batched_queries_test.c compares them.

static void narrow_to_covered(void *host, SkThing threat, const SkPlaces *places,
                              SkPlaceBits *bits) {
    const SkPercept *percept = sk_percept_of(host);
    if (threat.id == SK_NOTHING || !sk_keep_places(bits, &places->marked[SK_BESIDE_OBSTACLE])) {
        *bits = (SkPlaceBits){0};
        return;
    }
    SkPlaceBits exposed = *bits;
    sk_keep_places_in_sight(percept, threat.at, places, &exposed);
    const SkCell middle = sk_cell_of(percept, places->centre);
    for (size_t word = 0; word < SK_PLACE_WORDS; word++) {
        bits->words[word] ^= exposed.words[word];
        exposed.words[word] &= places->marked[SK_BESIDE_LOW_COVER].words[word];
    }
    SK_EACH_PLACE(index, &exposed) {
        // A point has no radius, so its front is its own cell.
        bits->words[index / 64] |=
            (uint64_t)sk_behind_low_cover(sk_terrain(percept), sk_place_cell(places, middle, index),
                                          threat.at)
            << index % 64;
    }
}

static void narrow_to_seen(const SkPercept *percept, SkThing other, float within2,
                           const SkPlaces *places, SkPlaceBits *bits) {
    const SkCell cell = sk_cell_of(percept, other.at);
    if (!is_on_map(percept, other) ||
        !sk_grid_open(&sk_terrain(percept)->sight.clear, cell.x, cell.y)) {
        *bits = (SkPlaceBits){0};
        return;
    }
    SK_EACH_PLACE(index, bits) {
        bits->words[index / 64] ^=
            (uint64_t) !(sk_distance2(sk_place_at(places, index), other.at) <= within2)
            << index % 64;
    }
    sk_keep_places_in_sight(percept, other.at, places, bits);
}

static void narrow_to_in_line(void *host, SkThing other, const SkPlaces *places,
                              SkPlaceBits *bits) {
    narrow_to_seen(sk_percept_of(host), other, INFINITY, places, bits);
}

static void narrow_to_hitting(void *host, SkThing target, const SkPlaces *places,
                              SkPlaceBits *bits) {
    const SkPercept *percept = sk_percept_of(host);
    narrow_to_seen(percept, target, firing_range2(percept, sk_itself(percept), target), places,
                   bits);
}

static void narrow_to_exposed(void *host, SkThing shooter, const SkPlaces *places,
                              SkPlaceBits *bits) {
    const SkPercept *percept = sk_percept_of(host);
    narrow_to_seen(percept, shooter, firing_range2(percept, shooter, sk_itself(percept)), places,
                   bits);
}

SK_SENSE(read_target_of) {
    const SkThing shooter = arguments[0].thing;
    if (shooter.id < 0) {
        return sk_as_thing(sk_nothing());
    }
    const SkScenario *scenario = sk_scenario(percept);
    const uint32_t enemies = scenario->squads[scenario->agents[shooter.id].squad].enemies;
    SkThing known[1 + 2 * SK_CONSIDERED];
    known[0] = sk_itself(percept);
    int count = 1;
    if (enemies >> percept->squad & 1) {
        count += sk_list_known(percept, SK_ALLIES, 0, known + count);
    }
    if (enemies & scenario->squads[percept->squad].enemies) {
        count += sk_list_known(percept, SK_ENEMIES, 0, known + count);
    }
    const SkVec2 facing = sk_thing_facing(percept, shooter);
    SkLeast least = sk_none_offered();
    for (const SkThing *other = known; other < known + count; other++) {
        const SkVec2 offset = sk_sub(other->at, shooter.at);
        const float ahead = sk_dot(facing, offset), aside = fabsf(sk_cross(facing, offset));
        if (enemies >> scenario->agents[other->id].squad & 1 && aside < AIM_TOLERANCE * ahead &&
            can_see(percept, shooter, *other) &&
            sk_takes_lead(&least, aside / ahead, sk_dot(offset, offset))) {
            least.thing = *other;
        }
    }
    return sk_as_thing(least.thing);
}

SK_BATCHED_SENSE(read_passage_width) {
    const SkThing thing = arguments[0].thing;
    return sk_as_number(thing.id == SK_NOTHING ? NAN
                        : is_on_map(percept, thing)
                            ? sk_passage_width(sk_terrain(percept), sk_cell_of(percept, thing.at))
                            : 0);
}

static SkValue read_walkable(void *host, const SkValue *arguments,
                             __attribute__((unused)) uint32_t data) {
    const SkThing thing = arguments[0].thing;
    return sk_as_truth(thing.id != SK_NOTHING && sk_is_walkable(host, thing.at));
}

static SkValue read_path_distance(void *host, const SkValue *arguments,
                                  __attribute__((unused)) uint32_t data) {
    const SkThing from = arguments[0].thing, to = arguments[1].thing;
    const SkPercept *percept = sk_percept_of(host);
    return sk_as_number(is_on_map(percept, from) && is_on_map(percept, to)
                            ? sk_path_distance(host, from.at, to.at)
                            : INFINITY);
}

static const SkSense SENSES[] = {
    {"line_of_sight", "tt", SK_NUMBER, read_line_of_sight, 0, 0, "line_of_sight(thing, other)",
     "whether no wall is between them, at any distance"},
    {"can_see", "tt", SK_NUMBER, read_can_see, 0, 0, "can_see(viewer, thing)",
     "whether the thing is in the viewer's cone with no wall between; from a point, whether it "
     "could see the thing from there"},
    {"can_hit", "tt", SK_NUMBER, read_can_hit, 0, 0, "can_hit(shooter, thing)",
     "whether the shooter could fire at the thing without moving, once turned and reloaded; a "
     "point stands for the agent, were it there"},
    {"covered", "tt", SK_NUMBER, read_covered, 0, 0, "covered(thing, threat)",
     "whether low cover or a wall beside the thing shields it from the threat"},
    {"target_of", "t", SK_THING, read_target_of, 0, SK_NEEDS_ALLIES, "target_of(agent)",
     "whom that agent aims at: the enemy of it that it sees most nearly ahead, within 10 degrees"},
    {"walkable", "t", SK_NUMBER, read_walkable, 0, 0, "walkable(thing)",
     "whether its body fits on the floor there"},
    {"path_distance", "tt", SK_NUMBER, read_path_distance, 0, 0, "path_distance(from, to)",
     "metres along the route that it would walk; infinite if there is none"},
    {"passage_width", "t", SK_NUMBER, read_passage_width, 0, 0, "passage_width(thing)",
     "metres across the floor there at its narrowest, up to 10; 0 off the floor"},
};

const SkBatchedSense SK_BATCHED_TACTICAL_SENSES[] = {
    {SK_BATCHED_FORM(read_line_of_sight), .is_boolean = true,
     .narrow_places = {narrow_to_in_line, narrow_to_in_line}},
    {SK_BATCHED_FORM(read_can_see), .is_boolean = true},
    {SK_BATCHED_FORM(read_can_hit), .is_boolean = true,
     .narrow_places = {narrow_to_hitting, narrow_to_exposed}},
    {SK_BATCHED_FORM(read_covered), .is_boolean = true, .narrow_places = {narrow_to_covered}},
    {SK_BATCHED_FORM(read_passage_width)},
    {0},
};

void sk_add_tactical_senses(SkVocabulary *vocabulary, SkArena *arena) {
    const size_t usual = vocabulary->sense_count;
    vocabulary->sense_count += SK_COUNT(SENSES);
    SkSense *senses = SK_NEW(arena, SkSense, vocabulary->sense_count);
    vocabulary->senses = memcpy(senses, vocabulary->senses, usual * sizeof *senses);
    memcpy(senses + usual, SENSES, sizeof SENSES);
    vocabulary->places = sk_list_places;
}
