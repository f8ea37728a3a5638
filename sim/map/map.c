// Parses tile maps, from Moving AI files and from rows in JSON.
#include "sim/map/map.h"

#include "sim/base/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The first symbol of each kind is the one that is written.
static const char *const SYMBOLS[] = {
    [SK_FLOOR] = ".GSgs", [SK_WALL] = "#@OTot", [SK_WATER] = "~Ww", [SK_COVER] = "+"};

char sk_ground_symbol(SkGround ground) {
    return SYMBOLS[ground][0];
}

char *sk_map_text(const SkMap *map) {
    const size_t size = (size_t)map->width * (size_t)map->height;
    char *text = sk_alloc(size + 1, 1);
    for (size_t i = 0; i < size; i++) {
        text[i] = sk_ground_symbol(map->cells[i]);
    }
    return text;
}

static size_t trimmed_length(const char *text, size_t length) {
    while (length > 0 && isspace((unsigned char)text[length - 1])) {
        length--;
    }
    return length;
}

// NULL, or what is wrong with the row. Release with free().
static char *read_row(SkMap *map, int y, const char *row, size_t length) {
    uint8_t ground_after[UINT8_MAX + 1] = {0}; // 0 is no terrain
    for (size_t ground = 0; ground < SK_COUNT(SYMBOLS); ground++) {
        for (const char *symbol = SYMBOLS[ground]; *symbol; symbol++) {
            ground_after[(uint8_t)*symbol] = (uint8_t)(ground + 1);
        }
    }
    const size_t width = (size_t)map->width;
    for (size_t x = 0; x < length && x < width; x++) {
        const uint8_t symbol = (uint8_t)row[x];
        if (!ground_after[symbol]) {
            return sk_format("\"%c\" in column %zu is no terrain; use . for floor, # for wall, "
                             "~ for water or + for low cover",
                             isprint(symbol) ? symbol : '?', x + 1);
        }
        map->cells[(size_t)y * width + x] = (uint8_t)(ground_after[symbol] - 1);
    }
    return length == width ? NULL
                           : sk_format("this row has %zu cells, but the map is %zu wide; make all "
                                       "rows equally long",
                                       length, width);
}

bool sk_map_from_rows(SkMap *map, const SkJson *rows, SkArena *arena, SkError *error) {
    if (!sk_json_present(rows, error) || !sk_json_array(rows, error)) {
        return false;
    }
    const SkJson first = sk_json_first(rows);
    const char *text = "";
    if (!sk_json_string(&first, &text, error)) {
        return false;
    }
    const size_t width = trimmed_length(text, strlen(text));
    const int height = cJSON_GetArraySize(rows->node);
    if (width == 0 || width > SK_MAX_GRID_SIDE || height > SK_MAX_GRID_SIDE) {
        return sk_json_reject(rows, error, "the map is %zu by %d cells; use 1 to %d a side", width,
                              height, SK_MAX_GRID_SIDE);
    }
    *map = (SkMap){(int)width, height, sk_arena_alloc(arena, width, (size_t)height)};
    for (SkJson row = first; row.node; row = sk_json_next(&row)) {
        if (!sk_json_string(&row, &text, error)) {
            return false;
        }
        char *fault = read_row(map, row.index, text, trimmed_length(text, strlen(text)));
        if (fault) {
            sk_json_reject(&row, error, "%s", fault);
            free(fault);
            return false;
        }
    }
    return true;
}

typedef struct {
    const char *path;
    char *rest;
    const char *line; // without the blanks around it
    int number;
} Lines;

// Moves to the next line that isn't blank.
static bool next_line(Lines *lines) {
    while (*lines->rest) {
        char *line = lines->rest + strspn(lines->rest, " \t");
        const size_t length = strcspn(line, "\r\n");
        lines->rest = line + length;
        lines->rest += *lines->rest == '\r';
        lines->rest += *lines->rest == '\n';
        lines->number++;
        line[trimmed_length(line, length)] = 0;
        lines->line = line;
        if (*line) {
            return true;
        }
    }
    return false;
}

