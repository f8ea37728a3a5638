// Stores, reads and copies the rows of the table `checkpoints`.
#include "lab/store/checkpoints.h"

static const char CREATE[] =
    "CREATE TABLE IF NOT EXISTS checkpoints (search TEXT NOT NULL, games INTEGER NOT NULL,"
    " nodes INTEGER NOT NULL, brain TEXT NOT NULL, PRIMARY KEY (search, games))";
static const char INSERT[] = "INSERT OR IGNORE INTO checkpoints VALUES (?, ?, ?, ?)";

static bool has_table(LabStore *store) {
    return lab_run(store, "SELECT count(*) FROM main.sqlite_schema WHERE name = 'checkpoints'",
                   NULL) > 0;
}

bool lab_store_checkpoints(LabStore *store, const char *search, const Checkpoint *checkpoints,
                           size_t count, SkError *error) {
    lab_begin(store);
    lab_script(store, CREATE);
    for (const Checkpoint *row = checkpoints; row < checkpoints + count; row++) {
        lab_run(store, INSERT,
                LAB_VALUES(lab_text(search), lab_int(row->games), lab_int(row->nodes),
                           lab_text(row->brain)));
    }
    return lab_commit(store, error);
}

size_t lab_read_checkpoints(LabStore *store, const char *search, Checkpoint *checkpoints,
                            size_t most, SkArena *arena) {
    if (!has_table(store)) {
        return 0;
    }
    LabQuery *row = lab_query(
        store, "SELECT games, nodes, brain FROM checkpoints WHERE search = ? ORDER BY games",
        LAB_VALUES(lab_text(search)));
    size_t count = 0;
    while (count < most && lab_next(row)) {
        checkpoints[count++] = (Checkpoint){lab_int_at(row, 0), (int)lab_int_at(row, 1),
                                            lab_keep_text_at(row, 2, arena)};
    }
    lab_end(row);
    return count;
}

void lab_copy_checkpoints(LabStore *to, LabStore *from) {
    if (has_table(from)) {
        lab_script(to, CREATE);
        lab_copy(to, INSERT,
                 lab_query(from, "SELECT search, games, nodes, brain FROM checkpoints", NULL));
    }
}
