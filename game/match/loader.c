// The loader: reads the files that a command line names, and writes a match's definition from them.
#include "game/match/loader.h"

#include "game/extensions/extensions.h"
#include "game/fork/moment.h"
#include "game/match/brain_library.h"
#include "game/match/definition.h"
#include "sim/load/files/canonical_json.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

SkLoader *sk_loader_create(const char *const *settings, int setting_count, SkError *error) {
    SkLoader *loader = sk_alloc(1, sizeof *loader);
    loader->brain_cache = sk_brain_cache_create();
    loader->settings = SK_NEW(&loader->arena, SkSetting, setting_count);
    loader->setting_texts = SK_NEW(&loader->arena, const char *, setting_count);
    loader->setting_count = setting_count;
    bool ok = true;
    for (int i = 0; i < setting_count; i++) {
        loader->setting_texts[i] = sk_arena_text(&loader->arena, settings[i]);
        ok &= sk_setting_parse(settings[i], &loader->unused_settings, &loader->settings[i], error);
    }
    if (!ok) {
        sk_loader_destroy(loader);
        return NULL;
    }
    return loader;
}

void sk_loader_destroy(SkLoader *loader) {
    if (loader) {
        for (int i = 0; i < loader->setting_count; i++) {
            cJSON_Delete(loader->settings[i].layer);
        }
        sk_brain_cache_release(loader->brain_cache);
        sk_files_free(&loader->files);
        sk_arena_free(&loader->unused_settings.arena);
        sk_arena_free(&loader->arena);
        free(loader);
    }
}

void sk_loader_look_in(SkLoader *loader, const char *folder) {
    loader->files.earlier_folder = sk_arena_format(&loader->arena, "%s/", folder);
}

void sk_loader_extend(SkLoader *loader, const SkExtensions *extensions) {
    loader->extensions = extensions;
    loader->files.given_brains = extensions ? &extensions->brains : NULL;
}

bool sk_loader_check_used(const SkLoader *loader, SkError *error) {
    const SkNames *programs = loader->files.given_brains;
    bool ok = sk_unused_settings_check(&loader->unused_settings, 0, error);
    for (int i = 0; programs && i < programs->count; i++) {
        const char *name = programs->items[i].name;
        ok &= sk_names_find(&loader->files.given_used, name) >= 0 ||
              sk_reject(error, "--agent %s: no lineup names it; add --red %s or --ai %s", name,
                        name, name);
    }
    return ok;
}

// `source` stands in messages where a file's name would.
static const SkJson *typed(SkReader *reader, const char *text, const char *source) {
    const SkJson place = sk_json_root(NULL, source);
    return sk_reader_adopt(reader, &place, cJSON_CreateString(text));
}

static bool read_scenario(SkLoader *loader, const SkRequest *request, SkMatchSpec *spec) {
    SkReader *reader = &spec->reader;
    SkFiles *files = &loader->files;
    SkJson document;
    files->scenario_folder = NULL;
    if (!sk_files_open(files, typed(reader, request->scenario, "command line"), SK_SCENARIO_FILE,
                       &document, reader->error)) {
        return false;
    }
    files->scenario_folder = sk_path_folder(document.file, &files->arena);
    // A lineup or a setting may rightly leave the scenario's own `set` with nothing to do.
    spec->plan.watch_sets =
        !request->lineups[SK_RED] && !request->lineups[SK_BLUE] && loader->setting_count == 0;
    const int watched = loader->unused_settings.watched.count;
    if (!sk_spec_read_builtin_types(reader, files, &spec->plan) ||
        !sk_spec_read_file(reader, files, &document, &spec->plan)) {
        return false;
    }
    if (spec->plan.moment) {
        // A moment's types are complete, and the built-in ones would change what they inherit.
        spec->plan = (SkScenarioSpec){0};
        sk_spec_read_file(reader, files, &document, &spec->plan);
        spec->forked = true;
        spec->notice = sk_moment_open(spec);
        sk_unused_settings_forget(&loader->unused_settings, watched);
    }
    for (int i = 0; i < loader->setting_count; i++) {
        sk_spec_read_setting(reader, &loader->settings[i], &spec->plan);
    }
    sk_spec_finish(reader, files, &spec->plan);
    return true;
}

static bool has_default(SkFiles *files, const SkJson *text) {
    SkError faults = {0};
    SkReader reader = sk_squad_reader(NULL, &faults);
    SkLineup lineup = {0};
    sk_lineup_read_text(&reader, files, text, &lineup);
    const bool found = faults.count > 0 || sk_lineup_has_default(&lineup);
    sk_reader_free(&reader);
    return found;
}

// Without `files` it is only checked for faults, and needs none of the files that it names.
static void read_scenario_ai(SkReader *reader, SkFiles *files, const SkAiLayer *layer,
                             SkLineup *lineup) {
    for (; layer; layer = layer->above) {
        reader->setting = layer->setting;
        lineup->label = NULL;
        if (cJSON_IsObject(layer->at->node)) {
            sk_lineup_read(reader, layer->at, lineup);
        } else if (!cJSON_IsString(layer->at->node)) {
            sk_json_reject(layer->at, reader->error,
                           "expected a lineup, such as \"bt\" or {\"default\": \"bt\"}");
        } else if (files) {
            sk_lineup_read_text(reader, files, layer->at, lineup);
        }
    }
    reader->setting = NULL;
}