// What follows the word that the line starts with, or NULL if it starts with another.
static const char *after_word(const char *line, const char *word) {
    const size_t length = strlen(word);
    return strncasecmp(line, word, length) == 0 && isblank((unsigned char)line[length])
               ? line + length
               : NULL;
}

static bool read_side(const Lines *lines, const char *digits, int *side, SkError *error) {
    char *end = NULL;
    const long value = strtol(digits, &end, 10);
    if (*side) {
        return sk_reject(error, "%s: line %d: this size is repeated; keep one", lines->path,
                         lines->number);
    }
    if (*end || value < 1 || value > SK_MAX_GRID_SIDE) {
        return sk_reject(error, "%s: line %d: \"%.40s\": use a whole number from 1 to %d",
                         lines->path, lines->number, lines->line, SK_MAX_GRID_SIDE);
    }
    *side = (int)value;
    return true;
}

static bool read_header(SkMap *map, Lines *lines, SkError *error) {
    while (next_line(lines)) {
        const char *height = after_word(lines->line, "height");
        const char *width = after_word(lines->line, "width");
        if (height || width) {
            if (!read_side(lines, height ? height : width, height ? &map->height : &map->width,
                           error)) {
                return false;
            }
        } else if (strcasecmp(lines->line, "map") == 0 && map->width && map->height) {
            return true;
        } else if (!after_word(lines->line, "type")) {
            break;
        }
    }
    return sk_reject(error,
                     "%s: line %d: a map file starts with the lines \"type octile\", \"height H\", "
                     "\"width W\" and \"map\"",
                     lines->path, lines->number ? lines->number : 1);
}

static bool read_rows(SkMap *map, Lines *lines, SkArena *arena, SkError *error) {
    map->cells = SK_NEW(arena, uint8_t, map->width * map->height);
    for (int y = 0; y < map->height; y++) {
        if (!next_line(lines)) {
            return sk_reject(error, "%s: the height is %d, but the map ends after %d rows",
                             lines->path, map->height, y);
        }
        char *fault = read_row(map, y, lines->line, strlen(lines->line));
        if (fault) {
            sk_reject(error, "%s: line %d: %s", lines->path, lines->number, fault);
            free(fault);
            return false;
        }
    }
    return !next_line(lines) ||
           sk_reject(error, "%s: line %d: the height is %d, but the map has more rows", lines->path,
                     lines->number, map->height);
}

bool sk_map_load(SkMap *map, const char *path, SkArena *arena, SkError *error) {
    *map = (SkMap){0};
    char *text = sk_read_text(path, error);
    Lines lines = {.path = path, .rest = text};
    const bool ok = text && read_header(map, &lines, error) && read_rows(map, &lines, arena, error);
    free(text);
    return ok;
}

// Open where the ground is the given one or, unless `wanted`, where it is any other.
static SkGrid grid_of(const SkMap *map, SkGround ground, bool wanted, SkArena *arena) {
    const size_t count = (size_t)map->width * (size_t)map->height;
    const uint8_t *cells = map->cells;
    uint8_t *open = sk_arena_alloc_unset(arena, count, 1);
    for (size_t i = 0; i < count; i++) {
        open[i] = (cells[i] == (uint8_t)ground) == wanted;
    }
    return (SkGrid){map->width, map->height, open};
}

SkGrid sk_map_ground(const SkMap *map, SkGround ground, SkArena *arena) {
    return grid_of(map, ground, true, arena);
}

SkGrid sk_map_floor(const SkMap *map, SkArena *arena) {
    return sk_map_ground(map, SK_FLOOR, arena);
}

SkGrid sk_map_clear(const SkMap *map, SkArena *arena) {
    return grid_of(map, SK_WALL, false, arena);
}
