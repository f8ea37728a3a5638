// One table, written as terminal text, Markdown, CSV, LaTeX or HTML. Cells are added left to
// right, and a row ends when it is full. Any text is safe: each format escapes its own way.
#pragma once

#include "sim/base/memory.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    COLUMN_TEXT,
    COLUMN_FIXED,       // `digits` decimals; 0 for counts
    COLUMN_SIGNED,      // likewise, with a sign
    COLUMN_PERCENT,     // a share from 0 to 1, with `digits` decimals
    COLUMN_SIGNIFICANT, // at least `digits` significant figures
    COLUMN_P_VALUE
} ColumnKind;

typedef struct {
    const char *title; // with its unit: "query (µs)"
    ColumnKind kind;
    int digits;
    bool interval; // takes table_interval(); CSV gives each end a column
} Column;

typedef struct {
    const char *text;
    double low, high; // the unrounded number in both, or an interval's ends; NaN for text
    const char *link; // a file beside the table's, so never a user's text; or NULL
} Cell;

typedef struct {
    const char *name; // of its files, so never a user's text
    const char *title, *note;
    const Column *columns;
    size_t column_count;
    Cell *cells;
    size_t cell_count, cell_capacity, row_count;
    SkArena *arena;
} Table;

// Copies the columns, and lives in the arena.
Table *table_create(SkArena *arena, const char *name, const char *title, const Column *columns,
                    size_t column_count);
// A table without a name, for the terminal: "lineup|>games|>score". '>' marks a column of numbers.
Table *table_from_titles(SkArena *arena, const char *titles);
// Both add a cell of text, which is copied.
void table_string(Table *table, const char *text);
void table_text(Table *table, const char *format, ...) SK_PRINTF(2, 3);
// Makes the latest cell a link in HTML and Markdown. The name is not copied.
void table_link(Table *table, const char *file);
// A value that isn't finite shows as a dash.
void table_number(Table *table, double value);
void table_interval(Table *table, double low, double high);

// A number as a column of this kind shows it.
const char *format_number(SkArena *arena, ColumnKind kind, int digits, double value);

static inline const Cell *table_cell(const Table *table, size_t row, size_t column) {
    return &table->cells[row * table->column_count + column];
}

// Line 0 holds the titles, and the rows follow.
static inline const char *table_line_text(const Table *table, size_t line, size_t column) {
    return line ? table_cell(table, line - 1, column)->text : table->columns[column].title;
}

void table_write_markdown(const Table *table, FILE *out);
void table_write_csv(const Table *table, FILE *out);
void table_write_latex(const Table *table, FILE *out);
void table_write_html(const Table *table, FILE *out);
