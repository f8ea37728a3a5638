// Collects error messages, and suggests the closest valid name for a misspelt one.
#include "sim/base/error.h"

#include "sim/base/c_locale.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum {
    LONGEST_COMPARED = 63
};

static const char NO_ROOM[] = "... and more than there is room for; fix these first";

SK_PRINTF(3, 0)
static void add_message(SkError *error, SkErrorKind kind, const char *format, va_list arguments) {
    char message[1024];
    sk_vsnprintf(message, sizeof message, format, arguments);
    // Messages quote users' text, which must not reach a terminal as escape codes.
    for (char *c = message; *c; c++) {
        *c = iscntrl((unsigned char)*c) ? '?' : *c;
    }
    if (error->count++ == 0) {
        error->kind = kind;
    }
    const size_t used = strlen(error->text);
    if (used >= strlen(NO_ROOM) && strcmp(error->text + used - strlen(NO_ROOM), NO_ROOM) == 0) {
        return;
    }
    const bool fits = error->count < SK_MAX_MESSAGES &&
                      used + strlen(message) + 2 + sizeof NO_ROOM <= sizeof error->text;
    snprintf(error->text + used, sizeof error->text - used, "%s%s", used ? "\n" : "",
             fits ? message : NO_ROOM);
}

bool sk_reject(SkError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(error, SK_BAD_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool sk_fail(SkError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(error, SK_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

static bool has_line(const char *text, const char *line, size_t length) {
    for (const char *at = text; (at = memmem(at, strlen(at), line, length)); at++) {
        if ((at == text || at[-1] == '\n') && (!at[length] || at[length] == '\n')) {
            return true;
        }
    }
    return false;
}

void sk_error_append(SkError *error, const SkError *other) {
    int unwritten = other->count;
    for (const char *line = other->text; *line; unwritten--) {
        const size_t length = strcspn(line, "\n");
        if (!has_line(error->text, line, length)) {
            (other->kind == SK_FAILED ? sk_fail : sk_reject)(error, "%.*s", (int)length, line);
        }
        line += length + (line[length] == '\n');
    }
    error->count += unwritten;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(const char *a, const char *b) {
    const size_t a_length = strnlen(a, LONGEST_COMPARED), b_length = strnlen(b, LONGEST_COMPARED);
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= LONGEST_COMPARED; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < a_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < b_length; j++) {
            const size_t replaced = diagonal + (strncasecmp(a + i, b + j, 1) != 0);
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], row[j + 1]) + 1);
        }
    }
    return row[b_length];
}

void sk_hint_offer(SkHint *hint, const char *name) {
    const size_t distance = edit_distance(hint->typed, name);
    if (!hint->closest || distance < hint->distance) {
        hint->closest = name;
        hint->distance = distance;
    }
    const size_t used = strlen(hint->choices), room = sizeof hint->choices - used;
    if (used >= 3 && strcmp(hint->choices + used - 3, "...") == 0) {
        return;
    }
    const bool fits = strlen(name) + sizeof ", , ..." <= room;
    snprintf(hint->choices + used, room, "%s%s", hint->offered++ ? ", " : "", fits ? name : "...");
}

static const char *row_name(const void *rows, size_t index, size_t row_size) {
    return *(const char *const *)((const char *)rows + index * row_size);
}

void sk_hint_offer_rows(SkHint *hint, const void *rows, size_t count, size_t row_size) {
    for (size_t i = 0; i < count; i++) {
        sk_hint_offer(hint, row_name(rows, i, row_size));
    }
}

const char *sk_hint_text(SkHint *hint) {
    if (!hint->closest) {
        return "";
    }
    if (hint->distance <= 1 + strlen(hint->typed) / 4) {
        snprintf(hint->text, sizeof hint->text, "; did you mean \"%s\"?", hint->closest);
    } else {
        snprintf(hint->text, sizeof hint->text, "; use one of: %s", hint->choices);
    }
    return hint->text;
}

int sk_find_row(const char *name, const void *rows, size_t count, size_t row_size) {
    for (size_t i = 0; i < count; i++) {
        // The first letter turns most rows away without a call.
        const char *row = row_name(rows, i, row_size);
        if (((*name ^ *row) & ~('a' ^ 'A')) == 0 && strcasecmp(name, row) == 0) {
            return (int)i;
        }
    }
    return -1;
}
