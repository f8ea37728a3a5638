// The work of `skirmish check`: identifies a file's kind, and validates it.
#include "game/match/check.h"

#include "game/extensions/extensions.h"
#include "game/match/brain_library.h"
#include "game/match/loader.h"
#include "sim/base/file.h"
#include "sim/load/scenario/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char *find_any_kind(SkFiles *files, const char *name, SkError *error) {
    static const SkFileKind ORDER[] = {SK_SCENARIO_FILE, SK_LINEUP_FILE, SK_MAP_FILE};
    const char *path = NULL;
    for (size_t i = 0; i < SK_COUNT(ORDER) && !path; i++) {
        path = sk_files_find_typed(files, name, ORDER[i], &(SkError){0});
    }
    if (!path) {
        sk_reject(error, "%s: no such file, and nothing shipped has this name", name);
    }
    return path;
}

static void reject_foreign(SkCheck *check, const char *reason) {
    check->identified = false;
    check->errors = (SkError){0};
    sk_reject(&check->errors, "%s: not a Skirmish file: %s", check->path, reason);
}

static bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool starts_like_map(const char *start) {
    static const char *const WORDS[] = {"type", "height", "width"};
    const size_t length = strcspn(start, " \t");
    bool found = false;
    for (size_t i = 0; i < SK_COUNT(WORDS); i++) {
        found |= length == strlen(WORDS[i]) && strncasecmp(start, WORDS[i], length) == 0;
    }
    return found;
}

// Identifies a map, and rejects what is neither that nor JSON. A file that is named as one of them
// gets its reader's errors, which say more.
static bool holds_json(SkCheck *check) {
    const bool named_map = has_extension(check->path, ".map");
    const bool named_json = has_extension(check->path, ".json");
    char *text = sk_read_text(check->path, &(SkError){0});
    const char *start = text ? text + strspn(text, " \t\r\n") : "";
    if (*start == '<') {
        reject_foreign(check, "it holds XML, and Skirmish reads JSON and Moving AI maps");
    } else if (named_map || (!named_json && starts_like_map(start))) {
        check->identified = true;
    } else if (*start == '[' || (!named_json && *start != '{' &&
                                 (text ? *start != 0 : access(check->path, R_OK) == 0))) {
        reject_foreign(check, "it is neither a JSON object nor a Moving AI map, in UTF-8");
    }
    free(text);
    return !check->identified && check->errors.count == 0;
}

void sk_check_identify(SkLoader *loader, const char *name, SkCheck *check) {
    SkFiles *files = &loader->files;
    *check = (SkCheck){.kind = SK_MAP_FILE};
    check->path = sk_is_file(name) ? name : find_any_kind(files, name, &check->errors);
    SkJson document, types;
    if (!check->path || !holds_json(check) ||
        !sk_files_read(files, check->path, &document, &check->errors) ||
        !sk_files_builtin_types(files, &types, &check->errors)) {
        return;
    }
    check->identified = true;
    check->kind = document.node == types.node ? SK_TYPES_FILE
                                              : sk_document_kind(document.node, SK_LINEUP_FILE);
}

static void check_map(SkCheck *check) {
    SkArena arena = {0};
    SkMap map;
    if (sk_map_load(&map, check->path, &arena, &check->errors)) {
        snprintf(check->summary, sizeof check->summary, "%d by %d", map.width, map.height);
    }
    sk_arena_free(&arena);
}

static void check_scenario(SkLoader *loader, SkCheck *check) {
    // What this file's own `ai` and `set` affect is judged by this file alone.
    const int first = loader->unused_settings.watched.count;
    SkMatch *match = sk_match_load(loader, check->path, NULL, NULL, &check->errors);
    if (loader->all_roles_assigned) {
        sk_unused_settings_check(&loader->unused_settings, first, &check->errors);
    }
    sk_unused_settings_forget(&loader->unused_settings, first);
    if (match) {
        const SkScenario *scenario = &match->scenario;
        snprintf(check->summary, sizeof check->summary, "%d against %d, %s %d by %d",
                 scenario->squads[SK_RED].count, scenario->squads[SK_BLUE].count,
                 scenario->varied_maps ? "generated maps" : "map", scenario->map.width,
                 scenario->map.height);
    }
    sk_match_destroy(match);
}

