// `skirmish path`: finds paths on a map, for one query or a `.scen` file.
#include "analysis/bench/bench.h"
#include "analysis/bench/scen_file.h"
#include "cli/args/output.h"
#include "cli/command.h"
#include "cli/print/text.h"
#include "cli/svg/path_picture.h"
#include "lab/runner/thread_pool.h"
#include "sim/load/files/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const CliOption FROM = {"from", "X,Y", "the start cell; 0,0 is the top left", false};
static const CliOption TO = {"to", "X,Y", "the goal cell", false};
static const CliOption SCEN = {"scen", "FILE", "answer every query of a Moving AI .scen file",
                               false};
static const CliOption ALGORITHM = {"algorithm", "A",
                                    "a pathfinder (the fastest exact one for the job)", false};
static const CliOption PARTIAL = {"partial", NULL,
                                  "if the goal is out of reach, go as near as possible", false};
static const CliOption SVG = {"svg", "FILE", "draw the path on the map", false};
static const CliOption REGION_SIZE = {
    "region-size", "N", "the side of a region, for `regions` (by the map's size)", false};
static const CliOption CACHE = {"cache", "DIR",
                                "keep preprocessing in this folder, and use it again", false};

enum {
    MOST_DIFFERENCES_SHOWN = 5
};

static const char *const STATUS_NAMES[] = {[SK_PATH_FOUND] = "found",
                                           [SK_PATH_PARTIAL] = "partial",
                                           [SK_PATH_UNREACHABLE] = "unreachable",
                                           [SK_PATH_BLOCKED_START] = "blocked_start"};

typedef struct {
    const CliArgs *args;
    const char *map_path, *map_file; // as typed, and as found
    SkMap map;
    SkGrid floor;
    SkNavDef def; // for the floor
    Scen scen;    // or the one query
    SkArena arena;
} Request;

typedef struct {
    double *lengths; // infinite for no path
    SkPath last;
    double preprocess_seconds, query_seconds;
    size_t bytes;
} PathResults;

static bool check_usage(const CliArgs *args, SkError *error) {
    if (!cli_given(args, &SCEN)) {
        return (cli_given(args, &FROM) && cli_given(args, &TO)) ||
               sk_reject(error, "path: give both --from X,Y and --to X,Y, or --scen FILE");
    }
    const CliOption *const for_one_query[] = {&FROM, &TO, &PARTIAL, &SVG};
    for (size_t i = 0; i < SK_COUNT(for_one_query); i++) {
        if (cli_given(args, for_one_query[i])) {
            return sk_reject(error, "--%s is for one query; leave out either it or --scen",
                             for_one_query[i]->name);
        }
    }
    return true;
}

static bool read_cell(const Request *request, const CliOption *option, SkCell *cell,
                      SkError *error) {
    const char *text = cli_value(request->args, option, "");
    char *comma = NULL, *end = NULL;
    const long x = strtol(text, &comma, 10);
    const bool has_x = comma > text && *(comma += strspn(comma, " ")) == ',';
    const long y = has_x ? strtol(comma + 1, &end, 10) : 0;
    if (!has_x || end == comma + 1 || end[strspn(end, " ")]) {
        return sk_reject(error, "--%s: \"%s\" is not a cell; write two whole numbers, such as 12,7",
                         option->name, text);
    }
    const SkGrid *grid = &request->floor;
    *cell = sk_cell((int)x, (int)y);
    return (x >= 0 && x < grid->width && y >= 0 && y < grid->height) ||
           sk_reject(error, "--%s: %s is outside %s; use 0,0 to %d,%d", option->name, text,
                     request->map_path, grid->width - 1, grid->height - 1);
}

static bool read_scen(Request *request, const char *path, SkError *error) {
    Scen *scen = &request->scen;
    if (!scen_load(scen, path, &request->arena, error) ||
        !scen_fits(scen, &request->map, request->map_path, error)) {
        return false;
    }
    // A map may have been renamed, or edited on purpose, so this is no error.
    if (!scen_names(scen, request->map_file)) {
        fprintf(stderr, "skirmish: the rows of %s are for the map \"%s\", but are answered on %s\n",
                path, scen->map, request->map_path);
    }
    return true;
}

