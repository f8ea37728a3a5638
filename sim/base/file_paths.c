// Splits file paths, and tests what they point to.
#include "sim/base/file_paths.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool sk_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool sk_path_is_within(const char *path, const char *folder) {
    char *inner = realpath(path, NULL), *outer = realpath(folder, NULL);
    const size_t length = outer && outer[1] ? strlen(outer) : 0;
    const bool within = inner && outer && strncmp(inner, outer, length) == 0 &&
                        (inner[length] == '/' || !inner[length]);
    free(inner);
    free(outer);
    return within;
}

static const char *after_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *sk_path_folder(const char *path, SkArena *arena) {
    return sk_arena_format(arena, "%.*s", (int)(after_folder(path) - path), path);
}

const char *sk_path_stem(const char *path, SkArena *arena) {
    const char *name = after_folder(path), *dot = strrchr(name, '.');
    return sk_arena_format(arena, "%.*s", (int)(dot && dot > name ? dot - name : INT32_MAX), name);
}
