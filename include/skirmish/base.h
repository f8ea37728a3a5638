// What every part of the library shares: its version, errors, memory and JSON.
// Running out of memory ends the process with status 1, so no allocation gives NULL.
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The release. The build reads it here for the program, the libraries and the packages.
#define SK_VERSION "2.0.0"

#define SK_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SK_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

// The library exports what is declared between these two, and nothing else.
#ifdef __cplusplus
#define SK_BEGIN_API _Pragma("GCC visibility push(default)") extern "C" {
#define SK_END_API                                                                                 \
    }                                                                                              \
    _Pragma("GCC visibility pop")
#else
#define SK_BEGIN_API _Pragma("GCC visibility push(default)")
#define SK_END_API _Pragma("GCC visibility pop")
#endif

SK_BEGIN_API

// The SK_VERSION of the library that is running.
const char *sk_version(void);
// A hash of how the engine plays a fixed set of matches, as 16 hex digits.
const char *sk_engine_fingerprint(void);

// The values are the program's exit statuses.
typedef enum {
    SK_OK = 0,
    SK_FAILED = 1,
    SK_BAD_INPUT = 2
} SkErrorKind;

// Collects messages, one a line, until `text` is full, which its last line then says. A zeroed
// SkError holds none.
typedef struct {
    SkErrorKind kind; // of the first message
    int count;
    char text[4096];
} SkError;

// Adds a message about bad input, and returns false, for `return sk_reject(...)`.
bool sk_reject(SkError *error, const char *format, ...) SK_PRINTF(2, 3);

// Many allocations with one lifetime. A zeroed arena is empty.
typedef struct {
    struct SkArenaChunk *chunks;
} SkArena;

// Zeroed, and aligned for vectors: to 64 bytes from that size up, else to 16.
void *sk_arena_alloc(SkArena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
// Releases all that the arena holds, and leaves it empty.
void sk_arena_free(SkArena *arena);

#define SK_NEW(arena, Type, count) ((Type *)sk_arena_alloc(arena, (size_t)(count), sizeof(Type)))

// A JSON value and the way to it. It points to its parent, which must outlive it.
typedef struct SkJson {
    const cJSON *node; // NULL for an absent key
    const char *file;
    const struct SkJson *parent;
    const char *key; // NULL for the root and for items of an array
    int index;
} SkJson;

// NULL on errors, which call the text `file`. It refuses repeated keys, trailing text, deep nesting
// and an escaped NUL. Release with cJSON_Delete().
cJSON *sk_json_parse(const char *text, const char *file, SkError *error);
// As sk_json_parse(), for a file's text.
cJSON *sk_json_load(const char *path, SkError *error);
// A whole document, which messages call `file`.
SkJson sk_json_root(const cJSON *node, const char *file);
// The value under a key, in any letter case.
SkJson sk_json_get(const SkJson *object, const char *key);
// The first member of an object or item of an array:
//     for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item))
SkJson sk_json_first(const SkJson *container);
// The one after it; absent after the last.
SkJson sk_json_next(const SkJson *item);
// Adds `file: red.agents[2].type: message` and returns false.
bool sk_json_reject(const SkJson *at, SkError *error, const char *format, ...) SK_PRINTF(3, 4);

SK_END_API
