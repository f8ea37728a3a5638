// Finds performance regressions between two stored runs of `bench`.
#include "analysis/bench/regressions.h"

#include "lab/store/sql.h"

#include <inttypes.h>
#include <string.h>

// Runs of one build differ by more than the repeats within a run, so each side's quartiles are
// widened to cover all runs that are like its own. Two runs of one build are taken alone.
static const char PAIRS[] =
    "WITH sides AS MATERIALIZED ("
    " SELECT own.run = ?2 AS later, suite, name, measure, is_rate, avg(median) AS median,"
    "  min(low) AS low, max(high) AS high, max(alike.run = own.run) AS named"
    " FROM bench_runs AS own JOIN bench_runs AS alike USING (build, processor, quick)"
    " JOIN timing_rows AS t ON t.run = alike.run"
    " WHERE own.run IN (?1, ?2) AND (alike.run = own.run"
    "  OR (SELECT count(DISTINCT build) FROM bench_runs WHERE run IN (?1, ?2)) = 2)"
    " GROUP BY own.run, suite, name, measure) "
    "SELECT name, measure, a.median, b.median,"
    " iif(is_rate, a.median / b.median, b.median / a.median) - 1 AS change,"
    " iif(is_rate, a.low / b.high, b.low / a.high) - 1 AS least_loss,"
    " iif(is_rate, b.low / a.high, a.low / b.high) - 1 AS least_gain "
    "FROM sides AS a JOIN sides AS b USING (suite, name, measure, is_rate) "
    "WHERE NOT a.later AND b.later AND b.named ORDER BY change DESC, name, measure";

bool check_comparable(LabStore *store, int64_t before, const LabBenchRun *after, SkError *error) {
    LabBenchRun facts;
    if (!lab_read_bench_run(store, before, &facts, error)) {
        return false;
    }
    if (strcmp(facts.processor, after->processor) != 0) {
        return sk_reject(error,
                         "--against: run %" PRId64 " was measured on %s, not on %s, so the times "
                         "can't be compared; measure both builds on one machine",
                         before, facts.processor, after->processor);
    }
    if (!lab_shares_suite(store, before, after)) {
        return sk_reject(error,
                         "--against: run %" PRId64 " has none of these suites; `skirmish list "
                         "benchmarks` shows what each run has",
                         before);
    }
    return facts.quick == after->quick ||
           sk_reject(error,
                     "--against: run %" PRId64
                     " was measured %s --quick; use that for both or neither",
                     before, facts.quick ? "with" : "without");
}

static void describe(Document *document, LabStore *store, const char *side, int64_t run) {
    LabBenchRun facts;
    if (lab_read_bench_run(store, run, &facts, &(SkError){0})) {
        document_say(document, "%s: run %" PRId64 ", of build %s, by %s with %s.", side, run,
                     facts.build, facts.compiler, facts.flags);
    }
}

bool add_comparison(Document *document, LabStore *store, BenchComparison comparison, int *slower,
                    SkError *error) {
    static const Column COLUMNS[] = {{.title = "timing"},
                                     {.title = "measure"},
                                     {"before", COLUMN_SIGNIFICANT, 3, false},
                                     {"after", COLUMN_SIGNIFICANT, 3, false},
                                     {"time (%)", COLUMN_SIGNED, 0, false},
                                     {.title = "verdict"}};
    document_text(document, PART_HEADING, "Comparison");
    describe(document, store, "Before", comparison.before);
    describe(document, store, "After", comparison.after);
    Table *table = NULL;
    int shared = 0, faster = 0;
    *slower = 0;
    LabQuery *row =
        lab_query(store, PAIRS, LAB_VALUES(lab_int(comparison.before), lab_int(comparison.after)));
    for (; lab_next(row); shared++) {
        const bool lost = lab_real_at(row, 5) > comparison.tolerance;
        if (lost || lab_real_at(row, 6) > comparison.tolerance) {
            table = table ? table
                          : document_table(document, "changes", "Timings that changed", COLUMNS,
                                           SK_COUNT(COLUMNS));
            table_text(table, "%s", lab_text_at(row, 0));
            table_text(table, "%s", lab_text_at(row, 1));
            table_number(table, lab_real_at(row, 2));
            table_number(table, lab_real_at(row, 3));
            table_number(table, 100 * lab_real_at(row, 4));
            table_text(table, "%s", lost ? "slower" : "faster");
            ++*(lost ? slower : &faster);
        }
    }
    lab_end(row);
    document_say(document,
                 "Of %d timings in both, %d are slower and %d faster, with their quartiles more "
                 "than %g%% apart.",
                 shared, *slower, faster, 100 * comparison.tolerance);
    return lab_check(store, error) &&
           (shared > 0 ||
            sk_reject(error,
                      "--against: runs %" PRId64 " and %" PRId64 " have no timing in common; "
                      "name two runs of the same suites",
                      comparison.before, comparison.after));
}
