// Chooses the engine name under which games are stored, by replaying a sample of stored games.
#include "lab/store/engines.h"

#include "lab/runner/spot_check.h"
#include "lab/store/definitions.h"
#include "sim/base/build_info.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_FORMAT_WITH_CHECKS = 3,
    GAMES_FOR_EACH_FURTHER_CHECK = 8
};

// `alike` has the epochs that this connection has checked or played.
static const char TEMPORARY_TABLES[] =
    "CREATE TEMP TABLE IF NOT EXISTS alike (epoch INTEGER PRIMARY KEY);"
    "CREATE TEMP TABLE IF NOT EXISTS asked"
    " (place INTEGER PRIMARY KEY, scenario_hash TEXT, red_hash TEXT, blue_hash TEXT, seed INTEGER, "
    "plugins INTEGER);"
    "DELETE FROM asked";
static const char ADD_ALIKE[] = "INSERT OR IGNORE INTO alike VALUES (?)";

// For each epoch asked for, itself, or else the latest of its matchup, which a report would pool
// with it. With plug-ins, also the latest in which either of its lineups played. Each row has an
// epoch, its seed, the place of one that was asked for, and whether that has the same match.
static const char EPOCHS_TO_CHECK[] =
    "WITH stored AS MATERIALIZED (SELECT epoch, seed, scenario_hash, red_hash, blue_hash"
    "  FROM epoch_rows JOIN epoch_totals USING (epoch)"
    "  WHERE engine = ? AND repeatable AND (games > 0 OR first_hash IS NOT NULL)),"
    " lineups AS (SELECT place, red_hash AS hash FROM asked WHERE plugins"
    "  UNION ALL SELECT place, blue_hash FROM asked WHERE plugins),"
    " latest AS (SELECT hash, max(epoch) AS epoch FROM (SELECT red_hash AS hash, epoch FROM stored"
    "  UNION ALL SELECT blue_hash, epoch FROM stored) GROUP BY hash),"
    " related AS (SELECT place, 1 AS same_match,"
    "   coalesce(max(iif(stored.seed = asked.seed, epoch, NULL)), max(epoch)) AS epoch"
    "  FROM asked JOIN stored USING (scenario_hash, red_hash, blue_hash) GROUP BY place"
    "  UNION ALL SELECT place, 0, epoch FROM lineups JOIN latest USING (hash)) "
    "SELECT epoch, seed, place, max(same_match) FROM related JOIN epoch_rows USING (epoch) "
    "WHERE epoch NOT IN alike GROUP BY epoch";

typedef struct {
    int64_t epoch;
    SkMatch *restored; // NULL when the match is one that was asked for
    uint64_t hashes[LAB_MOST_SPOT_GAMES];
} StoredGames;

typedef struct {
    LabSpotCheck *checks;
    StoredGames *stored; // one for each check
    size_t count, check_capacity, stored_capacity;
} Sample;

static void list_asked(LabStore *store, const LabEpoch *epochs, int epoch_count) {
    for (int i = 0; i < epoch_count; i++) {
        const SkMatch *match = epochs[i].match;
        const LabHex scenario = lab_hex(match->scenario_hash);
        const LabHex red = lab_hex(match->lineup_hashes[SK_RED]);
        const LabHex blue = lab_hex(match->lineup_hashes[SK_BLUE]);
        lab_run(store, "INSERT INTO asked VALUES (?, ?, ?, ?, ?, ?)",
                LAB_VALUES(lab_int(i), lab_text(scenario.text), lab_text(red.text),
                           lab_text(blue.text), lab_int((int64_t)epochs[i].seed),
                           lab_int(match->plugins != 0)));
    }
}

// NULL if it uses no plug-in, or one that isn't loaded.
static SkMatch *restore_with_plugins(LabStore *store, int64_t epoch,
                                     const SkExtensions *extensions) {
    LabQuery *row = lab_query(store, "SELECT definition FROM epoch_rows WHERE epoch = ?",
                              LAB_VALUES(lab_int(epoch)));
    SkMatch *match = lab_next(row)
                         ? lab_restore_match(store, extensions, lab_text_at(row, 0), &(SkError){0})
                         : NULL;
    lab_end(row);
    if (match && !match->plugins) {
        sk_match_destroy(match);
        return NULL;
    }
    return match;
}

