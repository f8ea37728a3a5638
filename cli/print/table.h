// Aligned columns of terminal-safe text:
//
//     CliTable table = cli_table("lineup|>games|>score");     // '>' aligns a column right
//     cli_cell(&table, "%s", label); ...                      // cells fill row after row
//     cli_table_print(&table);
#pragma once

#include "sim/base/memory.h"

#include <stdbool.h>

typedef struct {
    struct CliColumn *columns;
    size_t column_count;
    struct CliCell *cells;
    size_t cell_count, capacity;
    SkArena arena, texts;
} CliTable;

// When every heading is empty, the table has no line of headings.
CliTable cli_table(const char *headings);
void cli_cell(CliTable *table, const char *format, ...) SK_PRINTF(2, 3);
void cli_text_cell(CliTable *table, const char *text);
// Prints the rows so far and forgets them, which keeps a long table in flat memory.
void cli_table_flush(CliTable *table);
// Prints the table to standard output, and releases it.
void cli_table_print(CliTable *table);
