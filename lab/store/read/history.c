// Reads a logged game's roster, legend, actions and events.
#include "lab/store/read/history.h"

#include "lab/store/packed_rows.h"
#include "lab/store/read/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Codes run from 0 without gaps, so a name's place in the list is its code.
static LabNames read_names(LabHistory *history, const char *sql, const LabValue *values) {
    const char **items = NULL;
    size_t count = 0, capacity = 0;
    LabQuery *row = lab_query(history->store, sql, values);
    while (lab_next(row)) {
        items = sk_reserve(items, &capacity, count + 1, sizeof *items);
        items[count++] = lab_keep_text_at(row, 0, &history->arena);
    }
    lab_end(row);
    const LabNames names = {sk_arena_copy(&history->arena, items, count, sizeof *items),
                            (int64_t)count};
    free(items);
    return names;
}

static void read_legend(LabHistory *history, int64_t legend) {
    static const char NAMES[] =
        "SELECT name FROM names WHERE legend = ? AND kind = ? ORDER BY code";
    const LabValue id = lab_int(legend);
    history->actions = read_names(history, NAMES, LAB_VALUES(id, lab_text("action")));
    history->outcomes = read_names(history, NAMES, LAB_VALUES(id, lab_text("outcome")));
    history->events = read_names(history, NAMES, LAB_VALUES(id, lab_text("event")));
    history->brains = read_names(history, NAMES, LAB_VALUES(id, lab_text("brain")));
    history->props = read_names(history, NAMES, LAB_VALUES(id, lab_text("prop")));
    history->subjects = read_names(history, NAMES, LAB_VALUES(id, lab_text("subject")));
    const LabNames scenery =
        read_names(history, "SELECT scenery FROM legends WHERE legend = ?", LAB_VALUES(id));
    history->scenery = scenery.count ? scenery.items[0] : "";
    history->nodes = read_names(history, "SELECT name FROM nodes WHERE legend = ? ORDER BY code",
                                LAB_VALUES(id));
    history->node_brains = read_names(
        history, "SELECT brain FROM nodes WHERE legend = ? ORDER BY code", LAB_VALUES(id));
}

static void read_roster(LabHistory *history) {
    SkArena *arena = &history->arena;
    const LabValue *epoch = LAB_VALUES(lab_int(history->epoch));
    const int64_t count =
        lab_run(history->store, "SELECT count(*) FROM roster WHERE epoch = ?", epoch);
    history->members = SK_NEW(arena, LabAgentInfo, count);
    LabQuery *row = lab_query(
        history->store,
        "SELECT name, squad, type, max_health, radius FROM roster WHERE epoch = ? ORDER BY agent",
        epoch);
    while (history->member_count < count && lab_next(row)) {
        history->members[history->member_count++] =
            (LabAgentInfo){lab_keep_text_at(row, 0, arena), lab_keep_text_at(row, 1, arena),
                           lab_keep_text_at(row, 2, arena), (float)lab_real_at(row, 3),
                           (float)lab_real_at(row, 4)};
    }
    lab_end(row);
}

// Gives the legend, or 0 for a game without a log.
static int64_t read_game(LabHistory *history) {
    SkArena *arena = &history->arena;
    LabQuery *row = lab_query(history->store,
                              "SELECT g.epoch, number, scenario, red, blue, winner, reason, ticks,"
                              " first_action, last_action, first_event, last_event, legend,"
                              " red_score, blue_score "
                              "FROM games AS g JOIN logs USING (game) WHERE game = ?",
                              LAB_VALUES(lab_int(history->game)));
    int64_t legend = 0;
    if (lab_next(row)) {
        history->epoch = lab_int_at(row, 0);
        history->number = lab_int_at(row, 1);
        history->scenario = lab_keep_text_at(row, 2, arena);
        history->labels[SK_RED] = lab_keep_text_at(row, 3, arena);
        history->labels[SK_BLUE] = lab_keep_text_at(row, 4, arena);
        history->winner = lab_keep_text_at(row, 5, arena);
        history->reason = lab_keep_text_at(row, 6, arena);
        history->ticks = lab_field(lab_int_at(row, 7), 0, LAB_TICK_BITS);
        history->first_action = lab_int_at(row, 8);
        history->last_action = lab_int_at(row, 9);
        history->first_event = lab_int_at(row, 10);
        history->last_event = lab_int_at(row, 11);
        legend = lab_int_at(row, 12);
        history->scores[SK_RED] = lab_real_at(row, 13);
        history->scores[SK_BLUE] = lab_real_at(row, 14);
    }
    lab_end(row);
    return legend;
}

// NULL unless just one trigger fired in the last tick.
static const char *last_trigger(const LabHistory *history) {
    const char *name = NULL;
    bool several = false;
    LabQuery *rows = lab_events_from(history, history->ticks - 1);
    for (LabLogEntry event; lab_next_event(history, rows, &event);) {
        if (event.subject && strcmp(event.kind, "trigger") == 0) {
            several |= name && strcmp(name, event.subject) != 0;
            name = event.subject;
        }
    }
    lab_end(rows);
    return several ? NULL : name;
}

