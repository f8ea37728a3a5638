// A match: a scenario and two lineups, compiled and ready to play. Immutable, so threads share it.
#pragma once

#include "ai/brain/run/think_rate.h"
#include "game/loop/host.h"
#include "sim/world/scenario.h"

typedef struct {
    const char *name; // as the lineup wrote it: "bt", "fsm(flee_below=0.4)"
    const SkBrain *brain;
    const char *id; // a hash of its content
} SkMatchBrain;

typedef struct {
    const SkExpr *condition;
    int32_t brain;
} SkSwitch;

enum {
    SK_MAX_SWITCHES = 32
}; // for one agent

// What the lineup gives one agent.
typedef struct {
    int32_t brain;  // an index into `brains`
    SkThink think;  // all zero leaves it to the brain
    int pathfinder; // a row of SK_PATHFINDERS
    SkSteering steering;
    const SkSwitch *switches;
    int switch_count;
} SkRole;

// Plug-ins and outside programs; see extensions.h. Wherever they are asked for, NULL means none.
typedef struct SkExtensions SkExtensions;

// The tick of an earlier game that a fork carries on from; see moment.h.
typedef struct {
    struct SkMatch *past;
    uint64_t seed, number;
    int32_t tick;
    const int32_t *agent_remap; // for each of the past's agents, its number now
    const int32_t *brains;      // likewise for its brains
} SkMoment;

typedef struct SkMatch {
    SkScenario scenario; // with the lineups' stats and rosters applied
    SkHost host;
    const SkMatchBrain *brains;
    int brain_count;
    const SkRole *roles; // one for each agent
    struct SkMatchShared *shared;
    const SkExtensions *extensions;
    uint32_t plugins;       // a bit for each of those that it uses
    bool has_programs;      // then its games can't be repeated
    const SkMoment *moment; // NULL unless it is a fork
    const char *notice;     // for whoever loaded it; may be NULL

    const char *scenario_label, *labels[SK_TEAM_COUNT];
    // Content alone: no paths, labels or notes. A lineup's hash is the same on either side.
    uint64_t scenario_hash, lineup_hashes[SK_SQUAD_COUNT];
    const char *outline; // of its definition; see definition_parts.h
    const char *origin;  // JSON: the names and settings that were asked for
    struct SkBrainCache *brain_cache;
    bool owns_cached_brains; // whether it compiled a brain that others may have
    SkArena arena;
} SkMatch;

// Knows the files that one command has read, and which of its settings have had an effect.
typedef struct SkLoader SkLoader;

// `settings` are the PATH=VALUE texts of `--set`. NULL on errors.
SkLoader *sk_loader_create(const char *const *settings, int setting_count, SkError *error);
void sk_loader_destroy(SkLoader *loader);
// Before anything is loaded.
void sk_loader_extend(SkLoader *loader, const SkExtensions *extensions);
// Names are also looked up in this folder, after the working one.
void sk_loader_look_in(SkLoader *loader, const char *folder);
// Replaces each suite among these names with its scenarios. The new list lasts as long as `loader`.
bool sk_loader_expand_suites(SkLoader *loader, const char *const **scenarios, size_t *count,
                             SkError *error);
// Names and lineups as typed on the command line; a NULL lineup keeps the scenario's `ai`.
SkMatch *sk_match_load(SkLoader *loader, const char *scenario, const char *red, const char *blue,
                       SkError *error);
// After the last match is loaded: rejects settings and lineup entries that affected none of them.
bool sk_loader_check_used(const SkLoader *loader, SkError *error);

// JSON from which sk_match_restore() builds the same match. Release with free().
char *sk_match_definition(const SkMatch *match);
// The same, parsed. Release with cJSON_Delete().
cJSON *sk_match_document(const SkMatch *match);
// The text of a part that the match's outline refers to.
const char *sk_match_part(const SkMatch *match, uint64_t hash);

SkMatch *sk_match_restore(const SkExtensions *extensions, const char *definition, SkError *error);
// Loads today's files under the names that a match was once loaded from.
SkMatch *sk_match_reload(const SkExtensions *extensions, const char *origin, SkError *error);
void sk_match_destroy(SkMatch *match);
