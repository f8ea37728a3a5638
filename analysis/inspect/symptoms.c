// Finds an example of a symptom in the log of actions.
#include "analysis/inspect/symptoms.h"

#include "game/loop/game.h"
#include "lab/store/sql.h"

const char *const SYMPTOM_VERBS[SYMPTOM_COUNT] = {"dithers", "is stuck"};

bool symptom_is_notable(Symptom symptom, double share) {
    return share >= (symptom == SYMPTOM_DITHERING ? 0.005 : 0.02);
}

// Reads few games, so that an epoch of millions takes no longer.
static const char WORST_AGENT[] =
    "SELECT game, agent, iif(?5, stuck_ticks, dither_ticks) AS amount FROM agents"
    " WHERE game IN (SELECT game FROM game_rows CROSS JOIN logs USING (game)"
    "  WHERE game_rows.epoch = ?1 AND number <= ?2 ORDER BY number LIMIT 100)"
    " AND (SELECT logged FROM epoch_totals WHERE epoch = ?1) > 0"
    " AND squad = ?3 AND type = ?4 AND amount > 0 ORDER BY amount DESC, game, agent LIMIT 1";

#define OWN_ACTIONS                                                                                \
    "WITH own AS (SELECT tick, action, stuck_ticks, lag(action) OVER (ORDER BY tick) AS before,"   \
    "  iif(node <> action, '\"' || node || '\" (' || action || ')', action) AS label"              \
    " FROM actions WHERE game = ?1 AND agent = ?2)"

// The longest series of quick changes: its first tick, and its two commonest nodes.
static const char DITHERING[] = OWN_ACTIONS
    ", changes AS (SELECT tick, label, coalesce(tick - lag(tick) OVER (ORDER BY tick) >= ?3, 1)"
    "  AS begins FROM own WHERE action <> before),"
    " numbered AS (SELECT *, sum(begins) OVER (ORDER BY tick) AS series FROM changes),"
    " longest AS (SELECT * FROM numbered WHERE series ="
    "  (SELECT series FROM numbered GROUP BY series ORDER BY count(*) DESC, series LIMIT 1))"
    " SELECT (SELECT min(tick) FROM longest), 'between ' || group_concat(label, ' and ') FROM"
    "  (SELECT label FROM longest GROUP BY label ORDER BY count(*) DESC, label LIMIT 2)";

static const char STUCK[] =
    OWN_ACTIONS " SELECT tick, 'in ' || label FROM own ORDER BY stuck_ticks DESC, tick LIMIT 1";

SymptomExample symptom_example(LabStore *store, Symptom symptom, int64_t epoch, int64_t games,
                               const char *squad, const char *type, SkArena *arena) {
    SymptomExample example = {0};
    LabQuery *row = lab_query(store, WORST_AGENT,
                              LAB_VALUES(lab_int(epoch), lab_int(games), lab_text(squad),
                                         lab_text(type), lab_int(symptom == SYMPTOM_STUCK)));
    const int64_t game = lab_next(row) ? lab_int_at(row, 0) : 0;
    example.agent = game ? lab_keep_text_at(row, 1, arena) : NULL;
    lab_end(row);
    if (!game) {
        return example;
    }
    row = symptom == SYMPTOM_STUCK
              ? lab_query(store, STUCK, LAB_VALUES(lab_int(game), lab_text(example.agent)))
              : lab_query(store, DITHERING,
                          LAB_VALUES(lab_int(game), lab_text(example.agent),
                                     lab_int(SK_DITHER_GAP_TICKS)));
    if (lab_next(row)) {
        example.game = game;
        example.tick = lab_int_at(row, 0);
        example.nodes = lab_keep_text_at(row, 1, arena);
    }
    lab_end(row);
    return example;
}
