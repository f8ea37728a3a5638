// Sums over the games of one epoch that a transaction adds, so that reports never scan rows.
#pragma once

#include "lab/store/record.h"
#include "lab/store/write/agent_sums.h"
#include "lab/store/write/batch_insert.h"

enum {
    LAB_TIMING_COLUMNS = SK_PHASE_COUNT + SK_SQUAD_COUNT
};

// Zeroed, it is for no epoch.
typedef struct {
    int64_t epoch, legend;
    int64_t games, logged, wins[SK_UNDECIDED], ticks, agent_ticks, timing[LAB_TIMING_COLUMNS];
    LabAgentSums *sums;
    int sum_count;

    // The rest is there only with a legend. A role is the agents of one type in one squad.
    struct LabRole *roles;
    int32_t *role_of; // for each agent
    int agent_count, role_count, action_count;
    int heat_shift, heat_width, heat_height;
    SkArena arena;
} LabTotals;

// `legend` is 0 for games without logs.
LabTotals lab_totals(LabStore *store, int64_t epoch, int64_t legend);
void lab_totals_add_game(LabTotals *totals, const LabRecord *record);
void lab_totals_add_actions(LabTotals *totals, const LabActionRow *rows, size_t count);
void lab_totals_add_heat_samples(LabTotals *totals, const LabHeatSample *marks, size_t count);
LabInserts lab_heat_inserts(void);
// Adds them to the stored totals, and zeroes `totals`. `heat` is from the function above.
void lab_totals_store(LabTotals *totals, LabStore *store, LabInserts *heat);

// In the order of the timing columns of `game_rows` and `epoch_totals`.
void lab_timing_columns(const SkTiming *timing, int64_t columns[LAB_TIMING_COLUMNS]);
