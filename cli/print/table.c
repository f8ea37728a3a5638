// Measures and pads a Table's cells for the terminal.
#include "cli/print/table.h"

#include "cli/print/text.h"

#include <stdlib.h>

enum {
    GAP = 2
};

static void print_line(const Table *table, size_t line, int indent, const int *widths) {
    int blanks = indent; // printed only when text follows, so that no line ends in any
    for (size_t column = 0; column < table->column_count; column++) {
        const char *text = table_line_text(table, line, column);
        const bool right = table->columns[column].kind != COLUMN_TEXT;
        const int width = cli_width(text), spare = widths[column] - width;
        blanks += right ? spare : 0;
        if (width > 0) {
            cli_put_fitted(stdout, "", blanks);
            cli_put_fitted(stdout, text, width);
            blanks = 0;
        }
        blanks += GAP + (right ? 0 : spare);
    }
    putchar('\n');
}

void cli_print_table_lines(const Table *table, size_t first_line, int indent, int *widths) {
    for (size_t line = first_line; line <= table->row_count; line++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const int width = cli_width(table_line_text(table, line, column));
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (size_t line = first_line; line <= table->row_count; line++) {
        print_line(table, line, indent, widths);
    }
}

void cli_print_table(const Table *table, int indent) {
    bool titled = false;
    for (size_t column = 0; column < table->column_count; column++) {
        titled |= *table->columns[column].title != '\0';
    }
    int *widths = sk_alloc(table->column_count, sizeof *widths);
    cli_print_table_lines(table, titled ? 0 : 1, indent, widths);
    free(widths);
}
