// Reads, merges and writes agents' traits, such as stats, and the `set` tables that override them.
#include "sim/load/scenario/traits.h"

#include "sim/load/files/canonical_json.h"

#include <string.h>
#include <strings.h>

static const SkKeyInfo OTHER_TRAITS[SK_TRAIT_COUNT - SK_STAT_COUNT] = {
    {"pathfinder", "pathfinders", "how it finds its way"},
    {"steering", "steerings", "how it follows its way"},
    {"tags", "name_list", "labels that brains can look for"},
    {"abilities", "name_list", "the scenario's abilities that it has"},
    {"at", "point", "where it starts"},
    {"facing", "number", "degrees; 0 is +x and 90 is +y"},
};
const SkKeyList SK_TRAIT_KEYS = {OTHER_TRAITS, SK_TRAIT_AT - SK_STAT_COUNT, sizeof(SkKeyInfo)};
const SkKeyList SK_PLACEMENT_KEYS = {&OTHER_TRAITS[SK_TRAIT_AT - SK_STAT_COUNT],
                                     SK_TRAIT_COUNT - SK_TRAIT_AT, sizeof(SkKeyInfo)};

static const char *trait_name(int index) {
    return index < SK_STAT_COUNT ? SK_STAT_ROWS[index].name
                                 : OTHER_TRAITS[index - SK_STAT_COUNT].name;
}

static int find_trait(const char *key) {
    const int other = sk_find_row(key, OTHER_TRAITS, SK_COUNT(OTHER_TRAITS), sizeof *OTHER_TRAITS);
    return other >= 0 ? SK_STAT_COUNT + other
                      : sk_find_row(key, SK_STAT_ROWS, SK_STAT_COUNT, sizeof *SK_STAT_ROWS);
}

static SkChoices choices_of(const SkReader *reader, int index) {
    return index == SK_TRAIT_PATHFINDER ? reader->pathfinders : reader->steerings;
}

const char *sk_choice_name(SkChoices choices, int row) {
    return *(const char *const *)((const char *)choices.rows + (size_t)row * choices.row_size);
}

static bool read_stat(const SkJson *at, const SkStatRow *row, float *number, SkError *error) {
    return sk_json_float(at, row->lowest, row->highest, number, error) &&
           (!row->whole || at->node->valuedouble == floor(at->node->valuedouble) ||
            sk_json_reject(at, error, "expected a whole number"));
}

static void read_tag(SkReader *reader, const SkJson *at, void *item) {
    const char *name = "";
    sk_read_name(reader, at, &name);
    *(const char **)item = sk_lower_case(sk_arena_text(&reader->arena, name));
}

static bool read_value(SkReader *reader, int index, SkTrait *trait) {
    const SkJson *at = trait->at;
    const SkChoices choices = choices_of(reader, index);
    switch (index) {
    case SK_TRAIT_PATHFINDER:
    case SK_TRAIT_STEERING:
        return sk_json_choice(at, trait_name(index), choices.rows, choices.count, choices.row_size,
                              &trait->choice, reader->error);
    case SK_TRAIT_TAGS:
    case SK_TRAIT_ABILITIES:
        if (!sk_json_array(at, reader->error)) {
            return false;
        }
        sk_read_items(reader, at, SK_MAX_OWN_TAGS, sizeof(char *), read_tag, &trait->tags);
        return true;
    case SK_TRAIT_AT:
        return sk_read_point(reader, at, &trait->point);
    case SK_TRAIT_FACING:
        return sk_json_float(at, -3600, 3600, &trait->number, reader->error);
    default:
        return read_stat(at, &SK_STAT_ROWS[index], &trait->number, reader->error);
    }
}

static void reject_unknown(SkReader *reader, const SkJson *at, const char *key,
                           SkTraitRules rules) {
    SkHint hint = {.typed = key};
    if (rules.object_keys) {
        sk_offer_key_list(&hint, rules.object_keys);
    }
    for (int index = 0; index < (rules.may_place ? SK_TRAIT_COUNT : SK_TRAIT_AT); index++) {
        sk_hint_offer(&hint, trait_name(index));
    }
    sk_reject_key(reader, at, &hint);
}

