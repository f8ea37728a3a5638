// Accumulates and stores an epoch's totals: wins, timings, action use and heat maps.
#include "lab/store/write/totals.h"

#include <string.h>

typedef struct {
    int64_t uses, ticks;
} ActionUse;

typedef struct {
    int64_t visits, deaths;
} HeatSquare;

typedef struct LabRole {
    const char *squad, *type;
    ActionUse *uses;  // for each action
    HeatSquare *heat; // shared with the squad's other roles, which are its neighbours
} Role;

static void read_sizes(LabTotals *totals, LabStore *store) {
    LabQuery *row = lab_query(
        store,
        "SELECT width, height, heat_cell,"
        " (SELECT count(*) FROM roster WHERE epoch = ?1),"
        " (SELECT count(*) FROM names WHERE legend = ?2 AND kind = 'action') "
        "FROM epoch_rows JOIN maps USING (map) WHERE epoch = ?1"
        " AND width BETWEEN 1 AND ?3 AND height BETWEEN 1 AND ?3"
        " AND heat_cell BETWEEN 1 AND ?3",
        LAB_VALUES(lab_int(totals->epoch), lab_int(totals->legend), lab_int(SK_MAX_GRID_SIDE)));
    if (lab_next(row)) {
        totals->heat_shift = __builtin_ctz((unsigned)lab_int_at(row, 2));
        totals->heat_width = (int)((lab_int_at(row, 0) - 1) >> totals->heat_shift) + 1;
        totals->heat_height = (int)((lab_int_at(row, 1) - 1) >> totals->heat_shift) + 1;
        totals->agent_count = (int)lab_int_at(row, 3);
        totals->action_count = (int)lab_int_at(row, 4);
    } else {
        lab_damaged(store, "epoch", totals->epoch);
    }
    lab_end(row);
}

static void read_roles(LabTotals *totals, LabStore *store) {
    SkArena *arena = &totals->arena;
    totals->role_of = SK_NEW(arena, int32_t, totals->agent_count);
    totals->roles = SK_NEW(arena, Role, totals->agent_count);
    LabQuery *member = lab_query(store,
                                 "SELECT agent, squad, type FROM roster WHERE epoch = ? "
                                 "AND agent >= 0 AND agent < ? ORDER BY squad, type",
                                 LAB_VALUES(lab_int(totals->epoch), lab_int(totals->agent_count)));
    for (Role last = {0}; lab_next(member);) {
        const bool new_squad = !last.squad || strcmp(last.squad, lab_text_at(member, 1)) != 0;
        if (new_squad) {
            last.squad = lab_keep_text_at(member, 1, arena);
            last.heat = SK_NEW(arena, HeatSquare, totals->heat_width * totals->heat_height);
        }
        if (new_squad || strcmp(last.type, lab_text_at(member, 2)) != 0) {
            last.type = lab_keep_text_at(member, 2, arena);
            last.uses = SK_NEW(arena, ActionUse, totals->action_count);
            totals->roles[totals->role_count++] = last;
        }
        totals->role_of[lab_int_at(member, 0)] = totals->role_count - 1;
    }
    lab_end(member);
    if (totals->role_count == 0) {
        totals->agent_count = 0;
    }
}

LabTotals lab_totals(LabStore *store, int64_t epoch, int64_t legend) {
    LabTotals totals = {.epoch = epoch, .legend = legend};
    if (legend) {
        read_sizes(&totals, store);
        read_roles(&totals, store);
    }
    return totals;
}

void lab_timing_columns(const SkTiming *timing, int64_t columns[LAB_TIMING_COLUMNS]) {
    for (int phase = 0; phase < SK_PHASE_COUNT; phase++) {
        columns[phase] = llrint(timing->nanoseconds[phase]);
    }
    memcpy(columns + SK_PHASE_COUNT, timing->agent_ticks, sizeof timing->agent_ticks);
}

void lab_totals_add_game(LabTotals *totals, const LabRecord *record) {
    if (!totals->sums) {
        totals->sum_count = record->agent_count;
        totals->sums = SK_NEW(&totals->arena, LabAgentSums, totals->sum_count);
    }
    if (record->agent_count == totals->sum_count) { // unless a merged file is damaged
        lab_add_agents(totals->sums, record->agents, totals->sum_count);
    }
    const SkGameResult *result = &record->result;
    totals->games++;
    totals->wins[result->winner]++;
    totals->ticks += result->ticks;
    totals->agent_ticks += result->agent_ticks;
    int64_t timing[LAB_TIMING_COLUMNS];
    lab_timing_columns(&result->timing, timing);
    for (int i = 0; i < LAB_TIMING_COLUMNS; i++) {
        totals->timing[i] += timing[i];
    }
}