static bool read_queries(Request *request, SkError *error) {
    const char *path = cli_value(request->args, &SCEN, NULL);
    if (path) {
        return read_scen(request, path, error);
    }
    ScenQuery *query = SK_NEW(&request->arena, ScenQuery, 1);
    request->scen = (Scen){.queries = query, .count = 1};
    return read_cell(request, &FROM, &query->from, error) &&
           read_cell(request, &TO, &query->to, error);
}

static bool read_definition(Request *request, SkError *error) {
    const CliArgs *args = request->args;
    SkNavDef *def = &request->def;
    *def = sk_nav_defaults(&request->floor);
    def->threads = args->jobs;
    // Preprocessing that serves one query and is then lost costs more than it saves.
    if (!cli_given(args, &SCEN) && !cli_given(args, &CACHE)) {
        def->pathfinder = sk_pathfinder("jps");
    }
    int64_t region_size = def->region_size;
    if (!cli_choice(args, &ALGORITHM, SK_PATHFINDERS, SK_PATHFINDER_COUNT, sizeof(SkPathfinder),
                    &def->pathfinder, error) ||
        !cli_integer(args, &REGION_SIZE, 1, SK_MAX_GRID_SIDE, &region_size, error)) {
        return false;
    }
    def->region_size = (int)region_size;
    return !cli_given(args, &REGION_SIZE) || def->pathfinder == sk_pathfinder("regions") ||
           sk_reject(error, "--region-size affects nothing; add --algorithm regions");
}

static bool read_map(Request *request, SkError *error) {
    SkFiles files = {0};
    const char *path = sk_files_find_typed(&files, request->map_path, SK_MAP_FILE, error);
    const bool ok = path && sk_map_load(&request->map, path, &request->arena, error);
    request->map_file = ok ? sk_arena_text(&request->arena, path) : NULL;
    sk_files_free(&files);
    return ok;
}

static LabOutput picture_output(const CliArgs *args) {
    return cli_output(args, "path picture");
}

static bool read_request(Request *request, SkError *error) {
    if (!check_usage(request->args, error) || !read_map(request, error)) {
        return false;
    }
    request->floor = sk_map_floor(&request->map, &request->arena);
    return read_definition(request, error) && read_queries(request, error);
}

typedef struct {
    const SkNav *nav;
    const char *name;
} CacheFile;

static bool stage_cache(const void *context, const char *staging, SkError *error) {
    const CacheFile *cache = context;
    char *path = sk_format("%s/%s", staging, cache->name);
    const bool saved = sk_nav_save(cache->nav, path, error);
    free(path);
    return saved;
}

static SkNav *prepare(Request *request, SkGround ground, SkError *error) {
    static const char *const NOTES[] = {[SK_NAV_FILE_LOADED] = "Loaded",
                                        [SK_NAV_FILE_MISSING] = "Wrote",
                                        [SK_NAV_FILE_STALE] = "Rebuilt the stale",
                                        [SK_NAV_FILE_DAMAGED] = "Rebuilt the damaged"};
    const SkGrid grid =
        ground == SK_FLOOR ? request->floor : sk_map_ground(&request->map, ground, &request->arena);
    SkNavDef def = request->def;
    def.grid = sk_arena_copy(&request->arena, &grid, 1, sizeof grid);
    const char *folder = cli_value(request->args, &CACHE, NULL);
    if (!folder) {
        return sk_nav_create(&def);
    }
    const char *file =
        sk_arena_format(&request->arena, "%s/%s.%s%s.nav", folder, basename(request->map_path),
                        SK_PATHFINDERS[def.pathfinder].name, ground == SK_WATER ? ".water" : "");
    SkNavFile found = SK_NAV_FILE_MISSING;
    SkNav *nav = sk_nav_load(&def, file, &found);
    LabOutput output = cli_output(request->args, "path cache");
    output.makes_folder = output.is_cache = true;
    output.overwrite |= found == SK_NAV_FILE_STALE; // its header shows whose it is
    if (found != SK_NAV_FILE_LOADED &&
        !lab_add_outputs(output, folder, stage_cache, &(CacheFile){nav, basename(file)}, error)) {
        sk_nav_destroy(nav);
        return NULL;
    }
    cli_note(request->args, "%s %s", NOTES[found], file);
    return nav;
}

