#include "cli/print/table.h"

#include "cli/print/text.h"

#include <stdlib.h>
#include <string.h>

enum {
    GAP = 2
};

typedef struct CliColumn {
    int width;
    bool right;
} Column;

typedef struct CliCell {
    const char *text;
    int width;
} Cell;

CliTable cli_table(const char *headings) {
    CliTable table = {0};
    table.columns = SK_NEW(&table.arena, Column, strlen(headings) + 1);
    const bool headed = headings[strspn(headings, "|>")] != '\0';
    char *rest = sk_arena_text(&table.arena, headings);
    for (const char *heading; (heading = strsep(&rest, "|"));) {
        const bool right = *heading == '>';
        table.columns[table.column_count++].right = right;
        if (headed) {
            cli_text_cell(&table, heading + right);
        }
    }
    return table;
}

void cli_text_cell(CliTable *table, const char *text) {
    const Cell cell = {sk_arena_text(&table->texts, text), cli_width(text)};
    table->cells = sk_reserve(table->cells, &table->capacity, table->cell_count + 1, sizeof cell);
    table->cells[table->cell_count++] = cell;
}

void cli_cell(CliTable *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sk_format_list(format, arguments);
    va_end(arguments);
    cli_text_cell(table, text);
    free(text);
}

void cli_table_flush(CliTable *table) {
    for (size_t i = 0; i < table->cell_count; i++) {
        Column *column = &table->columns[i % table->column_count];
        const int width = table->cells[i].width;
        column->width = width > column->width ? width : column->width;
    }
    int blanks = 0; // printed only when text follows, so that no line ends in any
    for (size_t i = 0; i < table->cell_count; i++) {
        const Column *column = &table->columns[i % table->column_count];
        const int width = table->cells[i].width, spare = column->width - width;
        blanks += column->right ? spare : 0;
        if (width > 0) {
            cli_put_fitted(stdout, "", blanks);
            cli_put_fitted(stdout, table->cells[i].text, width);
            blanks = 0;
        }
        blanks += GAP + (column->right ? 0 : spare);
        if ((i + 1) % table->column_count == 0 || i + 1 == table->cell_count) {
            putchar('\n');
            blanks = 0;
        }
    }
    sk_arena_free(&table->texts);
    table->cell_count = 0;
}

void cli_table_print(CliTable *table) {
    cli_table_flush(table);
    free(table->cells);
    sk_arena_free(&table->arena);
}
