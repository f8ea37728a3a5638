// Loads and checks plug-ins, adds their rows to a host, and registers outside programs.
#include "game/extensions/extensions.h"

#include "ai/brain/method.h"
#include "game/extensions/programs/program_host.h"
#include "game/loop/controller.h"
#include "sim/expr/eval/functions.h"

#include <skirmish/plugin.h>

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <xxhash.h>

enum {
    MOST_ACTIONS = 200 // of one plug-in; a log has room for 4096 in all
};

// Of a table whose rows start with a name.
static size_t count_rows(const void *rows, size_t row_size) {
    size_t count = 0;
    while (rows && *(const char *const *)((const char *)rows + count * row_size)) {
        count++;
    }
    return count;
}

static void *append(SkArena *arena, const void *rows, size_t count, const void *more,
                    size_t more_count, size_t row_size) {
    char *joined = sk_arena_alloc(arena, count + more_count, row_size);
    if (count > 0) {
        memcpy(joined, rows, count * row_size);
    }
    if (more_count > 0) {
        memcpy(joined + count * row_size, more, more_count * row_size);
    }
    return joined;
}

static void add_method(SkHost *host, const SkMethod *method, SkArena *arena) {
    host->methods =
        append(arena, host->methods, host->method_count++, &method, 1, sizeof(const SkMethod *));
}

static void add_plugin(SkHost *host, const SkPlugin *plugin, int number, SkArena *arena) {
    // Nothing tells what its code will ask about.
    const uint32_t needs = sk_plugin_need(number) | SK_NEEDS_ALLIES;
    SkVocabulary *words = &host->vocabulary;
    const size_t sense_count = count_rows(plugin->senses, sizeof(SkSense));
    const size_t action_count = count_rows(plugin->actions, sizeof(SkAction));
    SkSense *senses = append(arena, words->senses, words->sense_count, plugin->senses, sense_count,
                             sizeof *senses);
    SkAction *actions = append(arena, host->actions, host->action_count, plugin->actions,
                               action_count, sizeof *actions);
    for (size_t i = 0; i < sense_count; i++) {
        senses[words->sense_count++].needs = needs;
    }
    for (size_t i = 0; i < action_count; i++) {
        actions[host->action_count++].needs = needs;
    }
    words->senses = senses;
    host->actions = actions;
    for (const SkMethod *method = plugin->methods; method && method->name; method++) {
        add_method(host, method, arena);
    }
}

void sk_extend_host(const SkExtensions *extensions, SkHost *host, SkArena *arena) {
    for (int i = 0; extensions && i < extensions->plugin_count; i++) {
        add_plugin(host, extensions->plugins[i].tables, i, arena);
    }
    if (extensions && extensions->commands.count > 0) {
        add_method(host, &SK_PROGRAM, arena);
    }
}

typedef struct {
    const char *path; // NULL while the names that are taken are gathered
    SkError *error;
    SkArena arena;
    SkNames taken;
    bool built_in; // the rows at hand are the engine's own
} Inspection;

// Built-in names that are newer than SK_PLUGIN_VERSION. A plug-in's row hides the built-in one.
static const char *const LATER_NAMES[] = {
    "best_place",    "can_hit", "can_see", "covered",   "line_of_sight", "passage_width",
    "path_distance", "search",  "strafe",  "target_of", "walkable"};

static void inspect_row(Inspection *inspection, const char *kind, const char *name, bool complete,
                        const char *required) {
    if (inspection->built_in &&
        sk_find_row(name, LATER_NAMES, SK_COUNT(LATER_NAMES), sizeof *LATER_NAMES) >= 0) {
        return;
    }
    const char *key = sk_arena_format(&inspection->arena, "%s %s", kind, name);
    if (!sk_names_claim(&inspection->taken, key, &inspection->arena) && inspection->path) {
        sk_reject(inspection->error, "%s: there is already a %s \"%s\"; rename it",
                  inspection->path, kind, name);
    } else if (!complete && inspection->path) {
        sk_reject(inspection->error, "%s: the %s \"%s\" needs %s", inspection->path, kind, name,
                  required);
    }
}

static void inspect_rows(Inspection *inspection, const SkHost *host) {
    for (size_t i = 0; i < host->vocabulary.sense_count; i++) {
        const SkSense *sense = &host->vocabulary.senses[i];
        inspect_row(inspection, "sense or function", sense->name,
                    sense->read && sense->parameters && sense->usage && sense->meaning &&
                        (sense->result == SK_NUMBER || sense->result == SK_THING),
                    "parameters (\"\" for none), result, read, usage and meaning");
    }
    for (size_t i = 0; i < host->action_count; i++) {
        const SkAction *action = &host->actions[i];
        inspect_row(inspection, "kind of action", action->name,
                    action->act && action->parameters && action->usage && action->meaning,
                    "parameters (\"\" for none), act, usage and meaning");
    }
    for (size_t i = 0; i < host->method_count; i++) {
        const SkMethod *method = host->methods[i];
        inspect_row(inspection, "method", method->name, method->build && method->meaning,
                    "meaning and build");
    }
}

