// A scenario as its files and settings describe it, before lineups have their say. It is read in
// layers, each over the last: the built-in types, the files that it extends, its own, the settings.
#pragma once

#include "sim/load/files/files.h"
#include "sim/load/files/layered_json.h"
#include "sim/load/scenario/roster.h"
#include "sim/world/scenario.h"

// One layer's `ai`, which the lineups' reader takes further.
typedef struct SkAiLayer {
    const SkJson *at;
    SkWatch *setting;
    struct SkAiLayer *above;
} SkAiLayer;

typedef struct {
    const SkJson *at, *base_at, *lives_at;
    SkVec2 base;
    int spawn;
    int32_t respawn, lives;
    uint32_t spared; // of the neutrals: a bit for each squad that they aren't hostile to
    SkRoster roster;
    SkNames set;
    SkAiLayer *ai, *top_ai;
} SkSquadPlan;

// A zeroed plan has no layers. It lives in the reader's arena.
typedef struct {
    const SkJson *at; // the topmost file
    const SkJson *map_at;
    SkMap map;          // without cells if it couldn't be read; bare floor if it is to be generated
    SkMapRecipe recipe; // if `map_at` is an object
    SkLayered objective, props, abilities, triggers, variables;
    int32_t time_limit;
    SkNames types; // of SkAgentType
    SkSquadPlan squads[SK_TEAM_COUNT];
    SkList doors;
    const SkJson *moment; // which game/fork/moment.h takes further
    bool watch_sets;      // whether each entry of a squad's `set` must affect something
} SkPlan;

// A top-level key of a scenario, for the loader and the JSON schema alike. Matches are played from
// what is written back, so each key needs a writer too.
typedef struct {
    const char *name;
    void (*read)(SkReader *reader, const SkJson *at, SkPlan *plan);
    cJSON *(*write)(const SkReader *reader, const SkPlan *plan);
    const char *shape;   // of its value: a table in analysis/reference/shapes.json
    const char *meaning; // NULL where the shape says it
} SkScenarioKey;

extern const SkScenarioKey SK_SCENARIO_KEYS[];
extern const size_t SK_SCENARIO_KEY_COUNT;

// One `--set PATH=VALUE`, as the layer that says just that.
typedef struct {
    cJSON *layer;
    SkWatch *watch;
} SkSetting;

// Release the layer with cJSON_Delete().
bool sk_setting_parse(const char *text, SkUnusedSettings *unused_settings, SkSetting *setting,
                      SkError *error);

bool sk_plan_read_builtin_types(SkReader *reader, SkFiles *files, SkPlan *plan);
// The file over those that it extends. False if one of them can't be had.
bool sk_plan_read_file(SkReader *reader, SkFiles *files, const SkJson *document, SkPlan *plan);
void sk_plan_read_setting(SkReader *reader, const SkSetting *setting, SkPlan *plan);
// One layer, whose `extends` is not followed.
void sk_plan_read(SkReader *reader, const SkJson *document, SkPlan *plan);
// After the last layer: loads the map, and checks what no layer could alone. Without `files`,
// the map must be given as rows.
void sk_plan_finish(SkReader *reader, SkFiles *files, SkPlan *plan);
void sk_plan_check_point(SkReader *reader, const SkPlan *plan, const SkJson *at, SkVec2 point);

// The row of SK_OBJECTIVES; the default if the plan names none that exists.
int sk_plan_objective(const SkPlan *plan);

// The squads that have a lineup.
static inline unsigned sk_plan_teams(const SkPlan *plan) {
    return plan->squads[SK_NEUTRAL].at ? SK_TEAM_COUNT : SK_SQUAD_COUNT;
}

static inline bool sk_plan_has_recipe(const SkPlan *plan) {
    return plan->map_at && cJSON_IsObject(plan->map_at->node);
}

// The finished plan as one layer that needs no file, with every default spelled out and no `ai`.
cJSON *sk_plan_write(const SkReader *reader, const SkPlan *plan);
