#include "analysis/document/table.h"

#include "analysis/document/list.h"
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

static void add_cell(Table *table, Cell cell) {
    table->cells = list_grow(table->arena, table->cells, table->cell_count, &table->cell_capacity,
                             sizeof cell);
    table->cells[table->cell_count++] = cell;
    table->row_count = table->cell_count / table->column_count;
}

void table_text(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = sk_format_list(format, arguments);
    va_end(arguments);
    add_cell(table, (Cell){sk_arena_text(table->arena, text), MISSING, MISSING, NULL});
    free(text);
}

void table_link(Table *table, const char *file) {
    table->cells[table->cell_count - 1].link = file;
}

// With commas between thousands, and no sign on a value that rounds to zero.
static const char *format_fixed(SkArena *arena, double value, int decimals, bool plus) {
    const char *plain = sk_arena_format(arena, "%.*f", decimals, fabs(value));
    const size_t length = strlen(plain), whole = strcspn(plain, ".");
    char *text = SK_NEW(arena, char, 2 * length + 2), *end = text;
    if (strspn(plain, "0.") < length && (value < 0 || plus)) {
        *end++ = value < 0 ? '-' : '+';
    }
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0) {
            *end++ = ',';
        }
        *end++ = plain[i];
    }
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

void table_interval(Table *table, double low, double high) {
    const char *text = sk_arena_format(table->arena, "%s to %s", format_for_next_cell(table, low),
                                       format_for_next_cell(table, high));
    add_cell(table, (Cell){isfinite(low) && isfinite(high) ? text : "-", low, high, NULL});
}
