// File lookup along the search path, the document cache, and the list of shipped files.
#include "sim/load/files/files.h"

#include "sim/base/build_info.h"
#include "sim/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

enum {
    MAX_FOLDERS = 5
};

static const char BUILTIN_TYPES[] = "types.json";

static const struct {
    const char *name, *folder, *extension;
} KINDS[] = {
    [SK_MAP_FILE] = {"map", "scenarios/maps/", ".map"},
    [SK_SCENARIO_FILE] = {"scenario", "scenarios/", ".json"},
    [SK_BRAIN_FILE] = {"brain", "scenarios/brains/", ".json"},
    [SK_SUITE_FILE] = {"suite", "scenarios/", ".json"},
    [SK_TYPES_FILE] = {"types", "scenarios/", ".json"},
    [SK_WEIGHTS_FILE] = {"weights", "scenarios/brains/", ".safetensors"},
    [SK_LINEUP_FILE] = {"lineup", "scenarios/lineups/", ".json"},
};

const char *sk_file_kind_name(SkFileKind kind) {
    return KINDS[kind].name;
}

bool sk_sandbox_allows(const char *sandbox, const char *path) {
    struct stat status;
    char *shipped = sk_format("%s/%s", sk_home(), KINDS[SK_SCENARIO_FILE].folder);
    const bool within = sk_path_is_within(path, sandbox) || sk_path_is_within(path, shipped);
    free(shipped);
    return within && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static const char *shipped_folder(SkFileKind kind, SkArena *arena) {
    return sk_arena_format(arena, "%s/%s", sk_home(), KINDS[kind].folder);
}

// The names of the folder's files of this kind, in order.
static SkNames list_folder(const char *folder, SkFileKind kind, SkArena *arena) {
    SkNames names = {0};
    struct dirent **entries = NULL;
    const int count = scandir(*folder ? folder : ".", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *dot = strrchr(name, '.');
        if (*name != '.' && dot && strcmp(dot, KINDS[kind].extension) == 0 &&
            strcmp(name, BUILTIN_TYPES) != 0) {
            sk_names_add(&names, sk_path_stem(name, arena), arena);
        }
        free(entries[i]);
    }
    free(entries);
    return names;
}

// Each folder is empty or ends with a slash.
typedef struct {
    const char *folders[MAX_FOLDERS];
    int count, first_shipped;
} Search;

static void add_folder(Search *search, const char *folder) {
    if (folder) {
        search->folders[search->count++] = folder;
    }
}

static Search plan_search(const SkFiles *files, const SkJson *name, SkFileKind kind,
                          SkArena *arena) {
    const char *text = name->node->valuestring;
    const bool is_path = strchr(text, '/');
    Search search = {0};
    if (*text == '/') {
        add_folder(&search, "");
    } else if (sk_names_find(&files->paths, name->file) >= 0) {
        add_folder(&search, sk_path_folder(name->file, arena));
    } else {
        add_folder(&search, "");
        add_folder(&search, files->earlier_folder);
        add_folder(&search, *text == '.' ? NULL : files->scenario_folder);
    }
    search.first_shipped = search.count;
    if (!is_path || !strchr("./", *text)) {
        add_folder(&search, kind == SK_LINEUP_FILE ? shipped_folder(SK_BRAIN_FILE, arena) : NULL);
        add_folder(&search, shipped_folder(kind, arena));
    }
    return search;
}

static bool may_open(const SkFiles *files, const char *path) {
    return files->sandbox ? sk_sandbox_allows(files->sandbox, path) : sk_is_file(path);
}

static const char *find_in(const SkFiles *files, const char *folder, const char *name,
                           SkFileKind kind, SkArena *arena) {
    const char *completed = sk_arena_format(arena, "%s%s%s", folder, name, KINDS[kind].extension);
    const char *plain = sk_arena_format(arena, "%s%s", folder, name);
    return may_open(files, completed) ? completed : may_open(files, plain) ? plain : NULL;
}

static void reject_name(const SkJson *name, SkFileKind kind, const Search *search, SkArena *arena,
                        SkError *error) {
    const char *text = name->node->valuestring;
    const char *what = kind == SK_LINEUP_FILE ? "brain or lineup" : KINDS[kind].name;
    if (strchr(text, '/')) {
        sk_json_reject(name, error, "no %s \"%s\": there is no file %s%s; check the path", what,
                       text, search->folders[0], text);
        return;
    }
    // Any shipped name is worth listing; a user's file, of whatever kind, only if it is close.
    SkHint shipped = {.typed = sk_path_stem(text, arena)}, own = shipped;
    for (int i = 0; i < search->count; i++) {
        const SkNames names = list_folder(search->folders[i], kind, arena);
        sk_hint_offer_rows(i < search->first_shipped ? &own : &shipped, names.items,
                           (size_t)names.count, sizeof(SkNamed));
    }
    if (own.closest && (!shipped.closest || own.distance < shipped.distance)) {
        sk_hint_offer(&shipped, own.closest);
    }
    sk_json_reject(name, error, "no %s \"%s\"%s", what, text, sk_hint_text(&shipped));
}

const char *sk_files_find(SkFiles *files, const SkJson *name, SkFileKind kind, SkError *error) {
    const char *text = NULL, *path = NULL;
    if (!sk_json_string(name, &text, error)) {
        return NULL;
    }
    SkArena scratch = {0};
    const Search search = plan_search(files, name, kind, &scratch);
    const char *lower = sk_lower_case(sk_arena_text(&scratch, text));
    for (int i = 0; i < search.count && !path; i++) {
        path = find_in(files, search.folders[i], text, kind, &scratch);
        if (!path && strcmp(lower, text) != 0) {
            path = find_in(files, search.folders[i], lower, kind, &scratch);
        }
    }
    if (path) {
        path = sk_arena_text(&files->arena, path);
    } else if (files->sandbox && (strchr(text, '/') || find_in(&(SkFiles){0}, search.folders[0],
                                                               text, kind, &scratch))) {
        // A bare name that exists but is outside the sandbox must be a symbolic link.
        sk_json_reject(name, error, "no %s \"%s\" under %s; copy it into that folder",
                       KINDS[kind].name, text, files->sandbox);
    } else {
        reject_name(name, kind, &search, &scratch, error);
    }
    sk_arena_free(&scratch);
    return path;
}

const char *sk_files_find_typed(SkFiles *files, const char *name, SkFileKind kind, SkError *error) {
    const cJSON text = {.type = cJSON_String, .valuestring = (char *)name};
    const SkJson at = sk_json_root(&text, "command line");
    return sk_files_find(files, &at, kind, error);
}

static SkNamed *slot_of(SkFiles *files, const char *path, SkError *error) {
    struct stat status;
    if (files->sandbox && !sk_sandbox_allows(files->sandbox, path)) {
        sk_reject(error, "%s: no such file under %s", path, files->sandbox);
        return NULL;
    }
    if (stat(path, &status) != 0) {
        sk_reject(error, "%s: cannot open: %s", path, strerror(errno));
        return NULL;
    }
    char *identity = sk_format("%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    const int index = sk_names_add(&files->documents, identity, &files->arena);
    free(identity);
    return &files->documents.items[index];
}

bool sk_files_substitute(SkFiles *files, const char *path, cJSON *document, SkError *error) {
    SkNamed *known = slot_of(files, path, error);
    cJSON_Delete(known ? known->value : document);
    if (known) {
        known->value = document;
    }
    return known != NULL;
}

bool sk_files_read(SkFiles *files, const char *path, SkJson *document, SkError *error) {
    SkNamed *known = slot_of(files, path, error);
    if (!known) {
        return false;
    }
    if (!known->value) {
        known->value = sk_json_load(path, error);
    }
    sk_names_add(&files->paths, path, &files->arena);
    *document = sk_json_root(known->value, sk_arena_text(&files->arena, path));
    return document->node && sk_json_object(document, error);
}

const char *sk_inline_document(const char *name) {
    const char *brace = name ? strchr(name, '{') : NULL;
    return brace && (brace == name || brace[-1] == ':') ? brace : NULL;
}

const char *sk_inline_label(const char *name, SkArena *arena) {
    const int length = (int)(sk_inline_document(name) - name) - 1;
    return length > 0 ? sk_arena_format(arena, "%.*s", length, name) : "unnamed";
}

static bool read_inline(SkFiles *files, const char *name, SkJson *document, SkError *error) {
    const char *file =
        sk_arena_format(&files->arena, "%s.json", sk_inline_label(name, &files->arena));
    char *identity = sk_format("%jx", (uintmax_t)XXH3_64bits(name, strlen(name)));
    const int index = sk_names_add(&files->documents, identity, &files->arena);
    free(identity);
    SkNamed *known = &files->documents.items[index];
    if (!known->value) {
        known->value = sk_json_parse(sk_inline_document(name), file, error);
    }
    *document = sk_json_root(known->value, file);
    return document->node != NULL;
}

bool sk_files_open(SkFiles *files, const SkJson *name, SkFileKind kind, SkJson *document,
                   SkError *error) {
    const char *text = cJSON_GetStringValue(name->node);
    if (sk_inline_document(text)) {
        return read_inline(files, text, document, error);
    }
    const bool takes_brain = kind == SK_BRAIN_FILE || kind == SK_LINEUP_FILE;
    if (files->given_brains && takes_brain && cJSON_IsString(name->node)) {
        *document =
            sk_json_root(sk_names_get(files->given_brains, name->node->valuestring), "--agent");
        if (document->node) {
            sk_names_add(&files->given_used, name->node->valuestring, &files->arena);
            return true;
        }
    }
    const char *path = sk_files_find(files, name, kind, error);
    if (!path || !sk_files_read(files, path, document, error)) {
        return false;
    }
    const SkFileKind found = sk_document_kind(document->node, kind);
    return found == kind || (kind == SK_LINEUP_FILE && found == SK_BRAIN_FILE) ||
           sk_json_reject(name, error, "%s is a %s; name a %s here", path, KINDS[found].name,
                          KINDS[kind].name);
}

bool sk_files_builtin_types(SkFiles *files, SkJson *document, SkError *error) {
    char *path = sk_format("%s/%s%s", sk_home(), KINDS[SK_TYPES_FILE].folder, BUILTIN_TYPES);
    const bool ok = sk_files_read(files, path, document, error);
    free(path);
    return ok;
}

void sk_files_free(SkFiles *files) {
    for (int i = 0; i < files->documents.count; i++) {
        cJSON_Delete(files->documents.items[i].value);
    }
    sk_arena_free(&files->arena);
}

static const char *first_sentence(const char *note, SkArena *arena) {
    const char *stop = strstr(note, ". ");
    return sk_arena_format(arena, "%.*s", stop ? (int)(stop - note) + 1 : INT32_MAX, note);
}

// For a file without a note: what follows its name in the list of summaries.
static const char *listed_summary(const char *name, SkArena *arena, SkError *error) {
    char *text =
        sk_read_text(sk_arena_format(arena, "%s/scenarios/summaries.txt", sk_home()), error);
    const char *key = sk_arena_format(arena, "\n%s: ", name),
               *line = text ? strstr(text, key) : NULL;
    line = line ? line + strlen(key) : "";
    const char *summary = sk_arena_format(arena, "%.*s", (int)strcspn(line, "\r\n"), line);
    free(text);
    return summary;
}

const SkShipped *sk_list_shipped(SkFileKind kind, int *count, SkArena *arena, SkError *error) {
    const char *folder = shipped_folder(kind, arena);
    const SkNames names = list_folder(folder, kind, arena);
    SkShipped *list = SK_NEW(arena, SkShipped, names.count);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i].name;
        const char *path = sk_arena_format(arena, "%s%s%s", folder, name, KINDS[kind].extension);
        cJSON *document = sk_json_load(path, error);
        if (!document) {
            return NULL;
        }
        const char *note = cJSON_GetStringValue(cJSON_GetObjectItem(document, "note"));
        list[i] = (SkShipped){
            name, path, note ? first_sentence(note, arena) : listed_summary(name, arena, error)};
        cJSON_Delete(document);
    }
    *count = names.count;
    return list;
}
