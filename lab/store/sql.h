// SQL statements on a store. The first failure is remembered and makes all later calls do nothing,
// so a piece of work reads straight through and ends with one lab_check().
#pragma once

#include "lab/store/store.h"

#include <stdint.h>

// A value to bind to a statement's parameter.
typedef struct {
    int type; // SQLITE_INTEGER and so on; 0 ends a list
    int size; // of a blob
    union {
        int64_t integer;
        double real;
        const void *bytes; // must last until the statement has ended
    };
} LabValue;

#define LAB_VALUES(...) ((const LabValue[]){__VA_ARGS__, {0}})

static inline LabValue lab_int(int64_t integer) {
    return (LabValue){.type = SQLITE_INTEGER, .integer = integer};
}

static inline LabValue lab_real(double real) {
    return (LabValue){.type = SQLITE_FLOAT, .real = real};
}

static inline LabValue lab_text(const char *text) {
    return (LabValue){.type = SQLITE_TEXT, .bytes = text};
}

static inline LabValue lab_blob(const void *bytes, size_t size) {
    return (LabValue){.type = SQLITE_BLOB, .size = (int)size, .bytes = bytes};
}

// Hashes are stored as 16 hex digits.
typedef struct {
    char text[17];
} LabHex;

LabHex lab_hex(uint64_t hash);

typedef struct LabQuery {
    LabStore *store;
    const char *sql;
    sqlite3_stmt *statement;
    bool open;
    struct LabQuery *next;
} LabQuery;

// Statements are compiled once and found again by address, so `sql` must last as long as the
// store. `values` may be NULL.
LabQuery *lab_query(LabStore *store, const char *sql, const LabValue *values);
// Moves to the next row; false when there is none.
bool lab_next(LabQuery *query);
void lab_end(LabQuery *query);
// A whole statement. Gives the first column of its first row, or 0.
int64_t lab_run(LabStore *store, const char *sql, const LabValue *values);
// Runs `insert` on `to` with the columns of each row of `rows`, which it ends.
void lab_copy(LabStore *to, const char *insert, LabQuery *rows);
// Several statements, without values.
void lab_script(LabStore *store, const char *sql);

static inline int64_t lab_int_at(const LabQuery *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

static inline double lab_real_at(const LabQuery *query, int column) {
    return sqlite3_column_double(query->statement, column);
}

// Valid until the next row; "" for NULL.
const char *lab_text_at(const LabQuery *query, int column);
const char *lab_keep_text_at(const LabQuery *query, int column, SkArena *arena);

// Waits until no one else is writing.
void lab_begin(LabStore *store);
// Commits; or, after any failure, rolls back and reports it.
bool lab_commit(LabStore *store, SkError *error);
// Where failures are remembered, for those that SQLite doesn't know of.
SkError *lab_failure(LabStore *store);
void lab_damaged(LabStore *store, const char *what, int64_t number);
bool lab_failed(const LabStore *store);
// Reports the remembered failure, if there is one.
bool lab_check(LabStore *store, SkError *error);
