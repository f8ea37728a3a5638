// The report's games to watch: a typical game and an upset of each scenario, with replay pages.
#include "analysis/report/sections.h"

#include <inttypes.h>
#include <stdlib.h>

// For all pages together, which keeps a report on a long sweep or on huge games quick and small.
enum {
    MOST_PAGES = 32,
    MOST_AGENT_TICKS = 300 * 1000
};

enum {
    NAME_COLUMNS = 5,
    SECONDS_COLUMN = NAME_COLUMNS,
    GAME_COLUMN,
    AGENT_TICKS_COLUMN,
    LOGGED_COLUMN
};

const char *attach_replay(const ReportSource *source, int64_t game) {
    SkError error = {0};
    char *page = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&page, &size));
    LabHistory history;
    const bool written = lab_history_open(&history, source->store, game, &error) &&
                         source->write_replay(out, &history, &error);
    lab_history_close(&history);
    fclose(out);
    const char *name = sk_arena_format(&source->document->arena, "game-%" PRId64 ".html", game);
    if (written) {
        document_attach(source->document, name, page);
    } else if (!lab_failed(source->store)) {
        sk_error_append(lab_failure(source->store), &error);
    }
    free(page);
    return name;
}

void add_games_to_watch(const ReportSource *source) {
    static const Column COLUMNS[] = {{.title = "scenario"}, {.title = "game"},
                                     {.title = "red"},      {.title = "blue"},
                                     {.title = "winner"},   {"length (s)", COLUMN_FIXED, 1, false},
                                     {.title = "to watch"}};
    Table *table =
        document_table(source->document, "notable", "Games to watch", COLUMNS, SK_COUNT(COLUMNS));
    table->note =
        "From each scenario's most lopsided matchup: the favourite's win of median length, "
        "and the other lineup's quickest win. A link plays the game from a page beside "
        "this one; a command needs --db if the database is not the default one.";
    int64_t pages = 0, agent_ticks = 0;
    for (LabQuery *row = source_query(source, "notable"); source_next(row);) {
        for (int column = 0; column < NAME_COLUMNS; column++) {
            table_text(table, "%s", lab_text_at(row, column));
        }
        table_number(table, source_number(row, SECONDS_COLUMN));
        const int64_t game = lab_int_at(row, GAME_COLUMN),
                      size = lab_int_at(row, AGENT_TICKS_COLUMN);
        table_text(table, "skirmish replay %" PRId64, game);
        if (lab_int_at(row, LOGGED_COLUMN) && pages < MOST_PAGES &&
            size <= MOST_AGENT_TICKS - agent_ticks) {
            table_link(table, attach_replay(source, game));
            pages++;
            agent_ticks += size;
        }
    }
    if ((size_t)pages < table->row_count) {
        document_say(source->document,
                     "%zu of these games have no page, as they were not logged or would make the "
                     "report too large. Their commands play them.",
                     table->row_count - (size_t)pages);
    }
}
