// The studio's calls about a level: what the engine resolves it to, and its agents' names. A level
// with errors is described as far as it can be, as that is when its designer most needs to see it.
#include "game/loop/game.h"
#include "game/match/definition.h"
#include "game/match/loader.h"
#include "sim/expr/eval/functions.h"
#include "sim/load/files/canonical_json.h"
#include "sim/load/scenario/map_recipe.h"
#include "sim/load/scenario/resolve.h"
#include "sim/load/scenario/types.h"
#include "web/server/studio/calls.h"

#include <stdlib.h>

static void add_word(cJSON *words, const char *kind, const char *name, const char *parameters,
                     const char *usage, const char *meaning) {
    cJSON *word = add_object(words);
    cJSON_AddStringToObject(word, "kind", kind);
    cJSON_AddStringToObject(word, "name", name);
    cJSON_AddStringToObject(word, "parameters", parameters ? parameters : "");
    cJSON_AddStringToObject(word, "usage", usage ? usage : name);
    cJSON_AddStringToObject(word, "meaning", meaning ? meaning : "");
}

static const char *kind_of(SkType result) {
    return result == SK_THING ? "thing" : "number";
}

static void add_words(cJSON *words, const SkHost *host) {
    const SkVocabulary *vocabulary = &host->vocabulary;
    for (size_t i = 0; i < host->action_count; i++) {
        const SkAction *row = &host->actions[i];
        add_word(words, "action", row->name, row->parameters, row->usage, row->meaning);
    }
    for (size_t i = 0; i < vocabulary->sense_count; i++) {
        const SkSense *row = &vocabulary->senses[i];
        add_word(words, kind_of(row->result), row->name, row->parameters, row->usage, row->meaning);
    }
    for (const SkFunction *const *table = SK_FUNCTION_TABLES; *table; table++) {
        for (const SkFunction *row = *table; row->name; row++) {
            add_word(words, kind_of(row->result), row->name, row->parameters, row->usage,
                     row->meaning);
        }
    }
    for (size_t i = 0; i < vocabulary->member_count; i++) {
        const SkMember *row = &vocabulary->members[i];
        add_word(words, "member", row->name, NULL, NULL, row->meaning);
    }
    for (size_t i = 0; i < vocabulary->tag_count; i++) {
        add_word(words, "tag", vocabulary->tags[i], NULL, NULL, "a tag");
    }
}

static void add_map(cJSON *reply, const SkMap *map) {
    cJSON *object = cJSON_AddObjectToObject(reply, "map");
    char *cells = sk_map_text(map);
    cJSON_AddNumberToObject(object, "width", map->width);
    cJSON_AddNumberToObject(object, "height", map->height);
    cJSON_AddStringToObject(object, "cells", cells);
    free(cells);
}

// Each symbol that a map's rows may hold, with the usual one for its terrain.
static void add_symbols(Call *call, cJSON *symbols) {
    for (char symbol[2] = "!"; *symbol <= '~'; ++*symbol) {
        cJSON *rows = cJSON_CreateStringArray(&(const char *){symbol}, 1);
        const SkJson at = sk_json_root(rows, "");
        SkMap map;
        if (sk_map_from_rows(&map, &at, &call->arena, &(SkError){0})) {
            cJSON_AddStringToObject(symbols, symbol, (char[]){sk_ground_symbol(*map.cells), 0});
        }
        cJSON_Delete(rows);
    }
}

// What an agent gets where nothing says otherwise.
static void add_usual_traits(cJSON *traits, const SkMatchSpec *spec) {
    const SkReader *reader = &spec->reader;
    cJSON_AddStringToObject(
        traits, "pathfinder",
        sk_choice_name(reader->pathfinders, sk_spec_default_pathfinder(reader, &spec->plan)));
    cJSON_AddStringToObject(traits, "steering", sk_choice_name(reader->steerings, 0));
}