void sk_read_trait(SkReader *reader, const SkJson *at, const char *key, SkTraitRules rules,
                   SkTraits *traits) {
    const int index = find_trait(key);
    if (index < 0) {
        reject_unknown(reader, at, key, rules);
    } else if (index >= SK_TRAIT_AT && !rules.may_place) {
        sk_json_reject(at, reader->error,
                       "types and lineups serve either side, so they can't place agents; move this "
                       "to the scenario's agents");
    } else {
        SkTrait trait = {.at = at, .tags = {0}};
        if (read_value(reader, index, &trait)) {
            trait.watch = sk_reader_watch(reader, at, rules.who);
            traits->of[index] = sk_arena_copy(&reader->arena, &trait, 1, sizeof trait);
        }
    }
}

void sk_traits_overlay(SkTraits *traits, const SkTraits *top) {
    for (int index = 0; top && index < SK_TRAIT_COUNT; index++) {
        traits->of[index] = top->of[index] ? top->of[index] : traits->of[index];
    }
}

static cJSON *write_value(const SkReader *reader, int index, const SkTrait *trait) {
    switch (index) {
    case SK_TRAIT_PATHFINDER:
    case SK_TRAIT_STEERING:
        return cJSON_CreateString(sk_choice_name(choices_of(reader, index), trait->choice));
    case SK_TRAIT_TAGS:
    case SK_TRAIT_ABILITIES:
        return trait->tags.count ? cJSON_CreateStringArray(trait->tags.items, trait->tags.count)
                                 : cJSON_CreateArray();
    case SK_TRAIT_AT:
        return sk_write_point(trait->point);
    default:
        return sk_write_float(trait->number);
    }
}

void sk_write_traits(const SkReader *reader, const SkTraits *traits, const SkTraits *known,
                     cJSON *object) {
    for (int index = 0; index < SK_TRAIT_COUNT; index++) {
        const SkTrait *trait = traits->of[index], *other = known ? known->of[index] : NULL;
        if (trait && trait != other &&
            !(other && index < SK_STAT_COUNT && trait->number == other->number)) {
            cJSON_AddItemToObject(object, trait_name(index), write_value(reader, index, trait));
        }
    }
}

const char *sk_selector(const char *who) {
    return strcasecmp(who, "default") == 0 || strcasecmp(who, "all") == 0 ? "all" : who;
}

void sk_read_set_value(SkReader *reader, const SkJson *at, const char *key, SkTraitRules rules,
                       SkNames *set) {
    SkTraits *traits = sk_names_value(set, rules.who, sizeof *traits, &reader->arena);
    const int index = find_trait(key);
    const SkTrait *earlier = index < 0 ? NULL : traits->of[index];
    if (earlier && earlier->at->file == at->file && !reader->setting) {
        sk_json_reject(at, reader->error, "%s.%s is repeated; keep one", rules.who, key);
    }
    // Being overridden by a later layer doesn't make a value unused.
    sk_watch_mark_used(earlier ? earlier->watch : NULL);
    sk_read_trait(reader, at, key, rules, traits);
}

void sk_read_set_member(SkReader *reader, const SkJson *member, bool may_place, SkNames *set) {
    const char *dot = strrchr(member->key, '.');
    if (cJSON_IsObject(member->node)) {
        const SkTraitRules rules = {.who = sk_selector(member->key), .may_place = may_place};
        for (const SkJson *at = sk_first_member(reader, member); at;
             at = sk_next_entry(reader, at)) {
            sk_read_set_value(reader, at, at->key, rules, set);
        }
    } else if (dot) {
        const char *who =
            sk_arena_format(&reader->arena, "%.*s", (int)(dot - member->key), member->key);
        const SkTraitRules rules = {.who = sk_selector(who), .may_place = may_place};
        sk_read_set_value(reader, member, dot + 1, rules, set);
    } else {
        sk_json_reject(member, reader->error,
                       "name both who and which stat, as in \"all.speed\" or \"scout.speed\"");
    }
}

void sk_read_set(SkReader *reader, const SkJson *at, bool may_place, SkNames *set) {
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        sk_read_set_member(reader, member, may_place, set);
    }
}

cJSON *sk_write_set(const SkReader *reader, const SkNames *set) {
    cJSON *object = cJSON_CreateObject();
    for (int i = 0; i < set->count; i++) {
        sk_write_traits(reader, set->items[i].value, NULL,
                        cJSON_AddObjectToObject(object, set->items[i].name));
    }
    return object;
}
