// Each target feeds one reader with any bytes, and uses what it accepts. A fault aborts.
// `make fuzz` drives them with libFuzzer; tests/fuzz/cases_test.c replays tests/fuzz/cases/.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    // A zero follows the bytes.
    void (*run)(const char *bytes, size_t size);
} FuzzTarget;

// Ends with an empty row.
extern const FuzzTarget FUZZ_TARGETS[];

void fuzz_run(const FuzzTarget *target, const void *bytes, size_t size);
