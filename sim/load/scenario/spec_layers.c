// Collects a scenario spec's layers: built-in types, the `extends` chain, and `--set` settings.
#include "sim/load/scenario/spec.h"
#include "sim/load/scenario/types.h"

#include <stdlib.h>
#include <string.h>

static const char SETTINGS_FILE[] = "--set";

enum {
    LONGEST_PATH = 16
};

bool sk_spec_read_builtin_types(SkReader *reader, SkFiles *files, SkScenarioSpec *spec) {
    SkJson types;
    if (!sk_files_builtin_types(files, &types, reader->error)) {
        return false;
    }
    sk_read_types(reader, sk_reader_keep(reader, types), &spec->types);
    return true;
}

bool sk_spec_read_file(SkReader *reader, SkFiles *files, const SkJson *document,
                       SkScenarioSpec *spec) {
    const SkJson *chain[SK_MAX_NESTING] = {sk_reader_keep(reader, *document)};
    int count = 1;
    for (SkJson name = sk_json_get(chain[0], "extends"); name.node;
         name = sk_json_get(chain[count - 1], "extends")) {
        SkJson parent;
        if (!sk_files_open(files, &name, SK_SCENARIO_FILE, &parent, reader->error)) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            if (chain[i]->node == parent.node) {
                return sk_json_reject(&name, reader->error,
                                      "%s and %s extend each other in a circle; break it",
                                      chain[i]->file, name.file);
            }
        }
        if (count == SK_MAX_NESTING) {
            return sk_json_reject(&name, reader->error,
                                  "files extend each other deeper than the limit of %d", count);
        }
        chain[count++] = sk_reader_keep(reader, parent);
    }
    while (count > 0) {
        sk_spec_read(reader, chain[--count], spec);
    }
    return true;
}

void sk_spec_read_setting(SkReader *reader, const SkSetting *setting, SkScenarioSpec *spec) {
    reader->setting = setting->watch;
    reader->deferred = false;
    sk_spec_read(reader, sk_reader_keep(reader, sk_json_root(setting->layer, SETTINGS_FILE)), spec);
    setting->watch->seen |= !reader->deferred;
    reader->setting = NULL;
}

// Splits `red.agents[0].count` into locations, each the parent of the next. Returns the last, or
// NULL.
static const SkJson *split_path(char *path, SkJson places[LONGEST_PATH + 1]) {
    SkJson *place = places;
    *place = sk_json_root(NULL, SETTINGS_FILE);
    char *rest = NULL;
    for (char *key = strtok_r(path, ".[]", &rest); key; key = strtok_r(NULL, ".[]", &rest)) {
        if (place == places + LONGEST_PATH) {
            return NULL;
        }
        place[1] = (SkJson){.file = SETTINGS_FILE, .parent = place, .key = sk_trim(key)};
        place++;
    }
    return place == places ? NULL : place;
}

static bool parse_setting(const SkJson *leaf, char *value, SkUnusedSettings *unused_settings,
                          SkSetting *setting, SkError *error) {
    if (sk_key_is(leaf, "note")) {
        return sk_json_reject(leaf, error, "affects nothing; remove it");
    }
    const int watched = unused_settings->watched.count;
    setting->watch = sk_unused_settings_add(unused_settings, leaf, NULL);
    if (unused_settings->watched.count == watched) {
        return sk_json_reject(leaf, error, "is set twice; keep one");
    }
    setting->layer = sk_parse_typed_value(sk_trim(value), leaf, error);
    for (const SkJson *place = leaf; setting->layer && place->parent; place = place->parent) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddItemToObject(object, place->key, setting->layer);
        setting->layer = object;
    }
    return setting->layer != NULL;
}

bool sk_setting_parse(const char *text, SkUnusedSettings *unused_settings, SkSetting *setting,
                      SkError *error) {
    char *copy = sk_format("%s", text), *value = copy;
    SkJson places[LONGEST_PATH + 1];
    const SkJson *leaf = split_path(strsep(&value, "="), places);
    const bool ok =
        leaf && value
            ? parse_setting(leaf, value, unused_settings, setting, error)
            : sk_reject(error, "%s: \"%s\": write PATH=VALUE, as in types.soldier.damage=15",
                        SETTINGS_FILE, text);
    free(copy);
    return ok;
}
