// Prepared statements, their cache, transactions, and the store's first error.
#include "lab/store/sql.h"

#include "lab/store/connection.h"

#include <inttypes.h>
#include <stdio.h>

LabHex lab_hex(uint64_t hash) {
    LabHex hex;
    snprintf(hex.text, sizeof hex.text, "%016" PRIx64, hash);
    return hex;
}

static const char *advice(int status) {
    switch (status) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "; the games stored so far are safe: make room, or use --log results, and run the "
               "command again";
    case SQLITE_BUSY:
        return "; another program is holding it: end that program's transaction";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        return "; the file and its folder must both be writable";
    default:
        return "";
    }
}

void lab_note_status(LabStore *store, int status) {
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE &&
        !lab_failed(store)) {
        const bool bad_file = status == SQLITE_CORRUPT || status == SQLITE_NOTADB ||
                              status == SQLITE_CANTOPEN || status == SQLITE_READONLY;
        (bad_file ? sk_reject : sk_fail)(&store->failure, "%s: %s%s", store->path,
                                         sqlite3_errmsg(store->db), advice(status));
    }
}

static LabQuery *idle_query(LabStore *store, const char *sql) {
    for (LabQuery *query = store->queries; query; query = query->next) {
        if (query->sql == sql && !query->open) {
            return query;
        }
    }
    LabQuery *query = SK_NEW(&store->arena, LabQuery, 1);
    *query = (LabQuery){.store = store, .sql = sql, .next = store->queries};
    store->queries = query;
    lab_note_status(store, sqlite3_prepare_v2(store->db, sql, -1, &query->statement, NULL));
    return query;
}

static int bind(sqlite3_stmt *statement, int place, const LabValue *value) {
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, place, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, place, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, place, value->bytes, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob(statement, place, value->bytes, value->size, SQLITE_STATIC);
    }
}

LabQuery *lab_query(LabStore *store, const char *sql, const LabValue *values) {
    LabQuery *query = idle_query(store, sql);
    query->open = true;
    int status = SQLITE_OK;
    for (int i = 0; values && values[i].type && status == SQLITE_OK; i++) {
        status = bind(query->statement, i + 1, &values[i]);
    }
    lab_note_status(store, status);
    return query;
}

bool lab_next(LabQuery *query) {
    if (lab_failed(query->store)) {
        return false;
    }
    const int status = sqlite3_step(query->statement);
    lab_note_status(query->store, status);
    return status == SQLITE_ROW;
}

void lab_end(LabQuery *query) {
    lab_note_status(query->store, sqlite3_reset(query->statement));
    query->open = false;
}

int64_t lab_run(LabStore *store, const char *sql, const LabValue *values) {
    LabQuery *query = lab_query(store, sql, values);
    const int64_t first = lab_next(query) ? lab_int_at(query, 0) : 0;
    lab_end(query);
    return first;
}

void lab_copy(LabStore *to, const char *insert, LabQuery *rows) {
    while (lab_next(rows) && !lab_failed(to)) {
        LabQuery *copy = lab_query(to, insert, NULL);
        for (int i = 0; i < sqlite3_column_count(rows->statement); i++) {
            lab_note_status(to, sqlite3_bind_value(copy->statement, i + 1,
                                                   sqlite3_column_value(rows->statement, i)));
        }
        lab_next(copy);
        lab_end(copy);
    }
    lab_end(rows);
}

void lab_script(LabStore *store, const char *sql) {
    if (!lab_failed(store)) {
        lab_note_status(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
    }
}

const char *lab_text_at(const LabQuery *query, int column) {
    const char *text = (const char *)sqlite3_column_text(query->statement, column);
    return text ? text : "";
}

const char *lab_keep_text_at(const LabQuery *query, int column, SkArena *arena) {
    return sk_arena_text(arena, lab_text_at(query, column));
}

void lab_begin(LabStore *store) {
    lab_run(store, "BEGIN IMMEDIATE", NULL);
}

bool lab_commit(LabStore *store, SkError *error) {
    lab_run(store, "COMMIT", NULL);
    if (!sqlite3_get_autocommit(store->db)) {
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    }
    return lab_check(store, error);
}

SkError *lab_failure(LabStore *store) {
    return &store->failure;
}

void lab_damaged(LabStore *store, const char *what, int64_t number) {
    if (!lab_failed(store)) {
        sk_reject(&store->failure, "%s: %s %" PRId64 " is damaged; play it again into a new file",
                  store->path, what, number);
    }
}

bool lab_failed(const LabStore *store) {
    return store->failure.count > 0;
}

bool lab_check(LabStore *store, SkError *error) {
    return !lab_failed(store) || (store->failure.kind == SK_BAD_INPUT ? sk_reject : sk_fail)(
                                     error, "%s", store->failure.text);
}