static bool answer_on_ground(Request *request, SkGround ground, PathResults *answers,
                             SkError *error) {
    const Scen part = scen_on_ground(&request->scen, &request->map, ground, &request->arena);
    if (part.count == 0) {
        return true;
    }
    const double began = lab_clock();
    SkNav *nav = prepare(request, ground, error);
    if (!nav) {
        return false;
    }
    answers->preprocess_seconds += lab_clock() - began;
    answers->bytes += sk_nav_bytes(nav);
    SkNavSearch *search = sk_nav_search_create(nav);
    const bool partial = cli_given(request->args, &PARTIAL);
    SkPath *last = &answers->last;
    const double start = cpu_seconds();
    for (const ScenQuery *query = part.queries; query < part.queries + part.count; query++) {
        *last = sk_nav_find(search, query->from, query->to, partial);
        answers->lengths[query->index] = length_to_goal(*last);
    }
    answers->query_seconds += cpu_seconds() - start;
    last->waypoints = sk_arena_copy(&request->arena, last->waypoints, (size_t)last->waypoint_count,
                                    sizeof *last->waypoints);
    sk_nav_search_destroy(search);
    sk_nav_destroy(nav);
    return true;
}

static size_t count_agreeing(const Scen *scen, const double *lengths) {
    size_t count = 0;
    for (size_t i = 0; i < scen->count; i++) {
        count += scen_agrees(&scen->queries[i], lengths[i]);
    }
    return count;
}

static void add_path(cJSON *object, SkPath path) {
    cJSON_AddStringToObject(object, "status", STATUS_NAMES[path.status]);
    if (path.status == SK_PATH_PARTIAL) {
        cJSON_AddNumberToObject(object, "partial_length", path.length);
    }
    cJSON *waypoints = cJSON_AddArrayToObject(object, "waypoints");
    for (int i = 0; i < path.waypoint_count; i++) {
        const int cell[] = {path.waypoints[i].x, path.waypoints[i].y};
        cJSON_AddItemToArray(waypoints, cJSON_CreateIntArray(cell, 2));
    }
}

static void print_json(const Request *request, const PathResults *answers) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "algorithm", SK_PATHFINDERS[request->def.pathfinder].name);
    // cJSON prints an infinity as null.
    cJSON_AddItemToObject(object, "lengths",
                          cJSON_CreateDoubleArray(answers->lengths, (int)request->scen.count));
    cJSON_AddNumberToObject(object, "preprocess_seconds", answers->preprocess_seconds);
    cJSON_AddNumberToObject(object, "query_seconds", answers->query_seconds);
    cJSON_AddNumberToObject(object, "bytes", (double)answers->bytes);
    if (request->scen.path) {
        cJSON_AddNumberToObject(object, "matching",
                                (double)count_agreeing(&request->scen, answers->lengths));
    } else {
        add_path(object, answers->last);
    }
    cli_print_json(object);
}

