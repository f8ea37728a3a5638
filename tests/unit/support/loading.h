// For tests that load files. They run in a folder of their own, and write ' for " in JSON.
#pragma once

#include "game/match/match.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

// A sound scenario: 3 soldiers, a healer and the tank `anvil` against 2 soldiers and a scout.
#define BASE "base.json"
#define LOADING_TEST(name) cmocka_unit_test_setup_teardown(name, loading_setup, loading_teardown)

int loading_setup(void **state);
int loading_teardown(void **state);

void put_file(const char *path, const char *format, ...) SK_PRINTF(2, 3);
// Writes s.json, which extends BASE with these keys, and returns its name.
const char *variant(const char *keys);

typedef struct {
    SkErrorKind expected;
    const char *scenario; // BASE if NULL
    const char *red, *blue;
    const char *set[4];
} Asked;

// As one command would. The match lasts until the test ends.
const SkMatch *load_asked(Asked asked);
// All of the messages.
const char *errors_of(Asked asked);
#define LOAD(...) load_asked((Asked){.expected = SK_OK, __VA_ARGS__})
#define ERRORS(...) errors_of((Asked){.expected = SK_BAD_INPUT, __VA_ARGS__})

int index_of(const SkMatch *match, const char *agent);
const SkStats *stats_of(const SkMatch *match, const char *agent);
const char *brain_of(const SkMatch *match, const char *agent);

void check_contains(const char *text, const char *part);
#define assert_exactly(value, expected) assert_true((value) == (float)(expected))
