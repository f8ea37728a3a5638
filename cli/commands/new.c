// `skirmish new`: writes a starter brain, scenario, map, lineup, agent or plug-in.
#include "analysis/reference/starters.h"
#include "cli/args/map_options.h"
#include "cli/command.h"
#include "cli/print/text.h"
#include "sim/base/build_info.h"
#include "sim/base/file.h"
#include "sim/load/files/files.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static const CliOption METHOD = {"method", "M", "a brain's method (bt)", false};

// The file to make.
typedef struct {
    const CliArgs *args;
    const char *path, *name; // the name has no folder or extension
    SkArena *arena;
} Request;

static bool cannot_create(const char *path, SkError *error) {
    return errno == EEXIST
               ? sk_reject(error, "%s exists already; choose another name, or remove it", path)
               : sk_reject(error, "%s: cannot create: %s", path, strerror(errno));
}

// Takes ownership of the text, which is NULL after an error.
static bool create(const char *path, char *text, SkError *error) {
    FILE *file = text ? fopen(path, "wx") : NULL;
    bool ok = file || (text && cannot_create(path, error));
    if (file) {
        ok = fputs(text, file) >= 0;
        ok &= fclose(file) == 0;
    }
    if (file && !ok) {
        sk_fail(error, "%s: cannot write: %s", path, strerror(errno));
        remove(path);
    }
    free(text);
    return ok;
}

// The file names a hidden copy of its JSON Schema beside it. A path to the program's own would show
// the user's folders, and lead nowhere on another machine.
static bool create_with_schema(const Request *request, const char *kind, char *text,
                               SkError *error) {
    const char *name = sk_arena_format(request->arena, ".%s.schema.json", kind);
    char *linked =
        text ? sk_format("{\n  \"$schema\": \"./%s\",%s", name, text + strlen("{")) : NULL;
    free(text);
    if (!create(request->path, linked, error)) {
        return false;
    }
    const char *copy = sk_arena_format(request->arena, "%s%s",
                                       sk_path_folder(request->path, request->arena), name);
    const char *source =
        sk_arena_format(request->arena, "%s/analysis/reference/schemas/%s.json", sk_home(), kind);
    return sk_is_file(copy) || create(copy, sk_read_text(source, error), error);
}

// Each of these gives the commands to try next, or NULL on errors.

static const char *make_brain(const Request *request, SkError *error) {
    char *text = starter_brain(cli_value(request->args, &METHOD, "bt"), request->name, error);
    return create_with_schema(request, "brain", text, error)
               ? sk_arena_format(request->arena, "skirmish compare arena --ai %s --ai random",
                                 request->path)
               : NULL;
}

static const char *make_scenario(const Request *request, SkError *error) {
    return create_with_schema(request, "scenario",
                              starter_text("scenario.json", request->name, error), error)
               ? sk_arena_format(request->arena, "skirmish run %s", request->path)
               : NULL;
}

static const char *make_map(const Request *request, SkError *error) {
    SkVec2 bases[2] = {0};
    return create(request->path, cli_new_map(request->args, bases, error), error)
               ? sk_arena_format(request->arena,
                                 "skirmish run arena --set map=%s --set 'red.base=[%g, %g]' "
                                 "--set 'blue.base=[%g, %g]'",
                                 request->path, (double)bases[0].x, (double)bases[0].y,
                                 (double)bases[1].x, (double)bases[1].y)
               : NULL;
}

static const char *make_lineup(const Request *request, SkError *error) {
    return create_with_schema(request, "lineup", starter_text("lineup.json", request->name, error),
                              error)
               ? sk_arena_format(request->arena, "skirmish compare arena --ai %s --ai bt",
                                 request->path)
               : NULL;
}

static const char *make_agent(const Request *request, SkError *error) {
    return create(request->path, starter_text("agent.py", request->name, error), error)
               ? sk_arena_format(request->arena,
                                 "skirmish run arena --agent '%s=python3 %s' --red %s --games 10",
                                 request->name, request->path, request->name)
               : NULL;
}

