// A level as the engine understands it. A level with errors is described as far as it can be, as
// that is when its designer most needs to see it.
#include "game/loop/game.h"
#include "game/match/definition.h"
#include "game/match/loader.h"
#include "sim/expr/eval/functions.h"
#include "sim/load/files/canonical_json.h"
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

static void add_types(cJSON *types, const SkMatchSpec *draft) {
    const SkNames *table = &draft->plan.types;
    for (int i = 0; i < table->count; i++) {
        const SkAgentType *type = table->items[i].value;
        cJSON *object = add_object(types);
        cJSON_AddStringToObject(object, "name", table->items[i].name);
        sk_write_traits(&draft->reader, &type->traits, NULL,
                        cJSON_AddObjectToObject(object, "traits"));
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
static void add_agents(cJSON *agents, const SkScenario *scenario, const SkPose *poses) {
    for (int i = 0; i < scenario->agent_count; i++) {
        const SkAgentDef *agent = &scenario->agents[i];
        cJSON *object = add_object(agents);
        cJSON_AddStringToObject(object, "name", agent->name);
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

// The objective's, as `props` would list them. It supplies its own where the level has none.
static void add_places(cJSON *places, const SkScenario *scenario) {
    const SkRulesDef *rules = &scenario->rules;
    for (int i = 0; i < rules->objective.place_count; i++) {
        const SkPropDef *prop = &rules->props[rules->objective.places[i]];
        const int32_t tag =
            rules->builtin_tags[SK_OBJECTIVES[rules->objective.row].rules->place_tag];
        cJSON *place = add_object(places);
        cJSON_AddItemToObject(place, "tags", cJSON_CreateStringArray(&scenario->tag_names[tag], 1));
        if (prop->squad != SK_NONE) {
            cJSON_AddStringToObject(place, "squad", sk_squad_name((SkSquad)prop->squad));
        }
        cJSON_AddItemToObject(place, "at", sk_write_point(prop->at));
        cJSON_AddItemToObject(place, "radius", sk_write_float(prop->radius));
    }
}

// As its first game starts.
static void add_start(Call *call, const SkMatch *match) {
    SkGame *game = sk_game_create(match, false);
    SkPose *poses = SK_NEW(&call->arena, SkPose, match->scenario.agent_count);
    sk_game_reset(game, STUDIO_SEED, 1);
    sk_game_poses(game, poses);
    add_map(call->reply, sk_game_map(game));
    add_agents(cJSON_AddArrayToObject(call->reply, "agents"), &match->scenario, poses);
    add_places(cJSON_AddArrayToObject(call->reply, "places"), &match->scenario);
    sk_game_destroy(game);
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

// Its faults are those that loading the match has found already.
static void add_plan(Call *call, SkFiles *files, const SkJson *document, bool with_start) {
    SkError faults = {0};
    SkMatchSpec draft = {.reader = sk_squad_reader(NULL, &faults)};
    SkMatch match = {0};
    if (sk_spec_read_builtin_types(&draft.reader, files, &draft.plan) &&
        sk_spec_read_file(&draft.reader, files, document, &draft.plan)) {
        sk_spec_finish(&draft.reader, files, &draft.plan);
        sk_match_spec_resolve(&draft, &match);
        add_types(cJSON_AddArrayToObject(call->reply, "types"), &draft);
        add_words(cJSON_AddArrayToObject(call->reply, "words"), &match.host);
        if (with_start) {
            add_map(call->reply, &match.scenario.map);
            add_agents(cJSON_AddArrayToObject(call->reply, "agents"), &match.scenario, NULL);
        }
    }
    sk_arena_free(&match.arena);
    sk_reader_free(&draft.reader);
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
            add_start(call, match);
        }
        add_messages(call->reply, "errors", &faults);
        add_plan(call, &loader->files, &document, !match);
        add_layers(cJSON_AddArrayToObject(call->reply, "layers"), &loader->files, document);
        sk_match_destroy(match);
    }
    sk_loader_destroy(loader);
    return ok;
}
