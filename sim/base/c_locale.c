// Wrappers that run libc's and cJSON's number conversions in the "C" locale.
#include "sim/base/c_locale.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

static locale_t c_locale;

static void create_c_locale(void) {
    c_locale = sk_allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

locale_t sk_use_c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_c_locale);
    return uselocale(c_locale);
}

double sk_strtod(const char *text, char **end) {
    const locale_t host = sk_use_c_locale();
    const double result = strtod(text, end);
    uselocale(host);
    return result;
}

int sk_vsnprintf(char *text, size_t size, const char *format, va_list arguments) {
    const locale_t host = sk_use_c_locale();
    const int result = vsnprintf(text, size, format, arguments);
    uselocale(host);
    return result;
}

int sk_snprintf(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = sk_vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

int sk_vfprintf(FILE *out, const char *format, va_list arguments) {
    const locale_t host = sk_use_c_locale();
    const int result = vfprintf(out, format, arguments);
    uselocale(host);
    return result;
}

int sk_fprintf(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = sk_vfprintf(out, format, arguments);
    va_end(arguments);
    return length;
}

int sk_vasprintf(char **text, const char *format, va_list arguments) {
    const locale_t host = sk_use_c_locale();
    const int result = vasprintf(text, format, arguments);
    uselocale(host);
    return result;
}

cJSON *sk_cjson_parse(const char *text, const char **end, bool whole) {
    const locale_t host = sk_use_c_locale();
    cJSON *result = cJSON_ParseWithOpts(text, end, whole);
    uselocale(host);
    return result;
}

char *sk_cjson_print(const cJSON *node) {
    const locale_t host = sk_use_c_locale();
    char *result = sk_allocated(cJSON_PrintUnformatted(node));
    uselocale(host);
    return result;
}
