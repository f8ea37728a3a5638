// printf-style formatting into newly allocated strings.
#include "sim/base/c_locale.h"
#include "sim/base/memory.h"

#include <stdlib.h>

char *sk_format_list(const char *format, va_list arguments) {
    char *text = NULL;
    return sk_allocated(sk_vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *sk_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sk_format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *sk_arena_format(SkArena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sk_format_list(format, arguments);
    va_end(arguments);
    char *copy = sk_arena_text(arena, text);
    free(text);
    return copy;
}