static void add_types(cJSON *types, SkFiles *files, SkMatchSpec *spec) {
    const SkNames *table = &spec->plan.types;
    SkScenarioSpec built_in = {0};
    sk_spec_read_builtin_types(&spec->reader, files, &built_in);
    for (int i = 0; i < table->count; i++) {
        const char *name = table->items[i].name;
        const SkAgentType *type = table->items[i].value;
        cJSON *object = add_object(types), *traits = cJSON_AddObjectToObject(object, "traits");
        cJSON_AddStringToObject(object, "name", name);
        cJSON_AddBoolToObject(object, "builtIn", sk_names_find(&built_in.types, name) >= 0);
        if (type->parent) {
            cJSON_AddStringToObject(object, "parent", type->parent->at->key);
        }
        sk_write_traits(&spec->reader, &type->traits, NULL, traits);
    }
}

// Each squad's brains, by "all", type or agent, and whether its lineup replaces its agents.
static void add_lineups(cJSON *lineups, SkMatchSpec *spec) {
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        const SkLineup *lineup = &spec->lineups[side];
        cJSON *object = cJSON_AddObjectToObject(lineups, sk_squad_name(side));
        cJSON *brains = cJSON_AddObjectToObject(object, "brains");
        cJSON_AddBoolToObject(object, "hasRoster", lineup->changes.roster.groups.at != NULL);
        for (int i = 0; i < lineup->entries.count; i++) {
            const SkBrainUse *use = sk_lineup_brain(lineup, i);
            if (sk_brain_use_name(use)) {
                cJSON_AddStringToObject(brains, lineup->entries.items[i].name,
                                        sk_brain_use_label(&spec->reader, use));
            }
        }
    }
}

// The entries of a `set` that reach the agent, from the weakest to the strongest.
static void add_overrides(cJSON *overrides, const SkMatchSpec *spec, const SkAgentDef *agent) {
    const SkNames *sets[] = {&spec->plan.squads[agent->squad].set,
                             &spec->lineups[agent->squad].changes.set};
    for (size_t set = 0; set < SK_COUNT(sets); set++) {
        for (int way = 0; way < SK_SELECTOR_COUNT; way++) {
            const char *who = sk_agent_selector(agent, way);
            const SkTraits *traits = sk_names_get(sets[set], who);
            if (traits) {
                cJSON *object = add_object(overrides);
                cJSON_AddStringToObject(object, "who", who);
                cJSON_AddBoolToObject(object, "inLineup", set > 0);
                sk_write_traits(&spec->reader, traits, NULL,
                                cJSON_AddObjectToObject(object, "traits"));
            }
        }
    }
}

static bool has_same_stats(const SkAgentDef *a, const SkAgentDef *b) {
    bool same = true;
#define X(name, ...) same &= a->stats.name == b->stats.name;
    SK_STATS(X)
#undef X
    return same;
}

// An agent without `stats` has those of the one before it. `poses` may be NULL.
static void add_agents(cJSON *agents, const SkMatchSpec *spec, const SkScenario *scenario,
                       const SkPose *poses) {
    for (int i = 0; i < scenario->agent_count; i++) {
        const SkAgentDef *agent = &scenario->agents[i];
        cJSON *object = add_object(agents);
        cJSON_AddStringToObject(object, "name", agent->name);
        cJSON_AddStringToObject(object, "type", agent->type);
        add_overrides(cJSON_AddArrayToObject(object, "overrides"), spec, agent);
        if (poses) {
            cJSON_AddItemToObject(object, "at", sk_write_point(poses[i].at));
            cJSON_AddItemToObject(object, "heading", sk_write_point(poses[i].facing));
        }
        if (i == 0 || !has_same_stats(agent, agent - 1)) {
            cJSON *stats = cJSON_AddObjectToObject(object, "stats");
#define X(name, ...) cJSON_AddNumberToObject(stats, #name, (double)agent->stats.name);
            SK_STATS(X)
#undef X
        }
    }
}

