// Sums agents' results in fixed point, and stores and reads those sums.
#include "lab/store/write/agent_sums.h"

#include "lab/store/read/results.h"
#include "lab/store/sql.h"

static double to_fixed_point(float amount) {
    return rint((double)amount * LAB_FIXED_POINT_SCALE);
}

void lab_add_agents(LabAgentSums *sums, const SkAgentResult *agents, int count) {
    for (int i = 0; i < count; i++) {
        sums[i].games++;
        sums[i].survived += agents[i].survived;
        sums[i].dealt += to_fixed_point(agents[i].damage_dealt);
        sums[i].taken += to_fixed_point(agents[i].damage_taken);
        sums[i].healed += to_fixed_point(agents[i].healing_given);
        sums[i].shots += agents[i].shots;
        sums[i].hits += agents[i].hits;
        sums[i].ticks += agents[i].ticks;
        sums[i].stuck_ticks += agents[i].stuck_ticks;
        sums[i].dither_ticks += agents[i].dither_ticks;
    }
}

void lab_store_agent_sums(LabStore *store, int64_t epoch, const LabAgentSums *sums, int count) {
    for (int agent = 0; agent < count; agent++) {
        const LabAgentSums *sum = &sums[agent];
        lab_run(store,
                "INSERT INTO agent_totals "
                "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) "
                "ON CONFLICT DO UPDATE SET games = games + ?3, survived = survived + ?4,"
                " dealt = dealt + ?5, taken = taken + ?6, healed = healed + ?7, shots = shots + ?8,"
                " hits = hits + ?9, ticks = ticks + ?10, stuck_ticks = stuck_ticks + ?11,"
                " dither_ticks = dither_ticks + ?12",
                LAB_VALUES(lab_int(epoch), lab_int(agent), lab_real(sum->games),
                           lab_real(sum->survived), lab_real(sum->dealt), lab_real(sum->taken),
                           lab_real(sum->healed), lab_real(sum->shots), lab_real(sum->hits),
                           lab_real(sum->ticks), lab_real(sum->stuck_ticks),
                           lab_real(sum->dither_ticks)));
    }
}

static bool read_totals(LabStore *store, const LabEpoch *epoch, LabAgentSums *sums, int count) {
    const LabShard shard = epoch->shard.count ? epoch->shard : (LabShard){1, 1};
    LabQuery *row =
        lab_query(store,
                  "SELECT games, survived, dealt, taken, healed, shots, hits, ticks, stuck_ticks,"
                  " dither_ticks FROM agent_totals WHERE epoch = ?1"
                  " AND games = (SELECT games FROM epoch_totals WHERE epoch = ?1)"
                  " AND games = (SELECT count(*) FROM game_rows"
                  "  WHERE epoch = ?1 AND number <= ?2 AND (number - 1) % ?3 = ?4) ORDER BY agent",
                  LAB_VALUES(lab_int(epoch->id), lab_int(epoch->games), lab_int(shard.count),
                             lab_int(shard.index - 1)));
    int found = 0;
    while (found < count && lab_next(row)) {
        sums[found++] = (LabAgentSums){
            lab_real_at(row, 0), lab_real_at(row, 1), lab_real_at(row, 2), lab_real_at(row, 3),
            lab_real_at(row, 4), lab_real_at(row, 5), lab_real_at(row, 6), lab_real_at(row, 7),
            lab_real_at(row, 8), lab_real_at(row, 9)};
    }
    lab_end(row);
    return found > 0;
}

bool lab_sum_agents(LabStore *store, const LabEpoch *epoch, LabAgentSums *sums, int count,
                    SkError *error) {
    if (read_totals(store, epoch, sums, count)) {
        return lab_check(store, error);
    }
    LabResults *results = lab_results_open(store, epoch, 1, LAB_WITH_AGENTS);
    for (const LabResult *game; (game = lab_results_next(results));) {
        lab_add_agents(sums, game->agents, game->agent_count < count ? game->agent_count : count);
    }
    return lab_results_close(results, error);
}