static const char *ending_text(LabHistory *history) {
    SkEnding ending = {.verdict.winner = SK_DRAW,
                       .scores = {history->scores[SK_RED], history->scores[SK_BLUE]}};
    for (SkSquad squad = 0; squad < SK_SQUAD_COUNT; squad++) {
        if (strcmp(history->winner, sk_squad_name(squad)) == 0) {
            ending.verdict.winner = (SkWinner)squad;
        }
    }
    if (strcmp(history->reason, "forfeit") == 0) {
        return sk_arena_format(&history->arena, "%s's outside program forfeited",
                               sk_loser_text(&ending));
    }
    const int reason =
        sk_find_row(history->reason, SK_REASON_NAMES, SK_REASON_COUNT, sizeof *SK_REASON_NAMES);
    if (reason < 0) {
        return history->reason;
    }
    ending.verdict.reason = (SkReason)reason;
    if (reason == SK_BY_TRIGGER && history->stored.only_triggers_win) {
        ending.trigger = last_trigger(history);
    }
    return sk_ending_text(&history->stored.terms, &ending, &history->arena);
}

bool lab_history_open(LabHistory *history, LabStore *store, int64_t game, SkError *error) {
    *history = (LabHistory){.store = store, .game = game};
    if (!lab_require_game(store, game, error)) {
        return false;
    }
    const int64_t legend = read_game(history);
    read_roster(history);
    read_legend(history, legend);
    if (legend) {
        history->stored = lab_terms_read(store, history->epoch, history->scenery, &history->arena);
        history->ending = ending_text(history);
    }
    return lab_check(store, error) &&
           (legend || sk_reject(error,
                                "%s: game %" PRId64 " has only its results stored; repeat the "
                                "command that played it with --log all to fill in the rest",
                                lab_path(store), game));
}

void lab_history_close(LabHistory *history) {
    lab_terms_free(&history->stored);
    sk_arena_free(&history->arena);
}

LabQuery *lab_events_from(const LabHistory *history, int32_t tick) {
    int64_t low = history->first_event, high = history->last_event;
    while (low > 0 && low <= high && high < INT64_MAX) {
        const int64_t middle = low + (high - low) / 2;
        const int64_t head = lab_run(history->store, "SELECT head FROM event_rows WHERE id = ?",
                                     LAB_VALUES(lab_int(middle)));
        if (lab_unpack_head(head).tick < tick) {
            low = middle + 1;
        } else {
            high = middle - 1;
        }
    }
    return lab_query(
        history->store,
        "SELECT head, amount, subject FROM event_rows WHERE id BETWEEN ? AND ? ORDER BY id",
        LAB_VALUES(lab_int(low), lab_int(history->last_event)));
}

LabQuery *lab_actions_during(const LabHistory *history, int32_t first_tick, int32_t last_tick) {
    return lab_query(history->store,
                     "SELECT head, span, deed FROM (SELECT *, head >> 7 & 0xfffff AS tick"
                     " FROM action_rows WHERE id BETWEEN ? AND ?) "
                     "WHERE tick + (span >> 38) > ? AND tick <= ? "
                     "ORDER BY tick, head >> 27 & 0x3ffff",
                     LAB_VALUES(lab_int(history->first_action), lab_int(history->last_action),
                                lab_int(first_tick), lab_int(last_tick)));
}

static const char *name_of(const LabNames *names, int64_t code) {
    return code >= 0 && code < names->count ? names->items[code] : "?";
}

static const LabAgentInfo *member_of(const LabHistory *history, int32_t agent) {
    return agent >= 0 && agent < history->member_count ? &history->members[agent] : NULL;
}

static LabLogEntry entry_of(const LabHistory *history, LabHead head, const char *kind) {
    return (LabLogEntry){.tick = head.tick,
                         .kind = kind,
                         .agent = member_of(history, head.agent),
                         .target = member_of(history, head.target),
                         .prop =
                             head.target < SK_FIRST_PROP_TARGET
                                 ? NULL
                                 : name_of(&history->props, head.target - SK_FIRST_PROP_TARGET)};
}

bool lab_next_event(const LabHistory *history, LabQuery *events, LabLogEntry *entry) {
    if (!lab_next(events)) {
        return false;
    }
    const LabHead head = lab_unpack_head(lab_int_at(events, 0));
    *entry = entry_of(history, head, name_of(&history->events, head.code));
    entry->amount = lab_real_at(events, 1);
    const int64_t subject = lab_int_at(events, 2);
    entry->subject = subject > 0 ? name_of(&history->subjects, subject - 1) : NULL;
    if (strcmp(entry->kind, "switch") == 0) {
        entry->brain = name_of(&history->brains, lab_int_at(events, 1));
    }
    return true;
}

bool lab_next_action(const LabHistory *history, LabQuery *actions, LabLogEntry *entry) {
    if (!lab_next(actions)) {
        return false;
    }
    const LabActionRow row = {lab_int_at(actions, 0), lab_int_at(actions, 1),
                              lab_int_at(actions, 2)};
    const LabHead head = lab_unpack_head(row.head);
    *entry = entry_of(history, head, name_of(&history->actions, lab_action_code(&row)));
    entry->ticks = lab_action_ticks(&row);
    entry->outcome = name_of(&history->outcomes, head.code);
    entry->brain = name_of(&history->node_brains, lab_action_node(&row));
    entry->node = name_of(&history->nodes, lab_action_node(&row));
    return true;
}