// The places that the objective supplies to a level that lists none, as `props` would list them.
static void add_default_places(cJSON *places, const SkScenario *scenario) {
    const SkObjective *objective = SK_OBJECTIVES[scenario->rules.objective.row].rules;
    SkPropDef props[SK_SQUAD_COUNT] = {{.squad = SK_NONE}, {.squad = SK_NONE}};
    const bool has_places =
        !objective->has_places || objective->has_places(&scenario->rules.objective);
    const int count =
        has_places && objective->default_places ? objective->default_places(scenario, props) : 0;
    for (const SkPropDef *prop = props; prop < props + count; prop++) {
        const int32_t tag = scenario->rules.builtin_tags[objective->place_tag];
        cJSON *place = add_object(places);
        cJSON_AddItemToObject(place, "tags", cJSON_CreateStringArray(&scenario->tag_names[tag], 1));
        if (prop->squad != SK_NONE) {
            cJSON_AddStringToObject(place, "squad", sk_squad_name((SkSquad)prop->squad));
        }
        cJSON_AddItemToObject(place, "at", sk_write_point(prop->at));
        cJSON_AddItemToObject(place, "radius", sk_write_float(prop->radius));
    }
}

// The map and the agents as the first game starts.
static void add_start(Call *call, const SkMatchSpec *spec, const SkMatch *match) {
    SkGame *game = sk_game_create(match, false);
    SkPose *poses = SK_NEW(&call->arena, SkPose, match->scenario.agent_count);
    sk_game_reset(game, STUDIO_SEED, 1);
    sk_game_poses(game, poses);
    add_map(call->reply, sk_game_map(game));
    add_agents(cJSON_AddArrayToObject(call->reply, "agents"), spec, &match->scenario, poses);
    sk_game_destroy(game);
}

static SkVec2 onto_map(const SkMap *map, SkVec2 point) {
    return (SkVec2){sk_min(point.x, (float)map->width - 0.5f),
                    sk_min(point.y, (float)map->height - 0.5f)};
}

// Loading generates no map after an error, as what it clears floor for may lie outside it.
static SkMap generate_despite_errors(SkScenario scenario, SkMapRecipe recipe, SkArena *arena) {
    SkAgentDef *agents = SK_NEW(arena, SkAgentDef, scenario.agent_count);
    SkPropDef *props = SK_NEW(arena, SkPropDef, scenario.rules.prop_count);
    for (int i = 0; i < scenario.agent_count; i++) {
        agents[i] = scenario.agents[i];
        agents[i].at = onto_map(&scenario.map, agents[i].at);
    }
    for (int i = 0; i < scenario.rules.prop_count; i++) {
        props[i] = scenario.rules.props[i];
        props[i].at = onto_map(&scenario.map, props[i].at);
    }
    for (SkSquad side = 0; side < SK_TEAM_COUNT; side++) {
        scenario.squads[side].base = onto_map(&scenario.map, scenario.squads[side].base);
    }
    scenario.agents = agents;
    scenario.rules.props = props;
    sk_apply_recipe(&scenario, recipe, NULL, arena);
    return scenario.map;
}

// The same for a level that can't be played.
static void add_faulty_start(Call *call, const SkMatchSpec *spec, const SkScenario *scenario) {
    const SkMap map = sk_spec_has_recipe(&spec->plan) && scenario->map.width
                          ? generate_despite_errors(*scenario, spec->plan.recipe, &call->arena)
                          : scenario->map;
    add_map(call->reply, &map);
    add_agents(cJSON_AddArrayToObject(call->reply, "agents"), spec, scenario, NULL);
}

// The files that it extends, the nearest first.
static void add_layers(cJSON *layers, SkFiles *files, SkJson document) {
    for (int depth = 0; depth < SK_MAX_NESTING; depth++) {
        const SkJson child = document, name = sk_json_get(&child, "extends");
        if (!name.node ||
            !sk_files_open(files, &name, SK_SCENARIO_FILE, &document, &(SkError){0})) {
            return;
        }
        cJSON_AddItemToArray(layers, cJSON_Duplicate(document.node, true));
    }
}