// Merged rows come from a file, so their codes are checked.
void lab_totals_add_actions(LabTotals *totals, const LabActionRow *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const int32_t agent = lab_unpack_head(rows[i].head).agent;
        const int32_t action = lab_action_code(&rows[i]);
        if (agent >= 0 && agent < totals->agent_count && action < totals->action_count) {
            ActionUse *use = &totals->roles[totals->role_of[agent]].uses[action];
            use->uses++;
            use->ticks += lab_action_ticks(&rows[i]);
        }
    }
}

void lab_totals_add_heat_samples(LabTotals *totals, const LabHeatSample *marks, size_t count) {
    for (const LabHeatSample *mark = marks; mark < marks + count; mark++) {
        const int x = mark->x >> totals->heat_shift, y = mark->y >> totals->heat_shift;
        if ((int)mark->agent < totals->agent_count && x < totals->heat_width &&
            y < totals->heat_height) {
            HeatSquare *square =
                &totals->roles[totals->role_of[mark->agent]].heat[y * totals->heat_width + x];
            square->visits += !mark->died;
            square->deaths += mark->died;
        }
    }
}

static void store_uses(const LabTotals *totals, LabStore *store, const Role *role) {
    for (int action = 0; action < totals->action_count; action++) {
        const ActionUse *use = &role->uses[action];
        if (use->uses > 0) {
            lab_run(store,
                    "INSERT INTO action_totals SELECT ?, ?, ?, name, ?, ? FROM names "
                    "WHERE legend = ? AND kind = 'action' AND code = ? ON CONFLICT DO UPDATE "
                    "SET uses = uses + excluded.uses, ticks = ticks + excluded.ticks",
                    LAB_VALUES(lab_int(totals->epoch), lab_text(role->squad), lab_text(role->type),
                               lab_int(use->uses), lab_int(use->ticks), lab_int(totals->legend),
                               lab_int(action)));
        }
    }
}

LabInserts lab_heat_inserts(void) {
    return (LabInserts){.table = "heat",
                        .clause = "ON CONFLICT DO UPDATE SET visits = visits + excluded.visits,"
                                  " deaths = deaths + excluded.deaths",
                        .columns = 6};
}

static void store_heat(const LabTotals *totals, LabStore *store, const Role *role,
                       LabInserts *heat) {
    for (int i = 0; i < totals->heat_width * totals->heat_height; i++) {
        const HeatSquare *square = &role->heat[i];
        if (square->visits > 0 || square->deaths > 0) {
            LabValue *next = lab_inserts_add(heat, store);
            *next++ = lab_int(totals->epoch);
            *next++ = lab_text(role->squad);
            *next++ = lab_int(i / totals->heat_width << totals->heat_shift);
            *next++ = lab_int(i % totals->heat_width << totals->heat_shift);
            *next++ = lab_int(square->visits);
            *next = lab_int(square->deaths);
        }
    }
    lab_inserts_flush(heat, store);
}

void lab_totals_store(LabTotals *totals, LabStore *store, LabInserts *heat) {
    const int64_t *wins = totals->wins, *timing = totals->timing;
    lab_run(store,
            "UPDATE epoch_totals SET games = games + ?, logged = logged + ?,"
            " red_wins = red_wins + ?, blue_wins = blue_wins + ?, draws = draws + ?,"
            " ticks = ticks + ?, agent_ticks = agent_ticks + ?, perceive_ns = perceive_ns + ?,"
            " decide_red_ns = decide_red_ns + ?, decide_blue_ns = decide_blue_ns + ?,"
            " act_ns = act_ns + ?, resolve_ns = resolve_ns + ?, timed_red = timed_red + ?,"
            " timed_blue = timed_blue + ? WHERE epoch = ?",
            LAB_VALUES(lab_int(totals->games), lab_int(totals->logged), lab_int(wins[SK_RED_WINS]),
                       lab_int(wins[SK_BLUE_WINS]), lab_int(wins[SK_DRAW]), lab_int(totals->ticks),
                       lab_int(totals->agent_ticks), lab_int(timing[0]), lab_int(timing[1]),
                       lab_int(timing[2]), lab_int(timing[3]), lab_int(timing[4]),
                       lab_int(timing[5]), lab_int(timing[6]), lab_int(totals->epoch)));
    lab_store_agent_sums(store, totals->epoch, totals->sums, totals->sum_count);
    for (int i = 0; i < totals->role_count; i++) {
        const Role *role = &totals->roles[i];
        store_uses(totals, store, role);
        if (i == 0 || role->heat != role[-1].heat) {
            store_heat(totals, store, role, heat);
        }
    }
    sk_arena_free(&totals->arena);
    *totals = (LabTotals){0};
}
