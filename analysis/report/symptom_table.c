// The report's table of agents that dither or are stuck.
#include "analysis/inspect/symptoms.h"
#include "analysis/report/sections.h"

#include <inttypes.h>

enum {
    MOST_ROWS = 20
};

enum {
    NAME_COLUMNS = 3,
    TYPE_COLUMN = 2,
    SYMPTOM_COLUMN,
    SHARE_COLUMN,
    EPOCH_COLUMN,
    SQUAD_COLUMN
};

static void add_row(const ReportSource *source, Table *table, const LabQuery *row) {
    const Symptom symptom = (Symptom)lab_int_at(row, SYMPTOM_COLUMN);
    for (int column = 0; column < NAME_COLUMNS; column++) {
        table_string(table, lab_keep_text_at(row, column, &source->document->arena));
    }
    const SymptomExample example = symptom_example(
        source->store, symptom, lab_int_at(row, EPOCH_COLUMN), INT64_MAX,
        lab_text_at(row, SQUAD_COLUMN), lab_text_at(row, TYPE_COLUMN), &source->document->arena);
    table_string(table, SYMPTOM_VERBS[symptom]);
    table_number(table, source_number(row, SHARE_COLUMN));
    table_string(table, example.game ? example.nodes : "");
    if (example.game) {
        table_text(table, "%s in game %" PRId64 ", from tick %" PRId64, example.agent, example.game,
                   example.tick);
    } else {
        table_string(table, "needs --log all");
    }
}

void add_symptoms(const ReportSource *source) {
    static const Column COLUMNS[] = {{.title = "scenario"},
                                     {.title = "lineup"},
                                     {.title = "role"},
                                     {.title = "symptom"},
                                     {"share of time", COLUMN_PERCENT, 1, false},
                                     {.title = "nodes"},
                                     {.title = "to watch"}};
    if (lab_format(source->store) == 2) {
        return; // it records neither dithering nor where an agent was stuck
    }
    Table *table = NULL;
    int count = 0;
    for (LabQuery *row = source_query(source, "symptoms"); source_next(row);) {
        if (!symptom_is_notable((Symptom)lab_int_at(row, SYMPTOM_COLUMN),
                                source_number(row, SHARE_COLUMN)) ||
            ++count > MOST_ROWS) {
            continue;
        }
        if (!table) {
            table = document_table(source->document, "symptoms", "Agents that dither or are stuck",
                                   COLUMNS, SK_COUNT(COLUMNS));
            table->note = "To dither is to change action ten times running without keeping one for "
                          "0.8 s. To be stuck is to try to move and get nowhere.";
        }
        add_row(source, table, row);
    }
    if (count > MOST_ROWS) {
        document_say(source->document, "These are the worst %d of %d.", MOST_ROWS, count);
    }
}