// The first game. Plug-ins get a few more, as what lies behind them often shows in only some games.
static void pick_games(LabStore *store, LabSpotCheck *check, StoredGames *stored) {
    const int64_t further = check->match->plugins ? LAB_MOST_SPOT_GAMES - 1 : 0;
    LabQuery *row = lab_query(
        store,
        "SELECT 1, first_hash FROM epoch_totals WHERE epoch = ?1 AND first_hash IS NOT NULL "
        "UNION ALL SELECT number, hash FROM game_rows WHERE epoch = ?1 ORDER BY 1 "
        "LIMIT 1 + (SELECT min(?2, games / ?3) FROM epoch_totals WHERE epoch = ?1)",
        LAB_VALUES(lab_int(stored->epoch), lab_int(further),
                   lab_int(GAMES_FOR_EACH_FURTHER_CHECK)));
    while (check->count < LAB_MOST_SPOT_GAMES && lab_next(row)) {
        check->numbers[check->count] = lab_int_at(row, 0);
        stored->hashes[check->count++] = (uint64_t)lab_int_at(row, 1);
    }
    lab_end(row);
}

static Sample take_sample(LabStore *store, const LabEpoch *epochs, const char *engine) {
    Sample sample = {0};
    LabQuery *row = lab_query(store, EPOCHS_TO_CHECK, LAB_VALUES(lab_text(engine)));
    while (lab_next(row)) {
        StoredGames stored = {.epoch = lab_int_at(row, 0)};
        LabSpotCheck check = {epochs[lab_int_at(row, 2)].match,
                              .seed = (uint64_t)lab_int_at(row, 1)};
        if (!lab_int_at(row, 3)) {
            check.match = stored.restored =
                restore_with_plugins(store, stored.epoch, check.match->extensions);
        }
        if (check.match) {
            pick_games(store, &check, &stored);
        }
        sample.checks =
            sk_reserve(sample.checks, &sample.check_capacity, sample.count + 1, sizeof check);
        sample.stored =
            sk_reserve(sample.stored, &sample.stored_capacity, sample.count + 1, sizeof stored);
        sample.checks[sample.count] = check;
        sample.stored[sample.count++] = stored;
    }
    lab_end(row);
    return sample;
}

// Sets `stale` to an epoch of that engine whose games now differ, or to 0.
static bool check_engine(LabStore *store, const LabEpoch *epochs, int jobs, const char *engine,
                         int64_t *stale, SkError *error) {
    const Sample sample = take_sample(store, epochs, engine);
    const bool played = lab_spot_check(sample.checks, sample.count, jobs, error);
    *stale = 0;
    for (size_t i = 0; i < sample.count; i++) {
        const StoredGames *stored = &sample.stored[i];
        if (memcmp(stored->hashes, sample.checks[i].hashes, sizeof stored->hashes) != 0) {
            *stale = *stale ? *stale : stored->epoch;
        } else {
            lab_run(store, ADD_ALIKE, LAB_VALUES(lab_int(stored->epoch)));
        }
        sk_match_destroy(stored->restored);
    }
    free(sample.checks);
    free(sample.stored);
    return played;
}

// One of the engines with this program's fingerprint, the latest first. NULL past the last.
static const char *stored_engine(LabStore *store, int place) {
    LabQuery *row = lab_query(store,
                              "SELECT engine FROM epoch_rows JOIN epoch_totals USING (epoch) "
                              "WHERE engine GLOB ? || '*' GROUP BY engine "
                              "ORDER BY max(last_played) DESC, max(epoch) DESC LIMIT 1 OFFSET ?",
                              LAB_VALUES(lab_text(sk_engine_fingerprint()), lab_int(place)));
    const char *name = lab_next(row) ? lab_keep_text_at(row, 0, lab_arena(store)) : NULL;
    lab_end(row);
    return name;
}

static const char *unused_name(LabStore *store) {
    const char *name = sk_engine_fingerprint();
    for (int n = 2;
         lab_run(store, "SELECT 1 FROM epoch_rows WHERE engine = ?", LAB_VALUES(lab_text(name)));
         n++) {
        name = sk_arena_format(lab_arena(store), "%s#%d", sk_engine_fingerprint(), n);
    }
    return name;
}

