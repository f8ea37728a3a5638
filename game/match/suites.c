// Expands suites, the files that list scenarios: {"suite": ["arena", "duel"]}.
#include "game/match/loader.h"

#include <stdlib.h>

typedef struct {
    const char **items;
    size_t count, capacity;
} Names;

static void add_name(Names *names, const char *name) {
    names->items = sk_reserve(names->items, &names->capacity, names->count + 1, sizeof name);
    names->items[names->count++] = name;
}

// Whatever is wrong with another file, loading it will say.
static bool open_suite(SkFiles *files, const char *name, SkJson *document) {
    SkError ignored = {0};
    files->scenario_folder = NULL;
    const char *path = sk_files_find_typed(files, name, SK_SCENARIO_FILE, &ignored);
    return path && sk_files_read(files, path, document, &ignored) &&
           sk_document_kind(document->node, SK_SCENARIO_FILE) == SK_SUITE_FILE;
}

static bool add_members(SkFiles *files, const SkJson *suite, Names *names, SkError *error) {
    const SkJson list = sk_json_get(suite, "suite");
    if (!sk_json_keys(suite, (const char *const[]){"suite", "note", "$schema", NULL}, error) ||
        !sk_json_array(&list, error)) {
        return false;
    }
    bool ok = list.node->child || sk_json_reject(&list, error, "is empty; list some scenarios");
    for (SkJson name = sk_json_first(&list); name.node; name = sk_json_next(&name)) {
        SkJson member;
        if (sk_files_open(files, &name, SK_SCENARIO_FILE, &member, error)) {
            add_name(names, member.file);
        } else {
            ok = false;
        }
    }
    return ok;
}

bool sk_loader_expand_suites(SkLoader *loader, const char *const **scenarios, size_t *count,
                             SkError *error) {
    Names names = {0};
    bool ok = true;
    for (size_t i = 0; i < *count; i++) {
        SkJson suite;
        if (open_suite(&loader->files, (*scenarios)[i], &suite)) {
            ok &= add_members(&loader->files, &suite, &names, error);
        } else {
            add_name(&names, (*scenarios)[i]);
        }
    }
    *scenarios = sk_arena_copy(&loader->arena, names.items, names.count, sizeof *names.items);
    *count = names.count;
    free(names.items);
    return ok;
}
