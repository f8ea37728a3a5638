// Loads a stored match again from today's files, by the names in its origin.
#include "game/match/loader.h"

#include <stdlib.h>

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

static SkMatch *reload(const SkExtensions *extensions, const cJSON *origin, SkError *error) {
    const cJSON *list = cJSON_GetObjectItem(origin, "settings");
    const char **settings = sk_alloc((size_t)cJSON_GetArraySize(list), sizeof *settings);
    int count = 0;
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        settings[count++] = cJSON_IsString(item) ? item->valuestring : "";
    }
    SkLoader *loader = sk_loader_create(settings, count, error);
    free(settings);
    if (!loader) {
        return NULL;
    }
    sk_loader_extend(loader, extensions);
    sk_loader_look_in(loader, text_of(origin, "folder"));
    SkMatch *match = sk_match_load(loader, text_of(origin, "scenario"), text_of(origin, "red"),
                                   text_of(origin, "blue"), error);
    sk_loader_destroy(loader);
    return match;
}

SkMatch *sk_match_reload(const SkExtensions *extensions, const char *origin, SkError *error) {
    cJSON *document = sk_json_try_parse(origin);
    SkMatch *match = NULL;
    if (text_of(document, "scenario") && text_of(document, "folder")) {
        match = reload(extensions, document, error);
    } else {
        sk_reject(error, "stored epoch: it doesn't say which files it came from");
    }
    cJSON_Delete(document);
    return match;
}