static void check_lineup(SkLibrary *library, const SkLineup *lineup, SkMatch *match) {
    SkReader *reader = library->reader;
    SkNames tags = {0};
    for (int i = SK_TAG_ENEMY + 1; i < match->scenario.tag_count; i++) {
        sk_names_add(&tags, match->scenario.tag_names[i], &reader->arena);
    }
    sk_check_roster_types(reader, &lineup->changes.roster, &tags);
    sk_library_add(library, lineup);
    sk_lineup_assign_roles(reader, lineup, SK_RED, match, NULL);
}

// Makes a stub match to compile against: no agents, these tags, and every name in the scenarios so
// far.
static void make_stub_match(const SkLoader *loader, SkReader *reader, SkNames *tags,
                            SkMatch *match) {
    for (int i = 0; i < loader->tags.count; i++) {
        sk_names_add(tags, loader->tags.items[i].name, &reader->arena);
    }
    sk_set_scenario_tags(&match->scenario, tags, &match->arena);
    SkVariableDef *variables = SK_NEW(&match->arena, SkVariableDef, loader->variables.count);
    for (int i = 0; i < loader->variables.count; i++) {
        variables[i].name = loader->variables.items[i].name;
    }
    int32_t *ability_of = SK_NEW(&match->arena, int32_t, match->scenario.tag_count);
    for (int tag = 0; tag < match->scenario.tag_count; tag++) {
        ability_of[tag] = sk_names_find(&loader->abilities, match->scenario.tag_names[tag]);
    }
    match->scenario.rules = (SkRulesDef){.ability_of = ability_of,
                                         .variables = variables,
                                         .variable_count = loader->variables.count};
    match->host = sk_squad_host(&match->scenario, &match->arena);
    sk_extend_host(loader->extensions, &match->host, &match->arena);
}

// A brain, a lineup or the built-in types.
static void check_alone(SkLoader *loader, SkCheck *check) {
    SkReader reader = sk_squad_reader(NULL, &check->errors);
    SkScenarioSpec plan = {0};
    SkLineup lineup = {0};
    SkJson document;
    if (sk_files_read(&loader->files, check->path, &document, &check->errors) &&
        sk_spec_read_builtin_types(&reader, &loader->files, &plan)) {
        sk_types_inherit(&reader, &plan.types);
        if (check->kind == SK_LINEUP_FILE) {
            sk_lineup_read(&reader, &document, &lineup);
            sk_lineup_finish(&reader, &document, &lineup);
        }
        SkNames tags = {0};
        sk_gather_tags(&reader, &plan, &lineup.changes, &tags);
        SkMatch match = {0};
        make_stub_match(loader, &reader, &tags, &match);
        SkLibrary library = {.reader = &reader, .files = &loader->files, .host = &match.host};
        if (check->kind == SK_LINEUP_FILE) {
            check_lineup(&library, &lineup, &match);
        } else if (check->kind == SK_BRAIN_FILE) {
            sk_library_flatten(&library, &document, NULL, &check->warnings);
        }
        sk_arena_free(&match.arena);
    }
    sk_reader_free(&reader);
}

// Any object could be a lineup, so only one that has failed is taken for another program's.
static void check_foreign(SkLoader *loader, SkCheck *check) {
    SkJson document, types;
    SkError reported = {0};
    if (sk_files_read(&loader->files, check->path, &document, &reported) &&
        sk_files_builtin_types(&loader->files, &types, &reported)) {
        const char *reason = sk_why_foreign(document.node, types.node);
        if (reason) {
            reject_foreign(check, reason);
        }
    }
}

void sk_check_file(SkLoader *loader, SkCheck *check) {
    if (check->kind == SK_MAP_FILE) {
        check_map(check);
    } else if (check->kind == SK_SCENARIO_FILE) {
        check_scenario(loader, check);
    } else {
        check_alone(loader, check);
    }
    if (check->errors.count > 0 && check->kind != SK_MAP_FILE) {
        check_foreign(loader, check);
    }
}
