// Reads a lineup from JSON, layer by layer, and writes it into a definition.
#include "game/match/lineup/lineup.h"

#include "ai/nav/nav.h"
#include "game/senses/rule_senses.h"

#include <string.h>

static const char FALLBACK_BRAIN[] = "bt";

SkReader sk_squad_reader(SkUnusedSettings *unused_settings, SkError *error) {
    return (SkReader){.error = error,
                      .is_sense = sk_is_sense,
                      .unused_settings = unused_settings,
                      .pathfinders = {SK_PATHFINDERS, SK_PATHFINDER_COUNT, sizeof(SkPathfinder)},
                      .unprepared_pathfinder = sk_pathfinder("jps"),
                      .steerings = {SK_STEERINGS, SK_STEERING_COUNT, sizeof(SkSteeringRow)}};
}

static bool is_default(const char *who) {
    return strcmp(sk_selector(who), "all") == 0;
}

// Tracks whether an entry affects any agent. A default may rightly affect none.
static SkWatch *watch_entry(SkReader *reader, const SkJson *at, const char *who) {
    if (is_default(who)) {
        return reader->setting ? sk_reader_watch(reader, at, NULL) : NULL;
    }
    return sk_reader_watch(reader, at, who);
}

static SkBrainUse *with_values(SkReader *reader, const SkJson *with, SkBrainUse *under) {
    if (!sk_json_object(with, reader->error)) {
        return under;
    }
    const SkBrainUse use = {.with = with, .under = under};
    return sk_arena_copy(&reader->arena, &use, 1, sizeof use);
}

static void read_entry_brain(SkReader *reader, const SkJson *at, const char *who,
                             SkLineupEntry *entry) {
    for (const SkBrainUse *replaced = entry->brain; replaced; replaced = replaced->under) {
        sk_watch_mark_used(replaced->watch);
    }
    entry->brain = sk_read_brain_use(reader, at);
    if (entry->brain) {
        entry->brain->watch = watch_entry(reader, at, who);
    }
}

static void read_entry_object(SkReader *reader, const SkJson *at, const char *who,
                              SkLineupEntry *entry, SkNames *set) {
    static const char *const KEYS[] = {"brain", "with", "pathfinder", "steering", "think", NULL};
    const SkJson *brain = NULL, *with = NULL;
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        if (sk_key_is(member, "brain")) {
            brain = member;
            read_entry_brain(reader, member, who, entry);
        } else if (sk_key_is(member, "with")) {
            with = member;
        } else if (sk_key_is(member, "pathfinder") || sk_key_is(member, "steering")) {
            sk_read_set_value(reader, member, member->key, (SkTraitRules){.who = who}, set);
        } else if (!sk_key_is(member, "think")) {
            sk_reject_key_among(reader, member, KEYS);
        } else if (sk_think_read(member, &entry->think, reader->error)) {
            sk_watch_mark_used(entry->think_watch);
            entry->think_at = member;
            entry->think_watch = watch_entry(reader, member, who);
        }
    }
    if (with && (entry->brain || !brain)) {
        entry->brain = with_values(reader, with, entry->brain);
    }
    if (with && entry->brain && !brain) {
        entry->brain->watch = watch_entry(reader, with, who);
    }
}

void sk_lineup_read_entry(SkReader *reader, const SkJson *at, const char *who, SkLineup *lineup) {
    who = sk_selector(who);
    SkLineupEntry *entry = sk_names_value(&lineup->entries, who, sizeof *entry, &reader->arena);
    if (cJSON_IsString(at->node)) {
        read_entry_brain(reader, at, who, entry);
    } else if (cJSON_IsObject(at->node)) {
        read_entry_object(reader, at, who, entry, &lineup->changes.set);
    } else {
        sk_json_reject(
            at, reader->error,
            "expected a brain's name, or an object such as {\"brain\": \"fsm\"}; stats go "
            "under \"set\", switches under \"switches\" and a roster under \"agents\"");
    }
}

static void read_switch(SkReader *reader, const SkJson *at, void *item) {
    static const char *const KEYS[] = {"who", "if", "to", "with", NULL};
    SkSwitchPlan *plan = item;
    if (!plan->at) {
        *plan = (SkSwitchPlan){.at = at, .who = "all"};
        sk_reject_missing(reader, at, "if");
        sk_reject_missing(reader, at, "to");
    }
    const SkJson *with = NULL;
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        const char *text = NULL;
        if (sk_key_is(member, "who")) {
            plan->who =
                sk_json_string(member, &text, reader->error) ? sk_selector(text) : plan->who;
        } else if (sk_key_is(member, "if")) {
            plan->condition = sk_json_string(member, &text, reader->error) ? member : NULL;
        } else if (sk_key_is(member, "to")) {
            plan->to = sk_read_brain_use(reader, member);
        } else if (sk_key_is(member, "with")) {
            with = member;
        } else {
            sk_reject_key_among(reader, member, KEYS);
        }
    }
    if (with && plan->to) {
        plan->to = with_values(reader, with, plan->to);
    }
    sk_watch_mark_used(plan->watch);
    plan->watch = sk_reader_watch(reader, at, plan->who);
}

