// Lists and recalls the agents that one agent knows of: the percept's calls that aren't inline.
#define SK_PERCEPT_IMPLEMENTATION
#include "sim/perception/percept.h"

#include <string.h>

// The nearest SK_CONSIDERED agents so far, once more than that have been found.
typedef struct {
    SkThing *things;
    int farthest; // -1 until then
    SkVec2 from;
    float distances2[SK_CONSIDERED];
} NearestList;

static void find_farthest(NearestList *list) {
    // Distances order as their bits do, so one integer maximum finds the first of the farthest.
    uint64_t best = 0;
    for (uint32_t index = 0; index < SK_CONSIDERED; index++) {
        uint32_t bits;
        memcpy(&bits, &list->distances2[index], sizeof bits);
        const uint64_t key = (uint64_t)bits << 32 | ~index;
        best = key > best ? key : best;
    }
    list->farthest = (int)~(uint32_t)best;
}

static void replace_farthest(NearestList *list, SkThing thing) {
    if (list->farthest < 0) {
        for (int index = 0; index < SK_CONSIDERED; index++) {
            list->distances2[index] = sk_distance2(list->things[index].at, list->from);
        }
        find_farthest(list);
    }
    const float distance2 = sk_distance2(thing.at, list->from);
    if (distance2 < list->distances2[list->farthest]) {
        list->things[list->farthest] = thing;
        list->distances2[list->farthest] = distance2;
        find_farthest(list);
    }
}

// The tags asked for: as bits, and in a list of which only those without a bit matter.
typedef struct {
    uint32_t bits;
    const int32_t *list;
    int count;
} Tags;

static inline bool has_tags(const SkWorld *world, SkBody body, Tags tags) {
    bool has = ((uint32_t)SK_FIELD(body, derived.tags) & tags.bits) == tags.bits;
    for (int index = 0; index < tags.count && has; index++) {
        const SkAgentDef *agent = &world->model->scenario->agents[sk_agent_of(body)];
        has = tags.list[index] < SK_TAG_BITS ||
              sk_lists_tag(agent->tags, agent->tag_count, tags.list[index]);
    }
    return has;
}

static SkThing current_thing(SkBody body, int slot) {
    return (SkThing){sk_position(body), sk_agent_of(body), slot};
}

// Inlined, so that the usual case has no loop over a list.
__attribute__((always_inline)) static inline int
list_known(const SkPercept *percept, SkRelation relation, Tags tags, SkThing out[SK_CONSIDERED]) {
    const SkWorld *world = percept->private_world;
    const unsigned lane = (unsigned)percept->slot % SK_BLOCK;
    const SkSetWord *word, *end;
    sk_known_words(percept, relation, &word, &end);
    NearestList list;
    list.things = out;
    list.farthest = -1;
    list.from = sk_position(percept->self);
    int count = 0;
    for (; word < end; word++) {
        if (list.farthest >= 0 &&
            sk_least_distance2(percept, word) >= list.distances2[list.farthest]) {
            continue;
        }
        for (uint32_t bits = (uint32_t)word->bits[lane]; bits; bits &= bits - 1) {
            const int slot = word->first_slot + __builtin_ctz(bits);
            const SkBody body = sk_slot_body(world->blocks, slot);
            if (count < SK_CONSIDERED) {
                out[count] = current_thing(body, slot);
                count += has_tags(world, body, tags);
            } else if (has_tags(world, body, tags)) {
                replace_farthest(&list, current_thing(body, slot));
            }
        }
    }
    const SkMemory *memory = sk_memory(world, percept->agent, relation);
    for (uint32_t used = (uint32_t)SK_FIELD(percept->self, knows[relation].remembered); used;
         used &= used - 1) {
        const SkThing thing = sk_remembered_thing(memory, relation, __builtin_ctz(used));
        const bool fits =
            (!tags.bits && !tags.count) || has_tags(world, sk_body(world, thing.id), tags);
        if (fits && count < SK_CONSIDERED) {
            out[count++] = thing;
        } else if (fits) {
            replace_farthest(&list, thing);
        }
    }
    return count;
}

int sk_list_known(const SkPercept *percept, SkRelation relation, uint32_t tags,
                  SkThing out[SK_CONSIDERED]) {
    return list_known(percept, relation, (Tags){.bits = tags}, out);
}

int sk_list_tagged(const SkPercept *percept, SkRelation relation, const int32_t *tags,
                   int tag_count, SkThing out[SK_CONSIDERED]) {
    uint32_t bits = 0;
    bool all_have_bits = true;
    for (int index = 0; index < tag_count; index++) {
        bits |= tags[index] < SK_TAG_BITS ? 1u << tags[index] : 0;
        all_have_bits &= tags[index] < SK_TAG_BITS;
    }
    const uint32_t own = 1u << (relation == SK_ENEMIES ? SK_TAG_ENEMY : SK_TAG_ALLY);
    const uint32_t other = (1u << SK_TAG_ENEMY | 1u << SK_TAG_ALLY) & ~own;
    if (bits & other) {
        return 0;
    }
    return all_have_bits ? sk_list_known(percept, relation, bits & ~own, out)
                         : list_known(percept, relation, (Tags){bits & ~own, tags, tag_count}, out);
}

SkThing sk_recall(const SkPercept *percept, int32_t agent) {
    if (agent == percept->agent) {
        return sk_itself(percept);
    }
    const SkWorld *world = percept->private_world;
    const SkRelation relation =
        sk_is_enemy(percept, (SkThing){.id = agent}) ? SK_ENEMIES : SK_ALLIES;
    const SkSparseSets *known = &world->known[relation];
    const int block = percept->slot / SK_BLOCK, slot = world->slots[agent];
    for (int at = known->starts[block]; at < known->starts[block + 1]; at++) {
        const uint32_t bit = (uint32_t)(slot - known->words[at].first_slot);
        if (bit < SK_SLOTS_PER_WORD && known->words[at].bits[percept->slot % SK_BLOCK] >> bit & 1) {
            return current_thing(sk_body(world, agent), slot);
        }
    }
    const SkMemory *memory = sk_memory(world, percept->agent, relation);
    for (uint32_t used = (uint32_t)SK_FIELD(percept->self, knows[relation].remembered); used;
         used &= used - 1) {
        if (memory->agent[__builtin_ctz(used)] == agent) {
            return sk_remembered_thing(memory, relation, __builtin_ctz(used));
        }
    }
    return sk_nothing();
}
