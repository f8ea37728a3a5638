// Rewrites absolute paths as relative ones or with $HOME and $USER, and back.
#include "sim/base/portable_paths.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// What stands around a path in a command line, a lineup, a setting or JSON.
static const char BEFORE_PATH[] = " =:,(\"'", AFTER_PATH[] = " ,)\"'";

// Whether the text starts with these whole names of a path.
static bool starts_with(const char *text, const char *names, size_t length) {
    if (strncmp(text, names, length) != 0) {
        return false;
    }
    // A name may have spaces in it, so one ends a path only before an option or another path.
    const char *rest = text + length;
    return *rest == ' ' ? rest[1] == '-' || rest[1] == '/' : strchr("/\"'", *rest) != NULL;
}

// The length of the folder's first names that the text starts with too.
static size_t shared_length(const char *text, const char *folder) {
    size_t shared = 0;
    while (folder[shared] && folder[shared + 1]) {
        const size_t next = shared + 1 + strcspn(folder + shared + 1, "/");
        if (!starts_with(text, folder, next)) {
            break;
        }
        shared = next;
    }
    return shared;
}

// The way up from the folder to its first `shared` bytes.
static const char *way_up(const char *folder, size_t shared, SkArena *arena) {
    const char *way = NULL;
    for (const char *c = folder + shared; *c; c++) {
        if (*c == '/' && c[1]) {
            way = way ? sk_arena_format(arena, "%s/..", way) : "..";
        }
    }
    return way ? way : ".";
}

const char *sk_path_relative(const char *path, const char *folder, SkArena *arena) {
    const size_t shared = shared_length(path, folder);
    return sk_arena_format(arena, "%s%s", way_up(folder, shared, arena), path + shared);
}

const char *sk_real_folder(const char *folder, SkArena *arena) {
    char *real = realpath(*folder ? folder : ".", NULL);
    const char *kept = sk_arena_text(arena, real ? real : folder);
    free(real);
    return kept;
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

// A slash may also divide, but then no top folder's name follows.
static bool is_absolute_path(const char *text, const char *folder, SkArena *arena) {
    const int top = 1 + (int)strcspn(text + 1, "/ \"'");
    return shared_length(text, folder) > 0 ||
           (top > 1 && text[top] == '/' &&
            access(sk_arena_format(arena, "%.*s/", top, text), F_OK) == 0);
}

// The length of the home folder's path, as it is spelled or really lies, if the text starts so.
static size_t home_length(const char *text, SkArena *arena) {
    const char *home = variable("HOME");
    const char *const spellings[] = {home, *home ? sk_real_folder(home, arena) : ""};
    for (size_t i = 0; i < SK_COUNT(spellings); i++) {
        const size_t length = strlen(spellings[i]);
        if (length > 1 && starts_with(text, spellings[i], length)) {
            return length;
        }
    }
    return 0;
}

// Returns what follows the path.
static const char *put_portable(FILE *out, const char *path, const char *folder, SkArena *arena) {
    const size_t shared = shared_length(path, folder), home = home_length(path, arena);
    fputs(home > shared ? "$HOME" : way_up(folder, shared, arena), out);
    const char *user = variable("USER"), *c = path + (home > shared ? home : shared);
    while (!strchr(AFTER_PATH, *c)) {
        const bool named = *user && *c == '/' && starts_with(c + 1, user, strlen(user));
        fputs(named ? "/$USER" : (char[]){*c, '\0'}, out);
        c += named ? 1 + strlen(user) : 1;
    }
    return c;
}

static const char *keep(FILE *out, char **text, SkArena *arena) {
    fclose(out);
    const char *kept = sk_arena_text(arena, *text);
    free(*text);
    return kept;
}

const char *sk_paths_portable(const char *text, const char *folder, SkArena *arena) {
    char *result = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&result, &size));
    for (const char *c = text; *c;) {
        const bool starts = *c == '/' && (c == text || strchr(BEFORE_PATH, c[-1]));
        folder = starts && !folder ? sk_real_folder("", arena) : folder;
        if (starts && is_absolute_path(c, folder, arena)) {
            c = put_portable(out, c, folder, arena);
        } else {
            fputc(*c++, out);
        }
    }
    return keep(out, &result, arena);
}

const char *sk_paths_expand(const char *text, SkArena *arena) {
    char *result = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&result, &size));
    for (const char *c = text; *c;) {
        const char *name = starts_with(c, "$HOME", 5)   ? "HOME"
                           : starts_with(c, "$USER", 5) ? "USER"
                                                        : NULL;
        const bool known = name && *variable(name);
        fputs(known ? variable(name) : (char[]){*c, '\0'}, out);
        c += known ? 1 + strlen(name) : 1;
    }
    return keep(out, &result, arena);
}
