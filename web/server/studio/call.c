// Helpers for the studio's handlers: reading a request, writing a reply.
#include "web/server/studio/call.h"

#include "game/match/loader.h"

#include <stdlib.h>
#include <string.h>

const char *call_optional_text(const Call *call, const char *key) {
    return cJSON_GetStringValue(sk_json_get(&call->request, key).node);
}

const char *call_text(Call *call, const char *key) {
    const SkJson at = sk_json_get(&call->request, key);
    const char *text = NULL;
    return sk_json_present(&at, call->error) && sk_json_string(&at, &text, call->error) ? text
                                                                                        : NULL;
}

static bool read_draft(SkLoader *loader, const char *path, const SkJson *at, SkError *error) {
    const char *text = NULL;
    cJSON *document = sk_json_string(at, &text, error) ? sk_json_parse(text, path, error) : NULL;
    // The draft of a file that has gone from the disk is found by no name, and harms no other.
    if (document) {
        sk_files_substitute(&loader->files, path, document, &(SkError){0});
    }
    return document != NULL;
}

SkLoader *call_loader(Call *call, const char *saved) {
    const SkJson drafts = sk_json_get(&call->request, "drafts");
    if (!sk_json_object(&drafts, call->error)) {
        return NULL;
    }
    SkLoader *loader = sk_loader_create(NULL, 0, call->error);
    loader->files.sandbox = call->studio->folder;
    for (SkJson draft = sk_json_first(&drafts); draft.node; draft = sk_json_next(&draft)) {
        const bool skipped = saved && strcmp(draft.key, saved) == 0;
        if (!skipped && !read_draft(loader, draft.key, &draft, call->error)) {
            sk_loader_destroy(loader);
            return NULL;
        }
    }
    return loader;
}

cJSON *add_object(cJSON *array) {
    cJSON *object = sk_allocated(cJSON_CreateObject());
    cJSON_AddItemToArray(array, object);
    return object;
}

void add_messages(cJSON *object, const char *key, const SkError *messages) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    char *lines = sk_format("%s", messages->text), *rest = NULL;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        cJSON_AddItemToArray(list, cJSON_CreateString(line));
    }
    free(lines);
}
