// Locale-independent numbers and letter case. The engine calls these in place of their
// namesakes in libc and cJSON, which follow the host program's locale.
#pragma once

#include "sim/base/memory.h"

#include <cjson/cJSON.h>
#include <locale.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

// For the calling thread alone. Gives the locale that it had.
locale_t sk_use_c_locale(void);

static inline void sk_restore_locale(const locale_t *host) {
    uselocale(*host);
}

// The "C" locale until the end of the block. Public calls that match names begin with it, since
// libc and cJSON fold case by the locale, and in Turkish "I" is not the capital of "i".
#define SK_C_LOCALE_SCOPE                                                                          \
    __attribute__((cleanup(sk_restore_locale), unused)) const locale_t host_locale =               \
        sk_use_c_locale()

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
