// Extends queries to props and bystanders (agents that are neither allies nor enemies). Perception
// doesn't track those, so they are looked for when a query asks.
#include "game/senses/rule_senses.h"
#include "game/senses/senses.h"
#include "sim/rules/rules.h"

// The nearest so far, nearest first.
typedef struct {
    SkThing *things;
    int count;
    SkVec2 from;
    float handedness;
} NearestList;

// The game's handedness breaks ties, since the order of a scenario's list may favour a side.
static bool comes_before(const NearestList *list, SkVec2 a, SkVec2 b) {
    const float nearer = sk_distance2(b, list->from) - sk_distance2(a, list->from);
    return nearer != 0 ? nearer > 0 : (a.x != b.x ? a.x - b.x : a.y - b.y) * list->handedness > 0;
}

static void offer(NearestList *list, SkThing thing) {
    int at = list->count;
    list->count += list->count < SK_CONSIDERED;
    for (; at > 0 && comes_before(list, thing.at, list->things[at - 1].at); at--) {
        if (at < SK_CONSIDERED) {
            list->things[at] = list->things[at - 1];
        }
    }
    if (at < SK_CONSIDERED) {
        list->things[at] = thing;
    }
}

// A bit for each squad that is neither its own nor an enemy.
static uint32_t bystanders_of(const SkScenario *scenario, SkSquad squad) {
    const uint32_t all = scenario->squads[SK_NEUTRAL].count ? (1u << SK_TEAM_COUNT) - 1 : 0;
    return all & ~(1u << squad | scenario->squads[squad].enemies);
}

static bool asks_for_props(const SkScenario *scenario, const int32_t *tags, int tag_count) {
    bool asks = false;
    for (int index = 0; scenario->rules.prop_count && index < tag_count; index++) {
        asks |= scenario->rules.is_prop_tag[tags[index]];
    }
    return asks;
}

static bool asks_for_a_side(const int32_t *tags, int tag_count) {
    return sk_lists_tag(tags, tag_count, SK_TAG_ALLY) ||
           sk_lists_tag(tags, tag_count, SK_TAG_ENEMY);
}

static int list_props(const SkPercept *percept, SkFilter filter, NearestList list) {
    const SkScenario *scenario = sk_scenario(percept);
    for (int prop = 0; prop < scenario->rules.prop_count; prop++) {
        const SkThing thing = sk_known_prop_if(percept, prop, filter);
        if (thing.id != SK_NOTHING) {
            offer(&list, thing);
        }
    }
    return list.count;
}

static int list_bystanders(const SkPercept *percept, SkFilter filter, NearestList list) {
    const SkScenario *scenario = sk_scenario(percept);
    for (uint32_t left = bystanders_of(scenario, percept->squad); left; left &= left - 1) {
        const SkSquadDef *squad = &scenario->squads[__builtin_ctz(left)];
        for (int agent = squad->first; agent < squad->first + squad->count; agent++) {
            const SkThing thing = sk_sighting_of(percept, agent);
            if (thing.id != SK_NOTHING && sk_matches_filter(scenario, filter, agent, SK_NONE)) {
                offer(&list, thing);
            }
        }
    }
    return list.count;
}

static int candidates(void *host, const int32_t *tags, int tag_count,
                      SkThing out[SK_MAX_CANDIDATES]) {
    _Static_assert(SK_MAX_CANDIDATES >= 4 * SK_CONSIDERED, "enemies, allies, props, bystanders");
    const SkPercept *percept = sk_percept_of(host);
    const SkFilter filter = {tags, tag_count};
    int count = sk_known_with_tags(host, tags, tag_count, out);
    NearestList list = {out + count, 0, sk_position(percept->self), sk_handedness(percept)};
    if (asks_for_props(sk_scenario(percept), tags, tag_count)) {
        count += list_props(percept, filter, list);
    }
    list.things = out + count;
    return asks_for_a_side(tags, tag_count) ? count
                                            : count + list_bystanders(percept, filter, list);
}

static bool can_batch(const void *context, const int32_t *tags, int tag_count) {
    const SkScenario *scenario = context;
    return !asks_for_props(scenario, tags, tag_count) &&
           (!bystanders_of(scenario, SK_NEUTRAL) || asks_for_a_side(tags, tag_count));
}

SkThing sk_recall_entity(void *host, int32_t id) {
    const SkPercept *percept = sk_percept_of(host);
    const SkThing kept = {.id = id};
    if (sk_is_prop(kept)) {
        return sk_known_prop(percept, sk_prop_of(kept));
    }
    const SkScenario *scenario = sk_scenario(percept);
    const bool is_bystander =
        bystanders_of(scenario, percept->squad) >> scenario->agents[id].squad & 1;
    return is_bystander ? sk_sighting_of(percept, id) : sk_recall(percept, id);
}

void sk_add_props_and_bystanders(SkVocabulary *vocabulary, const SkScenario *scenario) {
    if (scenario->rules.prop_count > 0 || bystanders_of(scenario, SK_NEUTRAL)) {
        vocabulary->candidates = candidates;
        vocabulary->recall = sk_recall_entity;
        vocabulary->can_batch = can_batch;
        vocabulary->context = scenario;
    }
}
