// Terminal-safe printing, text widths, and the formats of counts, sizes and times.
#include "cli/print/text.h"

#include "analysis/document/thousands.h"
#include "sim/base/math/ticks.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

typedef struct {
    size_t bytes;
    int width;
    bool printable;
} Glyph;

static Glyph rare_glyph(const char *text) {
    wchar_t character = 0;
    const size_t bytes = mbrtowc(&character, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
    if (bytes > MB_LEN_MAX) {
        return (Glyph){1, 1, false};
    }
    const int width = wcwidth(character);
    return (Glyph){bytes, width < 0 ? 1 : width, width >= 0};
}

static inline Glyph next_glyph(const char *text) {
    return *text >= ' ' && *text <= '~' ? (Glyph){1, 1, true} : rare_glyph(text);
}

static void put_glyph(FILE *out, const char *text, Glyph glyph) {
    for (size_t i = 0; i < (glyph.printable ? glyph.bytes : 1); i++) {
        putc_unlocked(glyph.printable ? text[i] : '?', out);
    }
}

void cli_put(FILE *out, const char *text) {
    while (*text) {
        const Glyph glyph = *text == '\n' ? (Glyph){1, 0, true} : next_glyph(text);
        put_glyph(out, text, glyph);
        text += glyph.bytes;
    }
}

void cli_put_fitted(FILE *out, const char *text, int width) {
    for (Glyph glyph; *text && (glyph = next_glyph(text)).width <= width; text += glyph.bytes) {
        put_glyph(out, text, glyph);
        width -= glyph.width;
    }
    for (; width > 0; width--) {
        putc_unlocked(' ', out);
    }
}

int cli_width(const char *text) {
    int width = 0;
    while (*text) {
        const Glyph glyph = next_glyph(text);
        width += glyph.width;
        text += glyph.bytes;
    }
    return width;
}

SK_PRINTF(2, 0) static void put_formatted(FILE *out, const char *format, va_list arguments) {
    char *text = sk_format_list(format, arguments);
    cli_put(out, text);
    free(text);
}

void cli_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(stdout, format, arguments);
    va_end(arguments);
}

void cli_note(const CliArgs *args, const char *format, ...) {
    if (args->quiet) {
        return;
    }
    fflush(stdout);
    va_list arguments;
    va_start(arguments, format);
    put_formatted(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void cli_note_label(const CliArgs *args, const char *name, const char *label) {
    if (strcmp(name, label) != 0) {
        cli_note(args, "In %s, %s has the label %s.", args->db, name, label);
    }
}

void cli_print_json_item(cJSON *item, bool first) {
    char *text = sk_allocated(cJSON_PrintUnformatted(item));
    printf("%s%s", first ? "" : ",", text);
    free(text);
    cJSON_Delete(item);
}

void cli_print_json(cJSON *object) {
    cli_print_json_item(object, true);
    putchar('\n');
}

void cli_json_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

CliShortText cli_time(int32_t ticks) {
    CliShortText word;
    snprintf(word.text, sizeof word.text, "%d.%ds", ticks / SK_TICKS_PER_SECOND,
             ticks % SK_TICKS_PER_SECOND);
    return word;
}

CliShortText cli_count(int64_t count) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, count);
    CliShortText word = {0};
    write_with_thousands(word.text, digits);
    return word;
}

// Divides the amount until three digits hold it, and gives the SI prefix for that.
static const char *scale(double *amount, size_t least_prefix) {
    static const char *const PREFIXES[] = {"", "k", "M", "G", "T", "P"};
    size_t prefix = 0;
    for (; (prefix < least_prefix || *amount >= 999.5) && prefix + 1 < SK_COUNT(PREFIXES);
         prefix++) {
        *amount /= 1000;
    }
    return PREFIXES[prefix];
}

CliShortText cli_bytes(double bytes) {
    const char *prefix = scale(&bytes, 1);
    CliShortText word;
    snprintf(word.text, sizeof word.text, "%.3g %sB", bytes, prefix);
    return word;
}

CliShortText cli_rate(double rate) {
    const char *prefix = scale(&rate, 0);
    CliShortText word;
    snprintf(word.text, sizeof word.text, "%.3g%s%s", rate, *prefix ? " " : "", prefix);
    return word;
}

CliShortText cli_duration(double seconds) {
    CliShortText word;
    const int whole = seconds < INT_MAX ? (int)seconds : INT_MAX;
    if (whole < 60) {
        snprintf(word.text, sizeof word.text, "%.*f s", whole < 1 ? 2 : whole < 10, seconds);
    } else if (whole < 3600) {
        snprintf(word.text, sizeof word.text, "%d min %02d s", whole / 60, whole % 60);
    } else {
        snprintf(word.text, sizeof word.text, "%d h %02d min", whole / 3600, whole / 60 % 60);
    }
    return word;
}
