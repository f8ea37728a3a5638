// Locale-independent number parsing and printing. The engine calls these in place of their
// namesakes in libc and cJSON, which follow the host program's locale.
#pragma once

#include "sim/base/memory.h"

#include <cjson/cJSON.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

double sk_strtod(const char *text, char **end);

int sk_snprintf(char *text, size_t size, const char *format, ...) SK_PRINTF(3, 4);
int sk_vsnprintf(char *text, size_t size, const char *format, va_list arguments) SK_PRINTF(3, 0);
int sk_fprintf(FILE *out, const char *format, ...) SK_PRINTF(2, 3);
int sk_vfprintf(FILE *out, const char *format, va_list arguments) SK_PRINTF(2, 0);
int sk_vasprintf(char **text, const char *format, va_list arguments) SK_PRINTF(2, 0);

// cJSON_ParseWithOpts(): NULL on errors. `end` may be NULL; with `whole`, nothing may follow.
cJSON *sk_cjson_parse(const char *text, const char **end, bool whole);
// cJSON_PrintUnformatted(). Release with free().
char *sk_cjson_print(const cJSON *node);