static void read_switches(SkReader *reader, const SkJson *at, SkList *switches) {
    for (int i = 0; cJSON_IsArray(at->node) && i < switches->count; i++) {
        sk_watch_mark_used(((SkSwitchPlan *)switches->items)[i].watch);
    }
    sk_read_items(reader, at, SK_MAX_AGENTS, sizeof(SkSwitchPlan), read_switch, switches);
}

void sk_lineup_read(SkReader *reader, const SkJson *at, SkLineup *lineup) {
    const SkJson all = sk_json_get(at, "all");
    if (all.node && sk_json_get(at, "default").node) {
        sk_json_reject(&all, reader->error, "means the same as \"default\"; keep one");
    }
    for (const SkJson *member = sk_first_member(reader, at); member;
         member = sk_next_entry(reader, member)) {
        if (sk_key_is(member, "set")) {
            sk_read_set(reader, member, false, &lineup->changes.set);
        } else if (sk_key_is(member, "agents")) {
            sk_read_roster(reader, member, false, &lineup->changes.roster);
        } else if (sk_key_is(member, "switches")) {
            read_switches(reader, member, &lineup->switches);
        } else {
            sk_lineup_read_entry(reader, member, member->key, lineup);
        }
    }
}

bool sk_lineup_has_default(const SkLineup *lineup) {
    const SkLineupEntry *entry = sk_names_get(&lineup->entries, "all");
    return entry && sk_brain_use_name(entry->brain);
}

static void put_under(SkBrainUse **use, SkBrainUse *bottom) {
    while (*use) {
        use = &(*use)->under;
    }
    *use = bottom;
}

void sk_lineup_finish(SkReader *reader, const SkJson *place, SkLineup *lineup) {
    SkLineupEntry *fallback =
        sk_names_value(&lineup->entries, "all", sizeof *fallback, &reader->arena);
    if (!sk_lineup_has_default(lineup)) {
        const SkJson *name = sk_reader_adopt(reader, place, cJSON_CreateString(FALLBACK_BRAIN));
        put_under(&fallback->brain, sk_read_brain_use(reader, name));
    }
    for (int i = 0; i < lineup->entries.count; i++) {
        SkLineupEntry *entry = lineup->entries.items[i].value;
        if (entry->brain && !sk_brain_use_name(entry->brain)) {
            entry->default_brain_values = entry->brain->with;
            put_under(&entry->brain, fallback->brain);
        }
    }
}

int sk_lineup_brain_count(const SkLineup *lineup) {
    return lineup->entries.count + lineup->switches.count;
}

SkBrainUse *sk_lineup_brain(const SkLineup *lineup, int index) {
    const int entries = lineup->entries.count;
    return index < entries ? ((const SkLineupEntry *)lineup->entries.items[index].value)->brain
                           : ((const SkSwitchPlan *)lineup->switches.items)[index - entries].to;
}

static cJSON *write_switches(const SkList *switches) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < switches->count; i++) {
        const SkSwitchPlan *plan = &((const SkSwitchPlan *)switches->items)[i];
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToArray(array, object);
        sk_lower_case(cJSON_AddStringToObject(object, "who", plan->who)->valuestring);
        cJSON_AddStringToObject(object, "if", plan->condition->node->valuestring);
        cJSON_AddStringToObject(object, "to", plan->to->id);
    }
    return array;
}

cJSON *sk_lineup_write(const SkReader *reader, const SkLineup *lineup) {
    cJSON *document = cJSON_CreateObject();
    for (int i = 0; i < lineup->entries.count; i++) {
        const SkLineupEntry *entry = lineup->entries.items[i].value;
        if (!entry->brain && !entry->think_at) {
            continue;
        }
        cJSON *object = cJSON_AddObjectToObject(document, lineup->entries.items[i].name);
        if (entry->brain) {
            cJSON_AddStringToObject(object, "brain", entry->brain->id);
        }
        if (entry->think_at) {
            cJSON_AddItemToObject(object, "think", cJSON_Duplicate(entry->think_at->node, true));
        }
    }
    cJSON_AddItemToObject(document, "set", sk_write_set(reader, &lineup->changes.set));
    cJSON_AddItemToObject(document, "switches", write_switches(&lineup->switches));
    if (lineup->changes.roster.groups.at) {
        cJSON_AddItemToObject(document, "agents", sk_write_roster(reader, &lineup->changes.roster));
    }
    return document;
}
