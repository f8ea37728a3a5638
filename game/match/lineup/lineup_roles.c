// Assigns each agent its role (brain, think rate, switches) from the lineup's most specific
// entries.
#include "game/match/lineup/lineup.h"

#include <stdlib.h>

// The switches for one `who`, by their place in the lineup. One too many shows an overflow.
typedef struct {
    int count;
    int32_t indices[SK_MAX_SWITCHES + 1];
} SwitchList;

typedef struct {
    SkReader *reader;
    const SkLineup *lineup;
    SkArena *arena;
    SkSwitch *switches;
    SkNames switch_lists;
} RoleBuilder;

static void compile_switches(RoleBuilder *builder, const SkVocabulary *vocabulary) {
    SkReader *reader = builder->reader;
    const SkList *plans = &builder->lineup->switches;
    builder->switches = SK_NEW(&reader->arena, SkSwitch, plans->count);
    for (int i = 0; i < plans->count; i++) {
        const SkSwitchPlan *plan = &((const SkSwitchPlan *)plans->items)[i];
        if (plan->condition) {
            builder->switches[i].condition =
                sk_expr_compile(plan->condition, vocabulary, builder->arena, reader->error);
        }
        builder->switches[i].brain = plan->to ? plan->to->index : 0;
        SwitchList *list =
            sk_names_value(&builder->switch_lists, plan->who, sizeof *list, &reader->arena);
        if (list->count <= SK_MAX_SWITCHES) {
            list->indices[list->count++] = i;
        }
    }
}

static int compare_indices(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool give_switches(RoleBuilder *builder, const SkAgentDef *agent, SkRole *role) {
    int32_t indices[SK_SELECTOR_COUNT * (SK_MAX_SWITCHES + 1)];
    size_t count = 0;
    const SwitchList *previous = NULL;
    for (int way = 0; way < SK_SELECTOR_COUNT; way++) {
        const SwitchList *list =
            sk_names_get(&builder->switch_lists, sk_agent_selector(agent, way));
        // An agent may be named like its type.
        for (int i = 0; list && list != previous && i < list->count; i++) {
            indices[count++] = list->indices[i];
        }
        previous = list;
    }
    if (count > SK_MAX_SWITCHES) {
        return sk_json_reject(builder->lineup->switches.at, builder->reader->error,
                              "%s has more than the limit of %d switches", agent->name,
                              SK_MAX_SWITCHES);
    }
    qsort(indices, count, sizeof *indices, compare_indices);
    SkSwitch *switches = SK_NEW(builder->arena, SkSwitch, count);
    for (size_t i = 0; i < count; i++) {
        switches[i] = builder->switches[indices[i]];
        sk_watch_mark_used(
            ((const SkSwitchPlan *)builder->lineup->switches.items)[indices[i]].watch);
    }
    role->switches = switches;
    role->switch_count = (int)count;
    return true;
}

static bool give_entries(RoleBuilder *builder, const SkAgentDef *agent, SkRole *role) {
    const SkLineupEntry *fallback = sk_names_get(&builder->lineup->entries, "all");
    const SkLineupEntry *brain = fallback, *think = fallback;
    for (int way = SK_BY_TYPE; way < SK_SELECTOR_COUNT; way++) {
        const SkLineupEntry *entry =
            sk_names_get(&builder->lineup->entries, sk_agent_selector(agent, way));
        if (entry && entry->default_brain_values && brain != fallback && brain != entry) {
            return sk_json_reject(entry->default_brain_values, builder->reader->error,
                                  "the type of %s has an entry too; add \"brain\" to say which "
                                  "brain these values are for",
                                  agent->name);
        }
        brain = entry && entry->brain ? entry : brain;
        think = entry && entry->think_at ? entry : think;
    }
    role->brain = brain->brain->index;
    role->think = think->think;
    sk_watch_mark_used(think->think_watch);
    for (const SkBrainUse *use = brain->brain; use; use = use->under) {
        sk_watch_mark_used(use->watch);
    }
    return true;
}

static int row_of(SkChoices choices, const char *name) {
    return sk_find_row(name, choices.rows, choices.count, choices.row_size);
}

bool sk_lineup_assign_roles(SkReader *reader, const SkLineup *lineup, SkSquad side, SkMatch *match,
                            SkRole *roles) {
    RoleBuilder builder = {.reader = reader, .lineup = lineup, .arena = &match->arena};
    compile_switches(&builder, &match->host.vocabulary);
    const SkSquadDef *squad = &match->scenario.squads[side];
    for (int i = squad->first; i < squad->first + squad->count; i++) {
        const SkAgentDef *agent = &match->scenario.agents[i];
        roles[i].pathfinder = row_of(reader->pathfinders, agent->pathfinder);
        roles[i].steering = (SkSteering)row_of(reader->steerings, agent->steering);
        if (!give_entries(&builder, agent, &roles[i]) ||
            !give_switches(&builder, agent, &roles[i])) {
            return false;
        }
    }
    return true;
}
