// Lists, reads and writes the files of the studio's folder.
#include "sim/base/file.h"
#include "sim/load/files/files.h"
#include "web/server/studio/calls.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    DEEPEST_FOLDER = 4,
    MOST_FILES = 2000,
    NEW_FILE_MODE = 0666
};

static bool is_json(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcmp(dot, ".json") == 0;
}

// By content, as a file's time may be coarse, or be set back.
static const char *version_of(const char *text, SkArena *arena) {
    return sk_arena_format(arena, "%016" PRIx64, (uint64_t)XXH3_64bits(text, strlen(text)));
}

// JSON of other programs is left out. A broken file is listed, so that opening it tells its fault.
static void list_file(Call *call, cJSON *list, const char *path) {
    char *text = sk_read_text(path, &(SkError){0});
    cJSON *document = text ? sk_json_parse(text, path, &(SkError){0}) : NULL;
    const SkFileKind kind = sk_document_kind(document, SK_TYPES_FILE);
    if (!document || kind != SK_TYPES_FILE) {
        cJSON *file = add_object(list);
        cJSON_AddStringToObject(file, "path", path);
        cJSON_AddStringToObject(file, "kind", document ? sk_file_kind_name(kind) : "unreadable");
        cJSON_AddStringToObject(file, "version", text ? version_of(text, &call->arena) : "");
    }
    cJSON_Delete(document);
    free(text);
}

// `folder` is empty or ends with a slash. Links to folders are not followed.
static void list_folder(Call *call, cJSON *list, const char *folder, int depth, int *room) {
    struct dirent **entries = NULL;
    const int count = scandir(*folder ? folder : ".", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *path = sk_arena_format(&call->arena, "%s%s", folder, name);
        struct stat status;
        if (*name != '.' && *room > 0 && lstat(path, &status) == 0) {
            if (S_ISDIR(status.st_mode) && depth < DEEPEST_FOLDER) {
                list_folder(call, list, sk_arena_format(&call->arena, "%s/", path), depth + 1,
                            room);
            } else if (is_json(name) && sk_sandbox_allows(call->studio->folder, path)) {
                list_file(call, list, path);
                --*room;
            }
        }
        free(entries[i]);
    }
    free(entries);
}

static void list_shipped(Call *call, cJSON *list, SkFileKind kind) {
    int count = 0;
    const SkShipped *files = sk_list_shipped(kind, &count, &call->arena, &(SkError){0});
    for (int i = 0; files && i < count; i++) {
        list_file(call, list, files[i].path);
    }
}

bool call_list(Call *call) {
    int room = MOST_FILES;
    cJSON_AddStringToObject(call->reply, "folder", call->studio->folder);
    list_folder(call, cJSON_AddArrayToObject(call->reply, "files"), "", 0, &room);
    cJSON_AddBoolToObject(call->reply, "cut", room == 0);
    cJSON *shipped = cJSON_AddArrayToObject(call->reply, "shipped");
    list_shipped(call, shipped, SK_SCENARIO_FILE);
    list_shipped(call, shipped, SK_BRAIN_FILE);
    return true;
}

static bool reject_path(Call *call, const char *path) {
    return sk_reject(call->error, "%s: the studio works only on .json files under %s", path,
                     call->studio->folder);
}

bool call_open(Call *call) {
    const char *path = call_text(call, "path");
    if (!path) {
        return false;
    }
    if (!is_json(path) || !sk_sandbox_allows(call->studio->folder, path)) {
        return reject_path(call, path);
    }
    char *text = sk_read_text(path, call->error);
    cJSON *document = text ? sk_json_parse(text, path, call->error) : NULL;
    const bool ok = document != NULL;
    if (ok) {
        cJSON_AddStringToObject(call->reply, "text", text);
        cJSON_AddStringToObject(call->reply, "version", version_of(text, &call->arena));
    }
    cJSON_Delete(document);
    free(text);
    return ok;
}

// The real path that saving would write, or NULL if that is none of the studio's business.
static const char *target_of(Call *call, const char *path) {
    const char *sandbox = call->studio->folder, *target = path;
    char *real = realpath(path, NULL);
    struct stat status;
    const bool is_new = lstat(path, &status) != 0;
    bool allowed = false;
    if (real) {
        target = sk_arena_text(&call->arena, real);
        allowed = sk_path_is_within(real, sandbox) && sk_sandbox_allows(sandbox, real);
    } else if (is_new) {
        const char *folder =
            sk_arena_format(&call->arena, "%s.", sk_path_folder(path, &call->arena));
        allowed = sk_path_is_within(folder, sandbox);
    }
    free(real);
    return allowed && is_json(target) ? target : NULL;
}

static bool has_version(Call *call, const char *path, const char *version) {
    char *text = sk_read_text(path, &(SkError){0});
    const bool same = text && strcmp(version_of(text, &call->arena), version) == 0;
    free(text);
    return same;
}

static mode_t mode_for(const char *target) {
    struct stat status;
    const mode_t mask = umask(0);
    umask(mask);
    return stat(target, &status) == 0 ? status.st_mode & ACCESSPERMS : NEW_FILE_MODE & ~mask;
}

// Fills in the name's last six letters. Leaves nothing behind when it fails.
static bool write_temporary(char *name, const char *text, mode_t mode) {
    const int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    FILE *file = sk_allocated(fdopen(descriptor, "w"));
    const bool written = fchmod(descriptor, mode) == 0 && fputs(text, file) >= 0 &&
                         fflush(file) == 0 && fsync(descriptor) == 0;
    const bool ok = fclose(file) == 0 && written;
    if (!ok) {
        unlink(name);
    }
    return ok;
}

// The file is looked at last, when all that is left to do is one rename.
static bool replace(Call *call, const char *target, const char *text, const char *version) {
    char *temporary =
        sk_arena_format(&call->arena, "%s.saving-XXXXXX", sk_path_folder(target, &call->arena));
    const bool read_only = version && access(target, W_OK) != 0 && errno != ENOENT;
    if (read_only || !write_temporary(temporary, text, mode_for(target))) {
        return false;
    }
    const bool conflict = sk_is_file(target) && !(version && has_version(call, target, version));
    const bool renamed = !conflict && rename(temporary, target) == 0;
    if (renamed) {
        cJSON_AddStringToObject(call->reply, "version", version_of(text, &call->arena));
    } else {
        cJSON_AddBoolToObject(call->reply, "conflict", conflict);
        unlink(temporary);
    }
    return renamed || conflict;
}

bool call_save(Call *call) {
    const char *path = call_text(call, "path"), *text = call_text(call, "text");
    cJSON *document = path && text ? sk_json_parse(text, path, call->error) : NULL;
    if (!document) {
        return false;
    }
    cJSON_Delete(document);
    const char *target = target_of(call, path);
    if (!target) {
        return reject_path(call, path);
    }
    return replace(call, target, text, call_optional_text(call, "version")) ||
           sk_fail(call->error, "%s: cannot save: %s", path, strerror(errno));
}
