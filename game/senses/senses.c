// The table of the basic senses, and that of the members of things (`it.health`).
#include "game/senses/senses.h"

#include "game/movement/cover.h"
#include "game/senses/batched_queries.h"
#include "game/senses/define_sense.h"
#include "game/senses/places.h"
#include "game/senses/tactical_senses.h"
#include "game/senses/weakest.h"
#include "sim/rules/rules.h"
#include "sim/world/combat.h"

SK_SENSE(read_self) {
    return sk_as_thing(sk_itself(percept));
}

SK_SENSE(read_ahead) {
    const SkThing thing = arguments[0].thing;
    const float metres = arguments[1].number;
    if (thing.id == SK_NOTHING || !isfinite(metres)) {
        return sk_as_thing(sk_nothing());
    }
    return sk_as_thing(
        sk_point(sk_add(thing.at, sk_scale(sk_thing_facing(percept, thing), metres))));
}

SK_BATCHED_SENSE(read_visible) {
    const SkThing thing = arguments[0].thing;
    return sk_as_truth(
        thing.id != SK_NOTHING && sk_is_current(thing) &&
        (thing.id >= 0 ? sk_sees_agent(percept, thing) : sk_sees_point(percept, thing.at)));
}

SK_BATCHED_SENSE(read_in_range) {
    const SkThing thing = arguments[0].thing;
    const float reach =
        sk_reach(SK_STAT(percept->self, range), percept->self, SK_STAT_OF(percept, thing, radius));
    return sk_as_truth(thing.id != SK_NOTHING &&
                       sk_distance2(thing.at, sk_position(percept->self)) <= reach * reach);
}

SK_SENSE(read_in_cover) {
    const SkTerrain *terrain = sk_terrain(percept);
    const SkCell cell = sk_body_cell(percept->self);
    const SkThing threat = sk_nearest_of(percept, SK_ENEMIES);
    return sk_as_truth(threat.id == SK_NOTHING
                           ? sk_cover_sides(terrain, cell) != 0
                           : sk_body_is_covered(percept, sk_position(percept->self),
                                                SK_STAT(percept->self, radius), threat.at));
}

static float seconds_until(const SkPercept *percept, int32_t tick) {
    return sk_max(sk_seconds(tick - sk_now(percept)), 0);
}

SK_SENSE(read_stalled) {
    return sk_as_number(sk_seconds(sk_stalled_ticks(percept)));
}

#define BLOCK_SENSE(name, row, needs, meaning)                                                     \
    { name, "", SK_NUMBER, NULL, offsetof(SkBlock, row), needs, name, meaning }
