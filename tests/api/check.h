// What the tests of the public calls share. They use the installed files alone.
#pragma once

#include <skirmish.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define CHECK_TEXT(text, expected) CHECK(strcmp(text, expected) == 0)
#define CHECK_VECTOR(vector, x, y) CHECK(sk_distance(vector, (SkVec2){x, y}) < 1e-4f)

static inline void check(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: false: %s\n", file, line, condition);
        exit(1);
    }
}
