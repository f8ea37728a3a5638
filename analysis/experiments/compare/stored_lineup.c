// Reads a lineup's label, source and squad changes from the database.
#include "analysis/experiments/compare/stored_lineup.h"

#include "lab/store/sql.h"

#include <string.h>

StoredLineup stored_lineup(LabStore *store, const Seat *seat, SkArena *arena) {
    StoredLineup lineup = {.label = "", .scenario = ""};
    LabQuery *row = lab_query(
        store, "SELECT red, blue, scenario, origin, definition FROM epoch_rows WHERE epoch = ?",
        LAB_VALUES(lab_int(seat->epoch.id)));
    if (lab_next(row)) {
        cJSON *origin = cJSON_Parse(lab_text_at(row, 3));
        const char *typed =
            cJSON_GetStringValue(cJSON_GetObjectItem(origin, sk_squad_name(seat->squad)));
        lineup = (StoredLineup){lab_keep_text_at(row, (int)seat->squad, arena),
                                typed ? sk_arena_text(arena, typed) : NULL,
                                lab_keep_text_at(row, 2, arena),
                                squad_changes_of(lab_text_at(row, 4), seat->squad, arena)};
        cJSON_Delete(origin);
    }
    lab_end(row);
    return lineup;
}

const char *label_with_source(const char *label, const char *typed, SkArena *arena) {
    return typed && strcmp(typed, label) != 0 ? sk_arena_format(arena, "%s (from %s)", label, typed)
                                              : label;
}