bool lab_choose_engine(LabStore *store, const LabEpoch *epochs, int epoch_count, int jobs,
                       LabEngine *engine, SkError *error) {
    *engine = (LabEngine){0};
    lab_script(store, TEMPORARY_TABLES);
    list_asked(store, epochs, epoch_count);
    for (int place = 0; (engine->name = stored_engine(store, place)); place++) {
        int64_t stale = 0;
        if (!check_engine(store, epochs, jobs, engine->name, &stale, error)) {
            return false;
        }
        if (!stale) {
            return lab_check(store, error);
        }
        engine->stale_epoch = place == 0 ? stale : engine->stale_epoch;
    }
    // Runs that begin side by side in a new file must take the same name, whichever is quicker.
    engine->name = engine->stale_epoch ? unused_name(store) : sk_engine_fingerprint();
    return lab_check(store, error);
}

bool lab_is_own_engine(const char *name) {
    return strncmp(name, sk_engine_fingerprint(), strlen(sk_engine_fingerprint())) == 0;
}

static bool has_checks(LabStore *store) {
    return lab_format(store) >= FIRST_FORMAT_WITH_CHECKS;
}

const char *lab_last_engine(LabStore *store) {
    LabQuery *row = lab_query(
        store,
        has_checks(store)
            ? "SELECT engine FROM epoch_rows JOIN epoch_totals USING (epoch) WHERE games > 0 "
              "ORDER BY last_played DESC, epoch DESC LIMIT 1"
            : "SELECT engine FROM epoch_rows JOIN game_rows USING (epoch) ORDER BY game DESC LIMIT "
              "1",
        NULL);
    const char *name = lab_next(row) ? lab_keep_text_at(row, 0, lab_arena(store)) : "";
    lab_end(row);
    return name;
}

uint64_t *lab_play_first_games(const LabEpoch *epochs, int epoch_count, int jobs, SkError *error) {
    const size_t count = (size_t)epoch_count;
    LabSpotCheck *checks = sk_alloc(count, sizeof *checks);
    for (size_t i = 0; i < count; i++) {
        const bool needed = !lab_shard_holds(epochs[i].shard, 1) && !epochs[i].match->has_programs;
        checks[i] = (LabSpotCheck){epochs[i].match, epochs[i].seed, needed, .numbers = {1}};
    }
    uint64_t *hashes =
        lab_spot_check(checks, count, jobs, error) ? sk_alloc(count, sizeof *hashes) : NULL;
    for (size_t i = 0; hashes && i < count; i++) {
        hashes[i] = checks[i].hashes[0];
    }
    free(checks);
    return hashes;
}

uint64_t lab_first_hash(LabStore *store, int64_t epoch) {
    const LabValue *key = LAB_VALUES(lab_int(epoch));
    const int64_t stored = lab_run(store,
                                   "SELECT hash FROM game_rows JOIN epoch_rows USING (epoch) "
                                   "WHERE epoch = ? AND number = 1 AND repeatable",
                                   key);
    return (
        uint64_t)(stored || !has_checks(store)
                      ? stored
                      : lab_run(store, "SELECT first_hash FROM epoch_totals WHERE epoch = ?", key));
}

bool lab_keep_first_hash(LabStore *store, int64_t epoch, uint64_t hash) {
    const uint64_t known = hash ? lab_first_hash(store, epoch) : 0;
    if (hash && !known) {
        lab_run(store, "UPDATE epoch_totals SET first_hash = ? WHERE epoch = ?",
                LAB_VALUES(lab_int((int64_t)hash), lab_int(epoch)));
    }
    return !known || known == hash;
}

static const char RAISE_LAST_PLAYED[] =
    "UPDATE epoch_totals SET last_played = ?1 WHERE epoch = ?2 AND last_played < ?1";

void lab_mark_played(LabStore *store, const LabEpoch *epochs, int epoch_count, const char *engine) {
    const int64_t turn = lab_run(
        store,
        "SELECT max(last_played + (engine <> ?)) FROM epoch_rows JOIN epoch_totals USING (epoch)",
        LAB_VALUES(lab_text(engine)));
    for (int i = 0; i < epoch_count; i++) {
        lab_run(store, RAISE_LAST_PLAYED, LAB_VALUES(lab_int(turn), lab_int(epochs[i].id)));
        lab_run(store, ADD_ALIKE, LAB_VALUES(lab_int(epochs[i].id)));
    }
}

void lab_copy_last_played(LabStore *to, int64_t copy, LabStore *from, int64_t epoch) {
    if (has_checks(from)) {
        lab_copy(to, RAISE_LAST_PLAYED,
                 lab_query(from, "SELECT last_played, ? FROM epoch_totals WHERE epoch = ?",
                           LAB_VALUES(lab_int(copy), lab_int(epoch))));
    }
}
