// Which plug-ins and programs a match depends on. One that is loaded but unused changes no hash.
#include "ai/brain/method.h"
#include "game/extensions/extensions.h"
#include "game/extensions/programs/program_host.h"
#include "sim/load/files/canonical_json.h"

#include <skirmish/plugin.h>

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

static bool uses_plugin(const SkBrain *brain, const SkPlugin *plugin, int number) {
    bool used = sk_brain_needs(brain) & sk_plugin_need(number);
    for (const SkMethod *method = plugin->methods; method && method->name; method++) {
        used |= sk_brain_uses_method(brain, method);
    }
    return used;
}

uint32_t sk_plugins_used(const SkMatch *match, const SkMatchBrain *brains, int count,
                         uint32_t needs) {
    uint32_t plugins = 0;
    for (int number = 0; match->extensions && number < match->extensions->plugin_count; number++) {
        bool used = needs & sk_plugin_need(number);
        for (int i = 0; i < count; i++) {
            used |= uses_plugin(brains[i].brain, match->extensions->plugins[number].tables, number);
        }
        plugins |= (uint32_t)used << number;
    }
    return plugins;
}

uint64_t sk_hash_with_plugins(const SkMatch *match, uint64_t hash, uint32_t plugins) {
    uint64_t sum = 0;
    for (uint32_t left = plugins; left; left &= left - 1) {
        sum += match->extensions->plugins[__builtin_ctz(left)].hash;
    }
    return plugins ? XXH3_64bits_withSeed(&sum, sizeof sum, hash) : hash;
}

void sk_note_extensions(SkMatch *match, cJSON *definition) {
    if (!match->plugins && !match->has_programs) {
        return;
    }
    cJSON_DeleteItemFromObject(definition, "needs");
    cJSON *needs = cJSON_AddObjectToObject(definition, "needs");
    cJSON *plugins = cJSON_AddObjectToObject(needs, "plugins");
    for (uint32_t left = match->plugins; left; left &= left - 1) {
        const SkLoadedPlugin *plugin = &match->extensions->plugins[__builtin_ctz(left)];
        cJSON_AddStringToObject(
            plugins, sk_arena_format(&match->arena, "%016" PRIx64, plugin->hash), plugin->file);
    }
    cJSON *programs = cJSON_AddArrayToObject(needs, "programs");
    for (int i = 0; i < match->brain_count; i++) {
        const char *name = sk_program_name(match->brains[i].brain);
        if (name) {
            cJSON_AddItemToArray(programs, cJSON_CreateString(name));
        }
    }
}

static bool require_plugin(const SkExtensions *extensions, const cJSON *wanted, const char *file,
                           SkError *error) {
    const uint64_t hash = strtoull(wanted->string ? wanted->string : "", NULL, 16);
    const char *name = cJSON_IsString(wanted) ? wanted->valuestring : "?";
    bool has_namesake = false;
    for (int i = 0; extensions && i < extensions->plugin_count; i++) {
        if (extensions->plugins[i].hash == hash) {
            return true;
        }
        has_namesake |= strcmp(extensions->plugins[i].file, name) == 0;
    }
    return has_namesake
               ? sk_reject(error,
                           "%s: it was played with another build of the plug-in %s; give that one, "
                           "or see what today's changes with `verify --current`",
                           file, name)
               : sk_reject(error, "%s: it needs the plug-in %s; add --plugin %s", file, name, name);
}

bool sk_require_extensions(const SkExtensions *extensions, const cJSON *definition,
                           const char *file, SkError *error) {
    const cJSON *needs = cJSON_GetObjectItem(definition, "needs"), *plugin;
    const char *program =
        cJSON_GetStringValue(cJSON_GetArrayItem(cJSON_GetObjectItem(needs, "programs"), 0));
    if (program) {
        return sk_reject(error,
                         "%s: the outside program \"%s\" played in it, so it can't be simulated "
                         "again; `log` and `replay` show its games",
                         file, program);
    }
    const cJSON *plugins = cJSON_GetObjectItem(needs, "plugins");
    bool ok = true;
    cJSON_ArrayForEach(plugin, plugins) {
        ok &= require_plugin(extensions, plugin, file, error);
    }
    return ok;
}
