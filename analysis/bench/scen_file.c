// The parser of Moving AI `.scen` pathfinding benchmarks.
#include "analysis/bench/scen_file.h"

#include "sim/base/file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A row ends in these. They are read from its end, as the map's path may hold spaces.
enum {
    WIDTH,
    HEIGHT,
    START_X,
    START_Y,
    GOAL_X,
    GOAL_Y,
    LENGTH,
    NUMBERS
};
static const char *const NAMES[NUMBERS] = {"width",  "height", "start x", "start y",
                                           "goal x", "goal y", "length"};
static const char BLANKS[] = " \t\r";
static const char ROW_SHAPE[] = "a row is: bucket, map, width, height, start x, start y, goal x, "
                                "goal y and length, with tabs or spaces between";

typedef struct {
    Scen *scen;
    int line;
    SkArena *arena;
    SkError *error;
} Reader;

static void trim_end(char *text) {
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);) {
        *--end = 0;
    }
}

// Cuts the last word off. NULL if it is the only one.
static const char *take_last_word(char *text) {
    char *word = text + strlen(text);
    while (word > text && !strchr(BLANKS, word[-1])) {
        word--;
    }
    if (word == text) {
        return NULL;
    }
    word[-1] = 0;
    trim_end(text);
    return word;
}

static bool read_number(const Reader *reader, const char *word, int field, double *numbers) {
    const char *path = reader->scen->path;
    char *end = NULL;
    const double value = numbers[field] = strtod(word, &end);
    if (*end || !isfinite(value) || value < 0) {
        return sk_reject(reader->error, "%s: line %d: %s \"%.40s\" is not a number from 0 up; %s",
                         path, reader->line, NAMES[field], word,
                         *end == ',' ? "write a decimal point, not a comma" : ROW_SHAPE);
    }
    if (field == LENGTH) {
        return true;
    }
    const double most = field <= HEIGHT ? SK_MAX_GRID_SIDE : numbers[WIDTH + field % 2] - 1;
    return (value == floor(value) && value <= most) ||
           sk_reject(reader->error, "%s: line %d: %s is %.40s; use a whole number up to %.0f", path,
                     reader->line, NAMES[field], word, most);
}

// Files that were written on Windows part their folders with a backslash.
static const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return name;
}

bool scen_names(const Scen *scen, const char *map_path) {
    return strcasecmp(scen->map, file_name(map_path)) == 0;
}

static bool read_row(const Reader *reader, char *row) {
    Scen *scen = reader->scen;
    const char *words[NUMBERS];
    for (int field = NUMBERS - 1; field >= 0; field--) {
        words[field] = take_last_word(row);
    }
    const char *after_bucket = strpbrk(row, BLANKS);
    if (!after_bucket) {
        return sk_reject(reader->error, "%s: line %d: too few columns; %s", scen->path,
                         reader->line, ROW_SHAPE);
    }
    double numbers[NUMBERS] = {0};
    for (int field = 0; field < NUMBERS; field++) {
        if (!read_number(reader, words[field], field, numbers)) {
            return false;
        }
    }
    const char *map = file_name(after_bucket + strspn(after_bucket, BLANKS));
    if (!scen->count) {
        scen->map = sk_arena_text(reader->arena, map);
        scen->width = (int)numbers[WIDTH];
        scen->height = (int)numbers[HEIGHT];
    } else if (numbers[WIDTH] != scen->width || numbers[HEIGHT] != scen->height) {
        return sk_reject(reader->error,
                         "%s: line %d: for a map of %.0fx%.0f, but earlier rows are for %dx%d; "
                         "give each map its own file",
                         scen->path, reader->line, numbers[WIDTH], numbers[HEIGHT], scen->width,
                         scen->height);
    } else if (!scen_names(scen, map)) {
        return sk_reject(reader->error,
                         "%s: line %d: for the map \"%.80s\", but earlier rows are for \"%.80s\"; "
                         "give each map its own file",
                         scen->path, reader->line, map, scen->map);
    }
    const SkCell from = sk_cell((int)numbers[START_X], (int)numbers[START_Y]);
    const SkCell to = sk_cell((int)numbers[GOAL_X], (int)numbers[GOAL_Y]);
    const bool has_path = numbers[LENGTH] > 0 || sk_same_cell(from, to);
    scen->queries[scen->count] = (ScenQuery){
        from, to, has_path ? numbers[LENGTH] : (double)INFINITY, reader->line, scen->count};
    scen->count++;
    return true;
}

// Ends the line at `*rest` in place and moves on. Lines end in LF, CRLF or CR.
static char *take_line(char **rest) {
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = !*end ? NULL : end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
    *end = 0;
    trim_end(line);
    return line + strspn(line, BLANKS);
}

bool scen_load(Scen *scen, const char *path, SkArena *arena, SkError *error) {
    char *text = sk_read_text(path, error);
    if (!text) {
        return false;
    }
    const size_t shortest_row = 2 * ((size_t)NUMBERS + 2) - 1;
    *scen = (Scen){.path = path, .queries = SK_NEW(arena, ScenQuery, strlen(text) / shortest_row)};
    Reader reader = {.scen = scen, .arena = arena, .error = error};
    bool ok = true;
    for (char *rest = text; ok && rest;) {
        char *line = take_line(&rest);
        reader.line++;
        if (*line && strncasecmp(line, "version", strlen("version")) != 0) {
            ok = read_row(&reader, line);
        }
    }
    free(text);
    return ok && (scen->count || sk_reject(error, "%s: holds no queries; %s", path, ROW_SHAPE));
}

bool scen_fits(const Scen *scen, const SkMap *map, const char *map_path, SkError *error) {
    return (scen->width == map->width && scen->height == map->height) ||
           sk_reject(error, "%s: line %d: for a map of %dx%d, but %s is %dx%d; use the map \"%s\"",
                     scen->path, scen->queries[0].line, scen->width, scen->height, map_path,
                     map->width, map->height, scen->map);
}

SkGround scen_ground(const ScenQuery *query, const SkMap *map) {
    return map->cells[query->from.y * map->width + query->from.x] == SK_WATER ? SK_WATER : SK_FLOOR;
}

Scen scen_on_ground(const Scen *scen, const SkMap *map, SkGround ground, SkArena *arena) {
    Scen part = *scen;
    part.queries = SK_NEW(arena, ScenQuery, scen->count);
    part.count = 0;
    for (const ScenQuery *query = scen->queries; query < scen->queries + scen->count; query++) {
        if (scen_ground(query, map) == ground) {
            part.queries[part.count++] = *query;
        }
    }
    return part;
}

bool scen_agrees(const ScenQuery *query, double length) {
    return length == query->length || fabs(length - query->length) <= 0.01;
}

double length_to_goal(SkPath path) {
    return path.status == SK_PATH_FOUND ? path.length : (double)INFINITY;
}
