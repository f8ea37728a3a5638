// Gives each agent what the most specific of a lineup's entries say.
#include "game/match/lineup/lineup.h"

#include <stdlib.h>

// The switches for one `who`, by their place in the lineup. One too many shows an overflow.
typedef struct {
    int count;
    int32_t indices[SK_MAX_SWITCHES + 1];
} Audience;

typedef struct {
    SkReader *reader;
    const SkLineup *lineup;
    SkArena *arena;
    SkSwitch *switches;
    SkNames audiences;
} Caster;

static void compile_switches(Caster *caster, const SkVocabulary *vocabulary) {
    SkReader *reader = caster->reader;
    const SkList *plans = &caster->lineup->switches;
    caster->switches = SK_NEW(&reader->arena, SkSwitch, plans->count);
    for (int i = 0; i < plans->count; i++) {
        const SkSwitchPlan *plan = &((const SkSwitchPlan *)plans->items)[i];
        if (plan->condition) {
            caster->switches[i].condition =
                sk_expr_compile(plan->condition, vocabulary, caster->arena, reader->error);
        }
        caster->switches[i].brain = plan->to ? plan->to->index : 0;
        Audience *audience =
            sk_names_value(&caster->audiences, plan->who, sizeof *audience, &reader->arena);
        if (audience->count <= SK_MAX_SWITCHES) {
            audience->indices[audience->count++] = i;
        }
    }
}

static int compare_indices(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static bool give_switches(Caster *caster, const SkAgentDef *agent, SkRole *role) {
    int32_t indices[SK_SELECTOR_COUNT * (SK_MAX_SWITCHES + 1)];
    size_t count = 0;
    const Audience *previous = NULL;
    for (int way = 0; way < SK_SELECTOR_COUNT; way++) {
        const Audience *audience = sk_names_get(&caster->audiences, sk_agent_selector(agent, way));
        // An agent may be named like its type.
        for (int i = 0; audience && audience != previous && i < audience->count; i++) {
            indices[count++] = audience->indices[i];
        }
        previous = audience;
    }
    if (count > SK_MAX_SWITCHES) {
        return sk_json_reject(caster->lineup->switches.at, caster->reader->error,
                              "%s has more than the limit of %d switches", agent->name,
                              SK_MAX_SWITCHES);
    }
    qsort(indices, count, sizeof *indices, compare_indices);
    SkSwitch *switches = SK_NEW(caster->arena, SkSwitch, count);
    for (size_t i = 0; i < count; i++) {
        switches[i] = caster->switches[indices[i]];
        sk_watch_seen(((const SkSwitchPlan *)caster->lineup->switches.items)[indices[i]].watch);
    }
    role->switches = switches;
    role->switch_count = (int)count;
    return true;
}

static bool give_entries(Caster *caster, const SkAgentDef *agent, SkRole *role) {
    const SkEntry *fallback = sk_names_get(&caster->lineup->entries, "all");
    const SkEntry *brain = fallback, *think = fallback;
    for (int way = SK_BY_TYPE; way < SK_SELECTOR_COUNT; way++) {
        const SkEntry *entry =
            sk_names_get(&caster->lineup->entries, sk_agent_selector(agent, way));
        if (entry && entry->borrowing && brain != fallback && brain != entry) {
            return sk_json_reject(entry->borrowing, caster->reader->error,
                                  "the type of %s has an entry too; add \"brain\" to say which "
                                  "brain these values are for",
                                  agent->name);
        }
        brain = entry && entry->brain ? entry : brain;
        think = entry && entry->think_at ? entry : think;
    }
    role->brain = brain->brain->index;
    role->think = think->think;
    sk_watch_seen(think->think_watch);
    for (const SkBrainUse *use = brain->brain; use; use = use->under) {
        sk_watch_seen(use->watch);
    }
    return true;
}

static int row_of(SkChoices choices, const char *name) {
    return sk_find_row(name, choices.rows, choices.count, choices.row_size);
}

bool sk_lineup_cast(SkReader *reader, const SkLineup *lineup, SkSquad side, SkMatch *match,
                    SkRole *roles) {
    Caster caster = {.reader = reader, .lineup = lineup, .arena = &match->arena};
    compile_switches(&caster, &match->host.vocabulary);
    const SkSquadDef *squad = &match->scenario.squads[side];
    for (int i = squad->first; i < squad->first + squad->count; i++) {
        const SkAgentDef *agent = &match->scenario.agents[i];
        roles[i].pathfinder = row_of(reader->pathfinders, agent->pathfinder);
        roles[i].steering = (SkSteering)row_of(reader->steerings, agent->steering);
        if (!give_entries(&caster, agent, &roles[i]) || !give_switches(&caster, agent, &roles[i])) {
            return false;
        }
    }
    return true;
}
