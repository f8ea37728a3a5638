// Puts commas between the thousands of a number, whatever the locale.
#include "analysis/document/thousands.h"

#include <string.h>

void write_with_thousands(char *out, const char *number) {
    const size_t first = *number == '-', end = strcspn(number, ".");
    for (size_t i = 0; number[i]; i++) {
        if (i > first && i < end && (end - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = number[i];
    }
    *out = '\0';
}