#define STAT_SENSE(name, lowest, highest, whole, unit, meaning)                                    \
    BLOCK_SENSE(#name, stats.name, 0, meaning),

static const SkSense SENSES[] = {
    BLOCK_SENSE("health", now.health, 0, "health now"),
    BLOCK_SENSE("ammo", now.ammo, 0, "shots left"),
    BLOCK_SENSE("supplies", now.supplies, 0, "uses of aid left"),
    BLOCK_SENSE("time", time, 0, "seconds since the game began"),
    BLOCK_SENSE("enemies", knows[SK_ENEMIES].count, 0, "how many enemies it knows of"),
    BLOCK_SENSE("allies", knows[SK_ALLIES].count, SK_NEEDS_ALLIES, "how many allies it knows of"),
    BLOCK_SENSE("under_fire", under_fire, 0, "whether it was shot at in the last 2 seconds"),
    {"in_cover", "", SK_NUMBER, read_in_cover, 0, 0, "in_cover",
     "whether low cover or a wall beside it shields it from the nearest enemy; with none known, "
     "whether it is beside low cover"},
    BLOCK_SENSE("reloading", reloading, 0, "seconds until it can shoot again"),
    {"stalled", "", SK_NUMBER, read_stalled, 0, 0, "stalled",
     "seconds for which it has tried to move and got nowhere"},
    {"self", "", SK_THING, read_self, 0, 0, "self", "the agent itself"},
    {"nearest_enemy", "", SK_THING, NULL, offsetof(SkBlock, knows[SK_ENEMIES].nearest), 0,
     "nearest_enemy", "the nearest enemy that it knows of"},
    {"nearest_ally", "", SK_THING, NULL, offsetof(SkBlock, knows[SK_ALLIES].nearest),
     SK_NEEDS_ALLIES, "nearest_ally", "the nearest ally that it knows of"},
    {"weakest_enemy", "", SK_THING, sk_read_weakest, SK_ENEMIES, 0, "weakest_enemy",
     "the enemy with the lowest share of its health; the nearest of equals"},
    {"weakest_ally", "", SK_THING, sk_read_weakest, SK_ALLIES, SK_NEEDS_ALLIES, "weakest_ally",
     "the ally with the lowest share of its health; the nearest of equals"},
    {"base", "", SK_THING, NULL, offsetof(SkBlock, bases[SK_ALLIES]), 0, "base",
     "its squad's base"},
    {"enemy_base", "", SK_THING, NULL, offsetof(SkBlock, bases[SK_ENEMIES]), 0, "enemy_base",
     "the other squad's base"},
    {"ahead", "tn", SK_THING, read_ahead, 0, 0, "ahead(thing, metres)",
     "the point that far in front of an agent"},
    {"visible", "t", SK_NUMBER, read_visible, 0, 0, "visible(thing)",
     "whether it sees the thing itself, now"},
    {"in_range", "t", SK_NUMBER, read_in_range, 0, 0, "in_range(thing)",
     "whether the thing is within its weapon's range"},
    SK_FIXED_STATS(STAT_SENSE)};

static float read_last_known(void *host, SkThing thing, uint32_t offset) {
    return thing.id < 0 ? NAN : sk_last_known(sk_percept_of(host), thing, offset);
}

static float read_stat(void *host, SkThing thing, uint32_t offset) {
    return thing.id < 0 ? NAN : sk_known_stat(sk_percept_of(host), thing, offset);
}

static float read_age(void *host, SkThing thing, __attribute__((unused)) uint32_t data) {
    return sk_seconds(sk_age_ticks(sk_percept_of(host), thing));
}

static float read_known_reloading(void *host, SkThing thing,
                                  __attribute__((unused)) uint32_t data) {
    const SkPercept *percept = sk_percept_of(host);
    return thing.id < 0 ? NAN : seconds_until(percept, sk_known_weapon_ready(percept, thing));
}

static float read_known_carrying(void *host, SkThing thing, __attribute__((unused)) uint32_t data) {
    return thing.id < 0 ? NAN : sk_known_carrying(sk_percept_of(host), thing);
}

#define STAT_MEMBER(name, lowest, highest, whole, unit, meaning)                                   \
    {#name, read_stat, offsetof(SkStats, name), meaning},

static const SkMember MEMBERS[] = {
    {"health", read_last_known, offsetof(SkVisibleState, health), "its health, as last known"},
    {"ammo", read_last_known, offsetof(SkVisibleState, ammo), "its ammunition, as last known"},
    {"supplies", read_last_known, offsetof(SkVisibleState, supplies),
     "its supplies, as last known"},
    {"reloading", read_known_reloading, 0,
     "seconds until it can shoot again, by its last known shot"},
    {"carrying", read_known_carrying, 0, "its ore, or 1 with a flag, as last known"},
    {"facing_x", read_last_known, offsetof(SkVisibleState, facing_x),
     "the x of the unit vector along which it faces, as last known"},
    {"facing_y", read_last_known, offsetof(SkVisibleState, facing_y), "the y of that vector"},
    {"velocity_x", read_last_known, offsetof(SkVisibleState, vx),
     "the x of its velocity in m/s, as last known"},
    {"velocity_y", read_last_known, offsetof(SkVisibleState, vy), "the y of its velocity"},
    {"age", read_age, 0, "seconds since it was last seen, heard or told of"},
    SK_FIXED_STATS(STAT_MEMBER)};

static bool has_tag(void *host, SkThing entity, int32_t tag) {
    const SkPercept *percept = sk_percept_of(host);
    return sk_has_tag(sk_scenario(percept), entity.id, tag, (int32_t)percept->squad);
}

int sk_known_with_tags(void *host, const int32_t *tags, int tag_count,
                       SkThing out[SK_MAX_CANDIDATES]) {
    const SkPercept *percept = sk_percept_of(host);
    const int enemies = sk_list_tagged(percept, SK_ENEMIES, tags, tag_count, out);
    return enemies + sk_list_tagged(percept, SK_ALLIES, tags, tag_count, out + enemies);
}

static uint32_t query_needs(const int32_t *tags, int tag_count) {
    return sk_lists_tag(tags, tag_count, SK_TAG_ENEMY) ? 0 : SK_NEEDS_ALLIES;
}

static SkThing recall(void *host, int32_t id) {
    return sk_recall(sk_percept_of(host), id);
}

static int32_t row_of(const SkMember *member) {
    const size_t rows =
        member->read == read_last_known ? offsetof(SkBlock, now) : offsetof(SkBlock, stats);
    return member->read == read_last_known || member->read == read_stat
               ? (int32_t)(rows + (size_t)member->data * SK_BLOCK)
           : member->read == read_age ? SK_ZERO_UNLESS_REMEMBERED
                                      : SK_NO_ROW;
}

static const SkBatchedSense BATCHED_SENSES[] = {
    {SK_BATCHED_FORM(read_visible), .is_boolean = true, .zero_if_remembered = true},
    {SK_BATCHED_FORM(read_in_range), .is_boolean = true},
    {0},
};

static const SkBatchedSense *find_form(const SkBatchedSense *table, const SkSense *sense) {
    while (table->read && table->read != sense->read) {
        table++;
    }
    return table->read ? table : NULL;
}

static const SkBatchedSense *batched_form(const SkSense *sense) {
    const SkBatchedSense *basic = find_form(BATCHED_SENSES, sense);
    return basic ? basic : find_form(SK_BATCHED_TACTICAL_SENSES, sense);
}

static void mark_used(bool *unused, const int32_t *tags, int tag_count) {
    for (int index = 0; index < tag_count; index++) {
        unused[tags[index]] = false;
    }
}

static const bool *find_unused_tags(const SkScenario *scenario, SkArena *arena) {
    bool *unused = SK_NEW(arena, bool, scenario->tag_count);
    for (int tag = SK_TAG_ENEMY + 1; tag < scenario->tag_count; tag++) {
        unused[tag] = true;
    }
    for (int agent = 0; agent < scenario->agent_count; agent++) {
        mark_used(unused, scenario->agents[agent].tags, scenario->agents[agent].tag_count);
    }
    for (int prop = 0; prop < scenario->rules.prop_count; prop++) {
        mark_used(unused, scenario->rules.props[prop].tags, scenario->rules.props[prop].tag_count);
    }
    return unused;
}

void sk_add_fast_paths(SkVocabulary *vocabulary, const SkScenario *scenario, SkArena *arena) {
    // A query is one long chain of dependent steps, which the mask registers of AVX-512 lengthen.
    const SkIsa widest = sk_isa(), isa = widest == SK_ISA_AVX512 ? SK_ISA_AVX2 : widest;
    SkBatchReaders readers = SK_ISA_PICK(isa, sk_batch_readers)();
    readers.batching.places = sk_find_places;
    readers.batching.row_of = row_of;
    readers.batching.batched_form = batched_form;
    readers.batching.is_unused_tag = find_unused_tags(scenario, arena);
    readers.batching.read_self = read_self;
    readers.batching.own_tags_at = offsetof(SkBlock, derived.tags);
    readers.batching.own_tag_mask = ~(1u << SK_TAG_ALLY | 1u << SK_TAG_ENEMY);
    vocabulary->batching = sk_arena_copy(arena, &readers.batching, 1, sizeof readers.batching);
    SkSense *senses =
        sk_arena_copy(arena, vocabulary->senses, vocabulary->sense_count, sizeof *senses);
    for (SkSense *sense = senses; sense < senses + vocabulary->sense_count; sense++) {
        sense->read = sense->read == sk_read_weakest ? readers.read_weakest : sense->read;
    }
    vocabulary->senses = senses;
    // Twice the margin, so that rounding can't matter.
    const float widest_body = SK_STAT_ROWS[offsetof(SkStats, radius) / sizeof(float)].highest;
    vocabulary->reach =
        (SkRangeSense){read_in_range, offsetof(SkBlock, stats.range),
                       offsetof(SkBlock, stats.radius), widest_body + 2 * SK_REACH_MARGIN};
}

SkVocabulary sk_squad_vocabulary(const SkScenario *scenario) {
    return (SkVocabulary){.senses = SENSES,
                          .sense_count = SK_COUNT(SENSES),
                          .members = MEMBERS,
                          .member_count = SK_COUNT(MEMBERS),
                          .tags = scenario->tag_names,
                          .tag_count = (size_t)scenario->tag_count,
                          .x_offset = offsetof(SkBlock, now.x),
                          .y_offset = offsetof(SkBlock, now.y),
                          .fact_stride = sizeof(SkRow),
                          .has_tag = has_tag,
                          .candidates = sk_known_with_tags,
                          .query_needs = query_needs,
                          .recall = recall};
}
