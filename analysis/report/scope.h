// Which of a database's games a report covers.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t first, last;
} EpochRange;

// A zeroed one covers all games of the default engine.
typedef struct {
    const char *engine;
    const char *const *lineups; // labels: the games among these, or all games of a single one
    size_t lineup_count;
    const EpochRange *epochs;
    size_t range_count;
} ReportScope;