// Checks a plug-in's rows, and their names against the built-in and the earlier ones.
static bool inspect(const SkExtensions *earlier, const SkPlugin *plugin, const char *path,
                    SkError *error) {
    const int errors = error->count;
    Inspection inspection = {.error = error, .built_in = true};
    const SkScenario bare = {0};
    SkHost known = sk_squad_host(&bare, &inspection.arena), loaded = {0}, added = {0};
    sk_extend_host(earlier, &loaded, &inspection.arena);
    add_plugin(&added, plugin, 0, &inspection.arena);
    inspect_rows(&inspection, &known);
    for (size_t i = 0; sk_method_at(NULL, i); i++) {
        inspect_row(&inspection, "method", sk_method_at(NULL, i)->name, true, "");
    }
    inspect_row(&inspection, "method", SK_PROGRAM.name, true, "");
    for (const SkFunction *const *table = SK_FUNCTION_TABLES; *table; table++) {
        for (const SkFunction *function = *table; function->name; function++) {
            inspect_row(&inspection, "sense or function", function->name, true, "");
        }
    }
    inspection.built_in = false;
    inspect_rows(&inspection, &loaded);
    inspection.path = path;
    inspect_rows(&inspection, &added);
    if (added.action_count > MOST_ACTIONS) {
        sk_reject(error, "%s: it has more than the limit of %d actions", path, MOST_ACTIONS);
    }
    sk_arena_free(&inspection.arena);
    return error->count == errors;
}

static bool hash_file(const char *path, uint64_t *hash, SkError *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return sk_reject(error, "--plugin %s: cannot open: %s", path, strerror(errno));
    }
    unsigned char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        *hash = XXH3_64bits_withSeed(block, size, *hash);
    }
    fclose(file);
    return true;
}

static bool load_plugin(SkExtensions *extensions, const char *path, SkError *error) {
    const char *slash = strrchr(path, '/');
    SkLoadedPlugin plugin = {.file = slash ? slash + 1 : path};
    if (extensions->plugin_count == SK_MAX_PLUGINS) {
        return sk_reject(error, "--plugin: more than the limit of %d", SK_MAX_PLUGINS);
    }
    // A bare name would be looked for among the system's libraries.
    plugin.library = dlopen(sk_arena_format(&extensions->arena, "%s%s", slash ? "" : "./", path),
                            RTLD_NOW | RTLD_LOCAL);
    if (!plugin.library) {
        return sk_reject(error, "--plugin %s; `skirmish new plugin NAME` shows how to build one",
                         dlerror());
    }
    plugin.tables = dlsym(plugin.library, "SKIRMISH_PLUGIN");
    if (!plugin.tables) {
        sk_reject(error, "%s: it defines no SKIRMISH_PLUGIN; see <skirmish/plugin.h>", path);
    } else if (plugin.tables->version != SK_PLUGIN_VERSION) {
        sk_reject(error, "%s: it was built for another version of Skirmish; build it again", path);
    } else if (hash_file(path, &plugin.hash, error) &&
               inspect(extensions, plugin.tables, path, error)) {
        extensions->plugins[extensions->plugin_count++] = plugin;
        return true;
    }
    dlclose(plugin.library);
    return false;
}

// What a program does is not known from its command, so without a version its brain is new content
// on each occasion.
static bool add_program(SkExtensions *extensions, const char *text, SkError *error) {
    static const char LETTERS[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    SkArena *arena = &extensions->arena;
    const size_t length = strspn(text, LETTERS);
    const size_t id_length = text[length] == '@' ? strcspn(text, "= ") : length;
    if (length == 0 || id_length == length + 1 || text[id_length] != '=' ||
        !text[id_length + 1 + strspn(text + id_length + 1, " ")]) {
        return sk_reject(error,
                         "--agent: \"%s\" is not NAME=COMMAND or NAME@VERSION=COMMAND, such as "
                         "'bot@1=python3 bot.py'",
                         text);
    }
    const char *name = sk_arena_format(arena, "%.*s", (int)length, text);
    uint64_t occasion = 0;
    if (getentropy(&occasion, sizeof occasion) != 0) {
        return sk_fail(error, "--agent: no random numbers: %s", strerror(errno));
    }
    if (!sk_names_claim(&extensions->commands, name, arena)) {
        return sk_reject(error, "--agent: \"%s\" is given twice; keep one", name);
    }
    cJSON *brain = sk_allocated(cJSON_CreateObject());
    cJSON_AddStringToObject(brain, "method", SK_PROGRAM.name);
    cJSON_AddStringToObject(brain, "name", name);
    cJSON_AddStringToObject(brain, "occasion",
                            id_length > length
                                ? sk_arena_format(arena, "%.*s", (int)id_length, text)
                                : sk_arena_format(arena, "%016" PRIx64, occasion));
    if (id_length == length) {
        extensions->unversioned = name;
    }
    const int index = sk_names_add(&extensions->brains, name, arena);
    extensions->brains.items[index].value = brain;
    extensions->commands.items[index].value = sk_arena_text(arena, text + id_length + 1);
    return true;
}

SkExtensions *sk_extensions_create(const SkExtensionsDef *def, SkError *error) {
    SkExtensions *extensions = sk_alloc(1, sizeof *extensions);
    extensions->def = *def;
    bool ok = true;
    for (int i = 0; i < def->plugin_count; i++) {
        ok &= load_plugin(extensions, def->plugins[i], error);
    }
    for (int i = 0; i < def->program_count; i++) {
        ok &= add_program(extensions, def->programs[i], error);
    }
    if (!ok) {
        sk_extensions_destroy(extensions);
        return NULL;
    }
    return extensions;
}

void sk_extensions_destroy(SkExtensions *extensions) {
    if (!extensions) {
        return;
    }
    for (int i = 0; i < extensions->plugin_count; i++) {
        dlclose(extensions->plugins[i].library);
    }
    for (int i = 0; i < extensions->brains.count; i++) {
        cJSON_Delete(extensions->brains.items[i].value);
    }
    sk_arena_free(&extensions->arena);
    free(extensions);
}