// Reads the level again, whose errors loading has reported already. `match` is NULL after errors.
static void add_level(Call *call, SkLoader *loader, const char *path, const SkJson *document,
                      const SkMatch *match) {
    SkError faults = {0};
    SkMatchSpec spec = {.reader = sk_squad_reader(&loader->unused_settings, &faults)};
    SkMatch resolved = {0};
    if (!sk_loader_read(loader, &(SkRequest){.scenario = path}, &spec)) {
        // What it extends can't be had, so it is shown alone.
        sk_spec_read(&spec.reader, document, &spec.plan);
        sk_spec_finish(&spec.reader, &loader->files, &spec.plan);
    }
    sk_match_spec_resolve(&spec, &resolved);
    if (match) {
        add_start(call, &spec, match);
    } else {
        add_faulty_start(call, &spec, &resolved.scenario);
    }
    add_default_places(cJSON_AddArrayToObject(call->reply, "places"), &resolved.scenario);
    cJSON_AddItemToObject(call->reply, "winAt",
                          sk_write_float(resolved.scenario.rules.objective.win_at));
    add_lineups(cJSON_AddObjectToObject(call->reply, "lineups"), &spec);
    add_types(cJSON_AddArrayToObject(call->reply, "types"), &loader->files, &spec);
    add_usual_traits(cJSON_AddObjectToObject(call->reply, "usualTraits"), &spec);
    add_words(cJSON_AddArrayToObject(call->reply, "words"), &resolved.host);
    sk_arena_free(&resolved.arena);
    sk_reader_free(&spec.reader);
}

bool call_scene(Call *call) {
    const char *path = call_text(call, "scenario");
    SkLoader *loader = path ? call_loader(call, NULL) : NULL;
    SkJson document;
    const bool ok = loader && sk_files_read(&loader->files, path, &document, call->error);
    if (ok) {
        SkError faults = {0};
        SkMatch *match = sk_match_load(loader, path, NULL, NULL, &faults);
        if (match) {
            sk_loader_check_used(loader, &faults);
        }
        add_messages(call->reply, "errors", &faults);
        add_level(call, loader, path, &document, match);
        add_symbols(call, cJSON_AddObjectToObject(call->reply, "symbols"));
        add_layers(cJSON_AddArrayToObject(call->reply, "layers"), &loader->files, document);
        sk_match_destroy(match);
    }
    sk_loader_destroy(loader);
    return ok;
}

bool call_names(Call *call) {
    const SkJson list = sk_json_get(&call->request, "agents");
    if (!sk_json_present(&list, call->error) || !sk_json_array(&list, call->error)) {
        return false;
    }
    // A faulty entry is named as well as it can be; its errors come with the scene.
    SkError faults = {0};
    SkReader reader = sk_squad_reader(NULL, &faults);
    SkRoster roster = {0};
    SkNames numbers = {0};
    sk_read_roster(&reader, &list, true, &roster);
    cJSON *entries = cJSON_AddArrayToObject(call->reply, "names");
    for (int i = 0, total = 0; i < roster.groups.count; i++) {
        const SkGroup *group = (const SkGroup *)roster.groups.items + i;
        const char *type = group->type ? group->type->node->valuestring : "?";
        type = sk_lower_case(sk_arena_text(&reader.arena, type));
        cJSON *names = cJSON_CreateArray();
        cJSON_AddItemToArray(entries, names);
        for (int nth = 0; nth < group->count && total < SK_MAX_AGENTS; nth++, total++) {
            cJSON_AddItemToArray(names, cJSON_CreateString(sk_next_agent_name(group, type, &numbers,
                                                                              &reader.arena)));
        }
    }
    sk_reader_free(&reader);
    return true;
}