static void print_path(const Request *request, SkPath path) {
    const SkCell from = request->scen.queries->from, to = request->scen.queries->to;
    const SkMap *map = &request->map;
    const SkGround ground = scen_ground(request->scen.queries, map);
    const char *obstacle = map->cells[to.y * map->width + to.x] == ground ? "cut off from the start"
                           : ground == SK_WATER                           ? "not water"
                                                                          : "not floor";
    switch (path.status) {
    case SK_PATH_BLOCKED_START:
        cli_print("blocked start: %d,%d is not floor\n", from.x, from.y);
        return;
    case SK_PATH_UNREACHABLE:
        cli_print("unreachable: %d,%d is %s; --partial goes as near as possible\n", to.x, to.y,
                  obstacle);
        return;
    case SK_PATH_PARTIAL:
        cli_print("partial: length %.2f, as %d,%d is %s\n", path.length, to.x, to.y, obstacle);
        break;
    case SK_PATH_FOUND:
        cli_print("found: length %.2f\n", path.length);
        break;
    }
    for (int i = 0; i < path.waypoint_count; i++) {
        cli_print("%d,%d%c", path.waypoints[i].x, path.waypoints[i].y,
                  i + 1 < path.waypoint_count ? ' ' : '\n');
    }
}

static CliShortText describe_length(double length) {
    CliShortText word = {"no path"};
    if (isfinite(length)) {
        snprintf(word.text, sizeof word.text, "%.2f", length);
    }
    return word;
}

static void print_agreement(const Scen *scen, const double *lengths) {
    cli_print("%s of %s lengths match the file\n",
              cli_count((int64_t)count_agreeing(scen, lengths)).text,
              cli_count((int64_t)scen->count).text);
    double found = 0, stated = 0;
    int differences = 0;
    for (size_t i = 0; i < scen->count; i++) {
        const ScenQuery *query = &scen->queries[i];
        if (!scen_agrees(query, lengths[i]) && differences++ < MOST_DIFFERENCES_SHOWN) {
            cli_print("  line %d: %s, where the file has %s\n", query->line,
                      describe_length(lengths[i]).text, describe_length(query->length).text);
        }
        if (isfinite(lengths[i] + query->length)) {
            found += lengths[i];
            stated += query->length;
        }
    }
    if (differences && stated > 0) {
        cli_print("  in all, %+.2f%% on the file's lengths\n", 100 * (found / stated - 1));
    }
}

static void print_text(const Request *request, const PathResults *answers) {
    if (request->scen.path) {
        print_agreement(&request->scen, answers->lengths);
    } else {
        print_path(request, answers->last);
    }
    cli_print("%s: %.2f ms of preprocessing, %.1f MB, %.2f µs a query\n",
              SK_PATHFINDERS[request->def.pathfinder].name, answers->preprocess_seconds * 1e3,
              (double)answers->bytes / 1e6,
              answers->query_seconds * 1e6 / (double)request->scen.count);
}

static bool serve(Request *request, SkError *error) {
    PathResults answers = {.lengths = SK_NEW(&request->arena, double, request->scen.count)};
    for (size_t i = 0; i < SK_COUNT(SCEN_GROUNDS); i++) {
        if (!answer_on_ground(request, SCEN_GROUNDS[i], &answers, error)) {
            return false;
        }
    }
    (request->args->json ? print_json : print_text)(request, &answers);
    const char *picture = cli_value(request->args, &SVG, NULL);
    const ScenQuery *query = request->scen.queries;
    return !picture || cli_draw_path(picture_output(request->args), picture, &request->map,
                                     query->from, query->to, answers.last, error);
}

static CliStatus run(const CliArgs *args, SkError *error) {
    Request request = {.args = args, .map_path = args->operands.items[0]};
    const char *picture = cli_value(args, &SVG, NULL);
    const bool ok = read_request(&request, error) &&
                    (!picture || lab_check_output(picture_output(args), picture, error)) &&
                    serve(&request, error);
    sk_arena_free(&request.arena);
    return cli_status(ok);
}

const CliCommand CLI_PATH_COMMAND = {
    .name = "path",
    .operands = "MAP",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "find shortest paths on a map",
    .details = "Give --from and --to, or --scen. docs/api/paths.md describes the pathfinders.",
    .options =
        (const CliOption *const[]){&FROM, &TO, &SCEN, &ALGORITHM, &PARTIAL, &SVG, &CLI_OVERWRITE,
                                   &REGION_SIZE, &CACHE, &CLI_JOBS, &CLI_JSON, &CLI_QUIET, NULL},
    .run = run,
};
