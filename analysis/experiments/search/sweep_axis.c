// Parses the values and ranges of a sweep's axis.
#include "analysis/experiments/search/sweep_axis.h"

#include "game/match/lineup/lineup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A tolerance, so that 0:0.3:0.1 reaches its end.
#define ROUNDING 1e-9

static bool read_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end > text && !end[strspn(end, " ")] && isfinite(*number);
}

static bool add_value(Axis *axis, const char *value, SkError *error) {
    if (!*value) {
        return sk_reject(error, "--vary %s: a value is missing; write %s=1,2,5 or %s=0:10:2",
                         axis->path, axis->path, axis->path);
    }
    if (axis->count == MOST_POINTS) {
        return sk_reject(error, "--vary %s: more than %d values; use fewer, or a larger step",
                         axis->path, MOST_POINTS);
    }
    axis->values[axis->count++] = value;
    return true;
}

static bool add_range(Axis *axis, char *text, SkArena *arena, SkError *error) {
    double low = 0, high = 0, step = 0;
    char *rest = text;
    const bool read = read_number(strsep(&rest, ":"), &low) && rest &&
                      read_number(strsep(&rest, ":"), &high) && rest && read_number(rest, &step);
    if (!read || step <= 0 || high < low) {
        return sk_reject(error, "--vary %s: write a range as LOW:HIGH:STEP, such as 0:1:0.25",
                         axis->path);
    }
    bool ok = true;
    for (int i = 0; ok && i <= (high - low) / step + ROUNDING; i++) {
        const double value = low + i * step;
        ok = add_value(axis,
                       sk_arena_format(arena, "%.12g", fabs(value) < step * ROUNDING ? 0 : value),
                       error);
    }
    return ok;
}

static bool add_item(Axis *axis, char *item, SkArena *arena, SkError *error) {
    const size_t digits = strspn(item, "0123456789.+-eE ");
    return (digits > 0 && item[digits] == ':') || (strstr(item, "..") && !item[digits])
               ? add_range(axis, item, arena, error)
               : add_value(axis, item, error);
}

static bool is_same_value(const char *a, const char *b) {
    double x = 0, y = 0;
    return read_number(a, &x) && read_number(b, &y) ? x == y : strcasecmp(a, b) == 0;
}

static size_t find_value(const Axis *axis, const char *value) {
    size_t index = 0;
    while (index < axis->count && !is_same_value(axis->values[index], value)) {
        index++;
    }
    return index;
}

static bool finish(Axis *axis, SkArena *arena, SkError *error) {
    SkNames seen = {0};
    axis->numbers = SK_NEW(arena, double, axis->count);
    bool numeric = true;
    for (size_t i = 0; i < axis->count; i++) {
        const bool number = read_number(axis->values[i], &axis->numbers[i]);
        numeric &= number;
        const char *key = number ? sk_arena_format(arena, "%a", axis->numbers[i]) : axis->values[i];
        if (!sk_names_claim(&seen, key, arena)) {
            return sk_reject(error,
                             "--vary %s: %s is listed twice; keep one, and write decimals "
                             "with a point",
                             axis->path, axis->values[i]);
        }
    }
    axis->numbers = numeric ? axis->numbers : NULL;
    return true;
}

bool axis_parse(Axis *axis, const char *text, SkArena *arena, SkError *error) {
    char *rest = sk_arena_text(arena, text);
    *axis = (Axis){.path = sk_cut_outside(&rest, "="),
                   .values = SK_NEW(arena, const char *, MOST_POINTS)};
    if (!rest || !*axis->path) {
        return sk_reject(
            error, "--vary: \"%s\": write PATH=VALUES, as in types.tank.damage=20:50:10", text);
    }
    while (rest) {
        if (!add_item(axis, sk_cut_outside(&rest, ","), arena, error)) {
            return false;
        }
    }
    return finish(axis, arena, error);
}

bool axes_choose_baseline(Axis *axes, size_t count, const char *text, SkError *error) {
    char *copy = sk_format("%s", text), *value = copy;
    const char *path = sk_cut_outside(&value, "=");
    const int row = sk_find_row(path, axes, count, sizeof *axes);
    Axis *axis = &axes[row < 0 ? 0 : row];
    axis->baseline = row >= 0 && value ? find_value(axis, sk_trim(value)) : axis->count;
    free(copy);
    return axis->baseline < axis->count ||
           sk_reject(error,
                     "--baseline: \"%s\" is no PATH=VALUE of a --vary; use one, such as %s=%s",
                     text, axis->path, axis->values[0]);
}

const char *axis_lineup_path(const Axis *axis) {
    static const char PREFIX[] = "ai.";
    return strncasecmp(axis->path, PREFIX, strlen(PREFIX)) == 0 ? axis->path + strlen(PREFIX)
                                                                : NULL;
}
