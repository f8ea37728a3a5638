// Printing. Users' text must not reach a terminal as escape codes, so whatever may hold some goes
// through here, where each unprintable character but the line end becomes '?'.
#pragma once

#include "cli/args/options.h"
#include "sim/objectives/objective.h"

#include <stdio.h>

void cli_put(FILE *out, const char *text);
// To standard output.
void cli_print(const char *format, ...) SK_PRINTF(1, 2);
// A line on standard error, unless --quiet.
void cli_note(const CliArgs *args, const char *format, ...) SK_PRINTF(2, 3);
// Notes the label that the database has for a lineup, unless it is shown by that name.
void cli_note_label(const CliArgs *args, const char *name, const char *label);
// Prints the object, and deletes it.
void cli_print_json(cJSON *object);

// For long lists in flat memory: prints an item of an array, after a comma unless it is the first,
// and deletes it.
void cli_print_json_item(cJSON *item, bool first);
// A string; or null, for NULL.
void cli_json_text(cJSON *object, const char *key, const char *text);

// The terminal columns that the text takes.
int cli_width(const char *text);
// Exactly `width` columns on one line: cut, or padded on the right.
void cli_put_fitted(FILE *out, const char *text, int width);

// For use within one expression: cli_print("%s games", cli_count(n).text).
typedef struct {
    char text[32];
} CliShortText;

CliShortText cli_time(int32_t ticks);      // "12.4s"
CliShortText cli_count(int64_t count);     // "1,234,567"
CliShortText cli_bytes(double bytes);      // "3.2 GB"
CliShortText cli_rate(double rate);        // "12.3 M", "45.6 k", "789"
CliShortText cli_duration(double seconds); // "0.42 s", "3 min 20 s", "2 h 05 min"

static inline const char *cli_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static inline const char *cli_winner_name(SkWinner winner) {
    return winner == SK_RED_WINS ? "red" : winner == SK_BLUE_WINS ? "blue" : "draw";
}