static void read_lineup(SkFiles *files, const char *text, SkSquad side, SkMatchSpec *spec) {
    SkReader *reader = &spec->reader;
    const SkSquadSpec *squad = &spec->plan.squads[side];
    SkLineup *lineup = &spec->lineups[side];
    const SkJson *at =
        text ? typed(reader, text, sk_arena_format(&reader->arena, "lineup \"%.200s\"", text))
             : NULL;
    const bool replaces = at && has_default(files, at);
    reader->watching = !at && !spec->forked;
    read_scenario_ai(reader, replaces ? NULL : files, squad->ai,
                     replaces ? &(SkLineup){0} : lineup);
    if (at) {
        reader->watching = true;
        sk_lineup_read_text(reader, files, at, lineup);
    }
    reader->watching = false;
    sk_lineup_finish(reader, squad->at ? squad->at : spec->plan.at, lineup);
}

bool sk_loader_read(SkLoader *loader, const SkRequest *request, SkMatchSpec *spec) {
    if (!read_scenario(loader, request, spec)) {
        return false;
    }
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        read_lineup(&loader->files, request->lineups[side], side, spec);
    }
    return true;
}

static cJSON *write_labels(SkReader *reader, const SkLineup *lineup) {
    cJSON *labels = cJSON_CreateObject(), *brains = cJSON_AddObjectToObject(labels, "brains");
    cJSON_AddStringToObject(labels, "lineup",
                            lineup->label ? lineup->label : sk_lineup_describe(reader, lineup));
    SkNames ids = {0};
    for (int i = 0; i < sk_lineup_brain_count(lineup); i++) {
        const SkBrainUse *use = sk_lineup_brain(lineup, i);
        if (use && sk_names_claim(&ids, use->id, &reader->arena)) {
            cJSON_AddStringToObject(brains, use->id, sk_brain_use_label(reader, use));
        }
    }
    return labels;
}

static char *write_definition(SkMatchSpec *spec, const SkLibrary *library) {
    SkReader *reader = &spec->reader;
    cJSON *document = cJSON_CreateObject();
    cJSON *lineups = cJSON_AddObjectToObject(document, "lineups");
    cJSON *labels = cJSON_AddObjectToObject(document, "labels");
    cJSON_AddItemToObject(document, "scenario", sk_spec_write(reader, &spec->plan));
    cJSON_AddItemToObject(document, "brains", sk_library_write(library));
    cJSON_AddStringToObject(labels, "scenario", sk_path_stem(spec->plan.at->file, &reader->arena));
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        const SkLineup *lineup = &spec->lineups[side];
        cJSON_AddItemToObject(lineups, sk_squad_name(side), sk_lineup_write(reader, lineup));
        cJSON_AddItemToObject(labels, sk_squad_name(side), write_labels(reader, lineup));
    }
    sk_moment_write(spec, document);
    char *text = sk_canonical_text(document);
    cJSON_Delete(document);
    return text;
}

// Works the match out once from the users' files, so that every error names its place in them.
static char *define(SkLoader *loader, const SkRequest *request, SkMatchSpec *spec) {
    loader->all_roles_assigned = false;
    if (!sk_loader_read(loader, request, spec)) {
        return NULL;
    }
    SkMatch trial = {.extensions = loader->extensions, .brain_cache = loader->brain_cache};
    const bool complete = sk_match_spec_resolve(spec, &trial);
    for (int i = 0; i < trial.scenario.tag_count; i++) {
        sk_names_add(&loader->tags, trial.scenario.tag_names[i], &loader->arena);
        if (trial.scenario.rules.ability_of && trial.scenario.rules.ability_of[i] >= 0) {
            sk_names_add(&loader->abilities, trial.scenario.tag_names[i], &loader->arena);
        }
    }
    for (int i = 0; i < trial.scenario.rules.variable_count; i++) {
        sk_names_add(&loader->variables, trial.scenario.rules.variables[i].name, &loader->arena);
    }
    SkLibrary library = {.reader = &spec->reader,
                         .files = &loader->files,
                         .host = &trial.host,
                         .flattened_cache = &loader->flattened_cache,
                         .cache_arena = &loader->arena,
                         .parts = sk_brain_cache_interner(loader->brain_cache),
                         .scenario = XXH3_64bits(request->scenario, strlen(request->scenario))};
    for (SkSquad side = 0; side < sk_spec_team_count(&spec->plan); side++) {
        sk_library_add(&library, &spec->lineups[side]);
    }
    loader->all_roles_assigned = sk_match_spec_assign_roles(spec, &trial) && complete;
    sk_arena_free(&trial.arena);
    return spec->reader.error->count == 0 ? write_definition(spec, &library) : NULL;
}

SkMatch *sk_match_load(SkLoader *loader, const char *scenario, const char *red, const char *blue,
                       SkError *error) {
    const SkRequest request = {scenario, {red, blue}};
    SkError faults = {0};
    SkMatchSpec spec = {.reader = sk_squad_reader(&loader->unused_settings, &faults),
                        .extensions = loader->extensions};
    char *definition = define(loader, &request, &spec);
    const char *file = definition ? spec.plan.at->file : NULL;
    sk_error_append(error, &faults);
    sk_reader_free(&spec.reader);
    SkMatch *match = definition ? sk_match_build(loader->extensions, loader->brain_cache,
                                                 definition, file, error)
                                : NULL;
    free(definition);
    if (match) {
        match->notice = spec.notice;
        match->origin = sk_write_origin(loader, &request, &match->arena);
    }
    return match;
}
