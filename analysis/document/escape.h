// Keeps users' text as text in each kind of output. What is unprintable becomes `?` in all,
// and absolute paths become relative, as these files get published.
#pragma once

#include <stdio.h>

typedef enum {
    ESCAPE_CODE,
    ESCAPE_MARKDOWN,
    ESCAPE_CSV, // inside double quotes
    ESCAPE_LATEX,
    ESCAPE_HTML,
    ESCAPE_GNUPLOT // inside double quotes in a data file
} Escape;

void write_escaped(FILE *out, Escape escape, const char *text);
