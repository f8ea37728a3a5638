// Batched inserts into one table. Many rows to a statement take a third of the time of one to each,
// so they wait here until there are enough, whichever games they belong to.
#pragma once

#include "lab/store/sql.h"

enum {
    LAB_ROWS_PER_INSERT = 64,
    LAB_MOST_COLUMNS = 7
};

typedef struct {
    // A statement is the table, VALUES, a row of `columns` for each, and the clause if any.
    const char *table, *clause;
    int columns;
    const char *one, *many; // the statements, made when first needed
    int count;              // of the values that wait; texts must last until they are stored
    LabValue values[LAB_ROWS_PER_INSERT * LAB_MOST_COLUMNS + 1];
} LabInserts;

// Stores the rows that wait.
void lab_inserts_flush(LabInserts *inserts, LabStore *store);

// Room for the next row's values, which the caller fills before any other call.
static inline LabValue *lab_inserts_add(LabInserts *inserts, LabStore *store) {
    if (inserts->count == inserts->columns * LAB_ROWS_PER_INSERT) {
        lab_inserts_flush(inserts, store);
    }
    inserts->count += inserts->columns;
    return &inserts->values[inserts->count - inserts->columns];
}
