// The scenario spec: a scenario as written, before lineups are applied. It is read in layers, each
// overriding the last: the built-in types, the files that it extends, its own file, the settings.
#pragma once

#include "sim/load/files/files.h"
#include "sim/load/files/layered_json.h"
#include "sim/load/scenario/roster.h"
#include "sim/world/scenario.h"

// One layer's `ai` value, kept unparsed for the lineup reader.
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
    uint32_t friendly_to; // neutrals only: a bit for each squad that they don't attack
    SkRoster roster;
    SkNames set;
    SkAiLayer *ai, *top_ai;
} SkSquadSpec;

// Zero-initialised, it has no layers. It lives in the reader's arena.
typedef struct {
    const SkJson *at; // the topmost file
    const SkJson *map_at;
    SkMap map;          // without cells if it couldn't be read; bare floor if it is to be generated
    SkMapRecipe recipe; // if `map_at` is an object
    SkLayered objective, props, abilities, triggers, variables;
    bool objective_is_default; // it comes from `default_objective`
    SkLayered default_props;
    int default_props_objective; // the row of SK_OBJECTIVES that they were given for
    int32_t time_limit;
    SkNames types; // of SkAgentType
    SkSquadSpec squads[SK_TEAM_COUNT];
    SkList doors;
    const SkJson *moment; // kept unparsed for game/fork/moment.h
    bool watch_sets;      // whether each entry of a squad's `set` must affect something
} SkScenarioSpec;

// One `--set PATH=VALUE`, as a layer that holds only that value.
typedef struct {
    cJSON *layer;
    SkWatch *watch;
} SkSetting;

// Release the layer with cJSON_Delete().
bool sk_setting_parse(const char *text, SkUnusedSettings *unused_settings, SkSetting *setting,
                      SkError *error);

bool sk_spec_read_builtin_types(SkReader *reader, SkFiles *files, SkScenarioSpec *spec);
// Reads the files that the document extends, then the document. False if one can't be read.
bool sk_spec_read_file(SkReader *reader, SkFiles *files, const SkJson *document,
                       SkScenarioSpec *spec);
void sk_spec_read_setting(SkReader *reader, const SkSetting *setting, SkScenarioSpec *spec);
// One layer, whose `extends` is not followed.
void sk_spec_read(SkReader *reader, const SkJson *document, SkScenarioSpec *spec);
// After the last layer: loads the map, and checks what no layer could alone. Without `files`,
// the map must be given as rows.
void sk_spec_finish(SkReader *reader, SkFiles *files, SkScenarioSpec *spec);
void sk_spec_check_point(SkReader *reader, const SkScenarioSpec *spec, const SkJson *at,
                         SkVec2 point);

// The row of SK_OBJECTIVES; the default if the spec names none that exists.
int sk_spec_objective(const SkScenarioSpec *spec);

// The number of teams, counting the neutrals if the scenario has any.
static inline unsigned sk_spec_team_count(const SkScenarioSpec *spec) {
    return spec->squads[SK_NEUTRAL].at ? SK_TEAM_COUNT : SK_SQUAD_COUNT;
}

static inline bool sk_spec_has_recipe(const SkScenarioSpec *spec) {
    return spec->map_at && cJSON_IsObject(spec->map_at->node);
}

// Writes the finished spec as one self-contained layer, with every default and no `ai`.
cJSON *sk_spec_write(const SkReader *reader, const SkScenarioSpec *spec);
