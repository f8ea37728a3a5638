// Compiles a brain from a file or from texts, and finds the brains that it uses.
#include "ai/brain/brain.h"

#include "sim/base/c_locale.h"

#include <string.h>
#include <strings.h>

typedef struct Document {
    struct Document *next;
    cJSON *json;
    const char *name;
} Document;

typedef struct {
    const SkBrainText *texts; // NULL when brains are files
    size_t count;
    Document *documents;
    SkArena arena;
} Loader;

// Reads each document once: the compiler knows a brain that uses itself by its address.
static bool open_document(Loader *loader, const char *name, const char *text, SkJson *brain,
                          SkError *error) {
    Document *document = loader->documents;
    while (document && strcmp(document->name, name) != 0) {
        document = document->next;
    }
    if (!document) {
        document = SK_NEW(&loader->arena, Document, 1);
        *document =
            (Document){loader->documents,
                       text ? sk_json_parse(text, name, error) : sk_json_load(name, error), name};
        loader->documents = document;
    }
    *brain = sk_json_root(document->json, document->name);
    return document->json != NULL;
}

static bool find_text(void *context, const SkJson *use, SkJson *brain, SkError *error) {
    Loader *loader = context;
    const char *name = use->node->valuestring;
    const int row = sk_find_row(name, loader->texts, loader->count, sizeof *loader->texts);
    if (row < 0) {
        SkHint hint = {.typed = name};
        sk_hint_offer_rows(&hint, loader->texts, loader->count, sizeof *loader->texts);
        return sk_json_reject(use, error, "no brain \"%s\"%s", name, sk_hint_text(&hint));
    }
    return open_document(loader, loader->texts[row].name, loader->texts[row].text, brain, error);
}

static bool find_file(void *context, const SkJson *use, SkJson *brain, SkError *error) {
    Loader *loader = context;
    const char *name = use->node->valuestring, *slash = strrchr(use->file, '/');
    const char *dot = strrchr(name, '.');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - use->file) : 0;
    const char *path = sk_arena_format(&loader->arena, "%.*s%s%s", folder, use->file, name,
                                       dot && strcasecmp(dot, ".json") == 0 ? "" : ".json");
    return open_document(loader, path, NULL, brain, error) ||
           sk_json_reject(use, error, "cannot use \"%s\"", name);
}

static const SkBrain *compile(Loader *loader, SkBrainText root, const SkHost *host, SkArena *arena,
                              SkError *error) {
    SK_C_LOCALE_SCOPE;
    const SkBrainLibrary library = {loader, .find = loader->texts ? find_text : find_file};
    SkBrainDef def = {.host = host, .library = &library};
    const SkBrain *brain = open_document(loader, root.name, root.text, &def.source, error)
                               ? sk_brain_compile(&def, arena, error)
                               : NULL;
    for (const Document *document = loader->documents; document; document = document->next) {
        cJSON_Delete(document->json);
    }
    sk_arena_free(&loader->arena);
    return brain;
}

const SkBrain *sk_brain_parse(const SkBrainText *texts, size_t count, const SkHost *host,
                              SkArena *arena, SkError *error) {
    if (count == 0) {
        sk_reject(error, "sk_brain_parse: there is no text");
        return NULL;
    }
    return compile(&(Loader){.texts = texts, .count = count}, texts[0], host, arena, error);
}

const SkBrain *sk_brain_load(const char *path, const SkHost *host, SkArena *arena, SkError *error) {
    return compile(&(Loader){0}, (SkBrainText){path, NULL}, host, arena, error);
}