static const char *make_plugin(const Request *request, SkError *error) {
    if (mkdir(request->path, ACCESSPERMS) != 0) {
        cannot_create(request->path, error);
        return NULL;
    }
    SkArena *arena = request->arena;
    const char *stem = sk_arena_format(arena, "%s/%s", request->path, request->name);
    const char *const files[][2] = {
        {sk_arena_format(arena, "%s.c", stem), "plugin/plugin.c.in"},
        {sk_arena_format(arena, "%s.json", stem), "plugin/brain.json"},
        {sk_arena_format(arena, "%s/Makefile", request->path), "plugin/Makefile"}};
    for (size_t i = 0; i < SK_COUNT(files); i++) {
        if (!create(files[i][0], starter_text(files[i][1], request->name, error), error)) {
            return NULL;
        }
    }
    return sk_arena_format(arena, "make -C %s\n  skirmish run arena --plugin %s.so --red %s.json",
                           request->path, stem, stem);
}

typedef struct {
    const char *name, *extension;
    const char *(*make)(const Request *request, SkError *error);
    const CliOption *const *options; // its own; ends with NULL, or is NULL
} Kind;

static const Kind KINDS[] = {
    {"brain", ".json", make_brain, (const CliOption *const[]){&METHOD, NULL}},
    {"scenario", ".json", make_scenario, NULL},
    {"map", ".map", make_map, (const CliOption *const[]){CLI_MAP_OPTIONS, NULL}},
    {"lineup", ".json", make_lineup, NULL},
    {"plugin", "", make_plugin, NULL},
    {"agent", ".py", make_agent, NULL},
};

static bool check_options(const CliArgs *args, const Kind *kind, SkError *error) {
    for (const Kind *other = KINDS; other < KINDS + SK_COUNT(KINDS); other++) {
        for (const CliOption *const *option = other->options; option && *option; option++) {
            if (other != kind && cli_given(args, *option)) {
                return sk_reject(error, "--%s is for `new %s`; drop it", (*option)->name,
                                 other->name);
            }
        }
    }
    return true;
}

// The name goes into C, JSON, lineups and commands, so it holds nothing that they would read.
static bool read_name(const char *typed, const Kind *kind, Request *request, SkError *error) {
    size_t length = strlen(typed);
    const size_t extension = strlen(kind->extension);
    length -= length > extension && strcasecmp(typed + length - extension, kind->extension) == 0
                  ? extension
                  : 0;
    const char *stem = sk_arena_format(request->arena, "%.*s", (int)length, typed);
    request->path = sk_arena_format(request->arena, "%s%s", stem, kind->extension);
    request->name = stem + strlen(sk_path_folder(stem, request->arena));
    bool plain = *request->name && *request->name != '-';
    for (const unsigned char *c = (const unsigned char *)request->name; *c; c++) {
        plain &= isalnum(*c) || *c == '_' || *c == '-' || !isascii(*c);
    }
    return plain || sk_reject(error, "NAME: \"%s\": use letters, digits, _ and -", typed);
}

static CliStatus make_new(const CliArgs *args, SkError *error) {
    SkArena arena = {0};
    Request request = {.args = args, .arena = &arena};
    int row = 0;
    const bool ready = cli_parse_choice(args->operands.items[0], "KIND", KINDS, SK_COUNT(KINDS),
                                        sizeof *KINDS, &row, error) &&
                       check_options(args, &KINDS[row], error) &&
                       read_name(args->operands.items[1], &KINDS[row], &request, error);
    const char *next = ready ? KINDS[row].make(&request, error) : NULL;
    if (next) {
        cli_note(args, "Wrote %s. Try it:\n  %s", request.path, next);
    }
    sk_arena_free(&arena);
    return cli_status(next);
}

const CliCommand CLI_NEW_COMMAND = {
    .name = "new",
    .operands = "KIND NAME",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "write a working file to start from",
    .details = "KIND is brain, scenario, map, lineup, plugin (in C) or agent (a Python program).\n"
               "Nothing is ever overwritten.",
    .options = (const CliOption *const[]){&METHOD, CLI_MAP_OPTIONS, &CLI_QUIET, NULL},
    .run = make_new,
};
