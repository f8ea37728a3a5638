// Builds a Table, and formats its numbers.
#include "analysis/document/table.h"

#include "analysis/document/name_list.h"
#include "analysis/document/thousands.h"
#include "analysis/stats/missing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Table *table_create(SkArena *arena, const char *name, const char *title, const Column *columns,
                    size_t column_count) {
    Table *table = SK_NEW(arena, Table, 1);
    *table = (Table){.name = name,
                     .title = title,
                     .columns = sk_arena_copy(arena, columns, column_count, sizeof *columns),
                     .column_count = column_count,
                     .arena = arena};
    return table;
}

Table *table_from_titles(SkArena *arena, const char *titles) {
    Column *columns = SK_NEW(arena, Column, strlen(titles) + 1);
    size_t count = 0;
    char *rest = sk_arena_text(arena, titles);
    for (const char *title; (title = strsep(&rest, "|"));) {
        const bool numeric = *title == '>';
        columns[count++] = (Column){title + numeric, .kind = numeric ? COLUMN_FIXED : COLUMN_TEXT};
    }
    return table_create(arena, NULL, NULL, columns, count);
}

static void add_cell(Table *table, Cell cell) {
    table->cells = list_grow(table->arena, table->cells, table->cell_count, &table->cell_capacity,
                             sizeof cell);
    table->cells[table->cell_count++] = cell;
    table->row_count = table->cell_count / table->column_count;
}

void table_string(Table *table, const char *text) {
    add_cell(table, (Cell){sk_arena_text(table->arena, text), MISSING, MISSING, NULL});
}

void table_text(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sk_format_list(format, arguments);
    va_end(arguments);
    table_string(table, text);
    free(text);
}

void table_link(Table *table, const char *file) {
    table->cells[table->cell_count - 1].link = file;
}

// With commas between thousands, and no sign on a value that rounds to zero.
static const char *format_fixed(SkArena *arena, double value, int decimals, bool plus) {
    const char *plain = sk_arena_format(arena, "%.*f", decimals, fabs(value));
    const size_t length = strlen(plain);
    char *text = SK_NEW(arena, char, 2 * length + 2), *end = text;
    if (strspn(plain, "0.") < length && (value < 0 || plus)) {
        *end++ = value < 0 ? '-' : '+';
    }
    write_with_thousands(end, plain);
    return text;
}

static const char *format_significant(SkArena *arena, double value, int figures) {
    const int decimals = value == 0 ? 0 : figures - 1 - (int)floor(log10(fabs(value)));
    return format_fixed(arena, value, decimals > 0 ? decimals : 0, false);
}

const char *format_number(SkArena *arena, ColumnKind kind, int digits, double value) {
    if (!isfinite(value)) {
        return "-";
    }
    switch (kind) {
    case COLUMN_PERCENT:
        return sk_arena_format(arena, "%s%%", format_fixed(arena, 100 * value, digits, false));
    case COLUMN_SIGNIFICANT:
        return format_significant(arena, value, digits);
    case COLUMN_P_VALUE:
        return value < 0.001 ? "<0.001" : format_fixed(arena, value, 3, false);
    default:
        return format_fixed(arena, value, digits, kind == COLUMN_SIGNED);
    }
}

static const char *format_for_next_cell(const Table *table, double value) {
    const Column *column = &table->columns[table->cell_count % table->column_count];
    return format_number(table->arena, column->kind, column->digits, value);
}

void table_number(Table *table, double value) {
    add_cell(table, (Cell){format_for_next_cell(table, value), value, value, NULL});
}

static const char *format_interval(const Table *table, double low, double high) {
    const char *from = format_for_next_cell(table, low), *to = format_for_next_cell(table, high);
    if (isfinite(low) && isfinite(high)) {
        return sk_arena_format(table->arena, "%s to %s", from, to);
    }
    if (isfinite(low) && isinf(high)) {
        return sk_arena_format(table->arena, "%s or higher", from);
    }
    return isinf(low) && isfinite(high) ? sk_arena_format(table->arena, "%s or lower", to) : "-";
}

void table_interval(Table *table, double low, double high) {
    add_cell(table, (Cell){format_interval(table, low, high), low, high, NULL});
}
