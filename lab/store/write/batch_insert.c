// Builds and runs multi-row INSERT statements.
#include "lab/store/write/batch_insert.h"

// OR FAIL spares SQLite a journal for each statement; any failure undoes the transaction.
static const char *statement(const LabInserts *inserts, LabStore *store, int rows) {
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "INSERT OR FAIL INTO %s VALUES (?", inserts->table);
    for (int i = 1; i < rows * inserts->columns; i++) {
        sqlite3_str_appendall(sql, i % inserts->columns ? ", ?" : "), (?");
    }
    sqlite3_str_appendf(sql, ") %s", inserts->clause);
    char *text = sk_allocated(sqlite3_str_finish(sql));
    const char *kept = sk_arena_text(lab_arena(store), text);
    sqlite3_free(text);
    return kept;
}

void lab_inserts_flush(LabInserts *inserts, LabStore *store) {
    const bool full = inserts->count == inserts->columns * LAB_ROWS_PER_INSERT;
    const int rows = full ? LAB_ROWS_PER_INSERT : 1, size = rows * inserts->columns;
    const char **sql = full ? &inserts->many : &inserts->one;
    for (LabValue *first = inserts->values; first < inserts->values + inserts->count;
         first += size) {
        *sql = *sql ? *sql : statement(inserts, store, rows);
        const LabValue after = first[size];
        first[size] = (LabValue){0};
        lab_run(store, *sql, first);
        first[size] = after;
    }
    inserts->count = 0;
}
