// Writes a Table as Markdown, CSV, LaTeX or HTML.
#include "analysis/document/escape.h"
#include "analysis/document/table.h"

#include <math.h>
#include <string.h>

static bool is_text(const Table *table, size_t column) {
    return table->columns[column].kind == COLUMN_TEXT;
}

// What goes around the cells of one line.
typedef struct {
    Escape escape;
    const char *open, *before_text, *before_number, *between, *after, *close;
} LineStyle;

static void write_cell(const Table *table, size_t line, size_t column, Escape escape, FILE *out) {
    const char *text = table_line_text(table, line, column);
    const char *link = line ? table_cell(table, line - 1, column)->link : NULL;
    if (link && escape == ESCAPE_HTML) {
        fprintf(out, "<a href=\"%s\">", link);
        write_escaped(out, escape, text);
        fputs("</a>", out);
    } else if (link && escape == ESCAPE_MARKDOWN) {
        fputc('[', out);
        write_escaped(out, escape, text);
        fprintf(out, "](%s)", link);
    } else {
        write_escaped(out, escape, text);
    }
}

static void write_lines(const Table *table, size_t first, size_t last, LineStyle style, FILE *out) {
    for (size_t line = first; line <= last; line++) {
        fputs(style.open, out);
        for (size_t column = 0; column < table->column_count; column++) {
            fputs(column ? style.between : "", out);
            fputs(is_text(table, column) ? style.before_text : style.before_number, out);
            write_cell(table, line, column, style.escape, out);
            fputs(style.after, out);
        }
        fputs(style.close, out);
    }
}

void table_write_markdown(const Table *table, FILE *out) {
    const LineStyle style = {ESCAPE_MARKDOWN, "| ", "", "", " | ", "", " |\n"};
    write_lines(table, 0, 0, style, out);
    for (size_t column = 0; column < table->column_count; column++) {
        fputs(is_text(table, column) ? "| --- " : "| ---: ", out);
    }
    fputs("|\n", out);
    write_lines(table, 1, table->row_count, style, out);
}

void table_write_latex(const Table *table, FILE *out) {
    const LineStyle style = {ESCAPE_LATEX, "", "", "", " & ", "", " \\\\\n"};
    fputs("% Needs \\usepackage{booktabs}.\n\\begin{tabular}{", out);
    for (size_t column = 0; column < table->column_count; column++) {
        fputc(is_text(table, column) ? 'l' : 'r', out);
    }
    fputs("}\n\\toprule\n", out);
    write_lines(table, 0, 0, style, out);
    fputs("\\midrule\n", out);
    write_lines(table, 1, table->row_count, style, out);
    fputs("\\bottomrule\n\\end{tabular}\n", out);
}

void table_write_html(const Table *table, FILE *out) {
    const LineStyle head = {ESCAPE_HTML, "<tr>", "<th>", "<th class=n>", "", "</th>", "</tr>\n"};
    const LineStyle body = {ESCAPE_HTML, "<tr>", "<td>", "<td class=n>", "", "</td>", "</tr>\n"};
    fputs("<table>\n<thead>", out);
    write_lines(table, 0, 0, head, out);
    fputs("</thead>\n<tbody>\n", out);
    write_lines(table, 1, table->row_count, body, out);
    fputs("</tbody>\n</table>\n", out);
}

static void write_csv_text(const char *text, const char *suffix, FILE *out) {
    // Spreadsheets run a cell that starts like a formula, unless an apostrophe precedes it.
    fputs(*text && strchr("=+-@", *text) ? "\"'" : "\"", out);
    write_escaped(out, ESCAPE_CSV, text);
    fprintf(out, "%s\"", suffix);
}

static void write_csv_number(double value, FILE *out) {
    if (isfinite(value)) {
        fprintf(out, "%.10g", value);
    }
}

void table_write_csv(const Table *table, FILE *out) {
    for (size_t column = 0; column < table->column_count; column++) {
        const Column *heading = &table->columns[column];
        fputs(column ? "," : "", out);
        write_csv_text(heading->title, heading->interval ? " low" : "", out);
        if (heading->interval) {
            fputc(',', out);
            write_csv_text(heading->title, " high", out);
        }
    }
    fputc('\n', out);
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t column = 0; column < table->column_count; column++) {
            const Cell *cell = table_cell(table, row, column);
            fputs(column ? "," : "", out);
            if (is_text(table, column)) {
                write_csv_text(cell->text, "", out);
            } else {
                write_csv_number(cell->low, out);
            }
            if (table->columns[column].interval) {
                fputc(',', out);
                write_csv_number(cell->high, out);
            }
        }
        fputc('\n', out);
    }
}
