// Plans a comparison's epochs, plays them, and applies its stopping rule (SPRT or precision).
#include "analysis/experiments/compare/compare.h"

#include "analysis/experiments/compare/display_names.h"
#include "analysis/stats/sprt.h"

#include <stdlib.h>

enum {
    FIRST_ROUND_PAIRS = 64,
    // The smallest sample at which intervals are known to hold.
    LEAST_PRECISE_PAIRS = 10
};

static bool has_single_candidate(const CompareDef *def) {
    return def->one_sided && def->lineup_count == 1;
}

// How many of the tournament's scenarios stand for one of the comparison's.
static size_t instances_per_scenario(const CompareDef *def) {
    return def->one_sided ? def->opponent_count : 1;
}

static bool add_epoch(Comparison *comparison, SkLoader *loader, size_t scenario, size_t seated,
                      size_t other, SkError *error) {
    const CompareDef *def = &comparison->def;
    const char *const *typed = comparison->entrants.typed;
    const bool as_red = def->side == SK_RED;
    const SkMatch *match =
        sk_match_load(loader, def->scenarios[scenario], typed[as_red ? seated : other],
                      typed[as_red ? other : seated], error);
    if (match) {
        const size_t epoch = comparison->epoch_count++;
        comparison->epochs[epoch] = def->pattern;
        comparison->epochs[epoch].seed += def->seed_per_scenario ? scenario : 0;
        comparison->epochs[epoch].match = match;
        comparison->epoch_entrants[epoch][0] = seated;
        comparison->epoch_entrants[epoch][1] = other;
    }
    return match != NULL;
}

// `instance` is one of the tournament's scenarios.
static bool plan_instance(Comparison *comparison, SkLoader *loader, size_t instance,
                          SkError *error) {
    const CompareDef *def = &comparison->def;
    Tournament *tournament = &comparison->tournament;
    const size_t first = comparison->epoch_count, scenario = instance / instances_per_scenario(def);
    const size_t opponent = def->lineup_count + instance % instances_per_scenario(def);
    for (size_t i = 0; def->one_sided && i < def->lineup_count; i++) {
        if (!add_epoch(comparison, loader, scenario, i, opponent, error)) {
            return false;
        }
    }
    const bool gauntlet = def->opponent_count > 0 && !def->one_sided;
    for (size_t a = 0; a < def->lineup_count; a++) {
        for (size_t b = gauntlet ? def->lineup_count : a + 1; b < tournament->lineup_count; b++) {
            size_t *seats = comparison->seat_epochs[tournament->matchup_count];
            seats[0] = def->one_sided ? first + a : comparison->epoch_count;
            seats[1] = has_single_candidate(def) ? first
                       : def->one_sided          ? first + b
                                                 : seats[0] + 1;
            tournament->matchups[tournament->matchup_count++] =
                (Matchup){instance, a, b, .swapped = !def->one_sided, .measured = def->measured};
            if (!def->one_sided && !(add_epoch(comparison, loader, scenario, a, b, error) &&
                                     add_epoch(comparison, loader, scenario, b, a, error))) {
                return false;
            }
        }
    }
    return true;
}

static void list_entrants(Comparison *comparison) {
    const CompareDef *def = &comparison->def;
    SkArena *arena = &comparison->tournament.arena;
    const size_t count = def->lineup_count + def->opponent_count;
    comparison->entrants =
        (Entrants){count, SK_NEW(arena, const char *, count), SK_NEW(arena, const char *, count),
                   SK_NEW(arena, const char *, count), SK_NEW(arena, SquadChanges, count)};
    for (size_t i = 0; i < count; i++) {
        comparison->entrants.typed[i] =
            i < def->lineup_count ? def->lineups[i] : def->opponents[i - def->lineup_count];
    }
}

// The first of the scenario's epochs that the entrant plays in, and its side there.
static Seat find_seat(const Comparison *comparison, size_t scenario, size_t entrant) {
    size_t epoch = scenario * comparison->epochs_per_scenario;
    while (comparison->epoch_entrants[epoch][0] != entrant &&
           comparison->epoch_entrants[epoch][1] != entrant) {
        epoch++;
    }
    const SkSquad side = comparison->def.side;
    return (Seat){comparison->epochs[epoch],
                  comparison->epoch_entrants[epoch][0] == entrant ? side : sk_rival(side)};
}

static void name_lineups(Comparison *comparison) {
    const CompareDef *def = &comparison->def;
    const Entrants *entrants = &comparison->entrants;
    Tournament *tournament = &comparison->tournament;
    for (size_t i = 0; i < entrants->count; i++) {
        const Seat seat = find_seat(comparison, 0, i);
        entrants->names[i] =
            sk_arena_text(&tournament->arena, seat.epoch.match->labels[seat.squad]);
    }
    disambiguate_names(entrants->names, entrants->typed, entrants->count);
    for (size_t i = 0; i < tournament->lineup_count; i++) {
        tournament->lineups[i] = entrants->names[i];
    }
    if (def->opponent_count > 1) {
        tournament->pool = entrants->names + def->lineup_count;
        tournament->pool_size = def->opponent_count;
    }
    if (def->one_sided) {
        tournament->opponent =
            def->opponent_count > 1 ? "the pool" : entrants->names[def->lineup_count];
        tournament->single_candidate = has_single_candidate(def);
    }
    if (tournament->single_candidate) {
        tournament->lineups[1] = tournament->opponent;
    }
}

// A lineup that is laid over a scenario's own has other changes in each scenario. The fixed
// opponents of several candidates are the same for them all, so they don't count.
static void find_squad_changes(Comparison *comparison) {
    const CompareDef *def = &comparison->def;
    const Entrants *entrants = &comparison->entrants;
    Tournament *tournament = &comparison->tournament;
    const size_t compared =
        def->one_sided && !has_single_candidate(def) ? def->lineup_count : entrants->count;
    for (size_t scenario = 0; !tournament->squad_changes_note && scenario < def->scenario_count;
         scenario++) {
        for (size_t i = 0; i < entrants->count; i++) {
            const Seat seat = find_seat(comparison, scenario, i);
            entrants->changes[i] =
                squad_changes_of(seat.epoch.match->outline, seat.squad, &tournament->arena);
        }
        tournament->squad_changes_note = squad_changes_sentence(entrants->names, entrants->changes,
                                                                compared, &tournament->arena);
    }
}

// A scenario is named by the database's label, unless another of the comparison has the same.
static void take_labels(Comparison *comparison) {
    const CompareDef *def = &comparison->def;
    Tournament *tournament = &comparison->tournament;
    for (size_t i = 0; i < comparison->entrants.count; i++) {
        const Seat seat = find_seat(comparison, 0, i);
        comparison->entrants.labels[i] = seat.epoch.labels[seat.squad];
    }
    const char **names = SK_NEW(&tournament->arena, const char *, def->scenario_count);
    for (size_t i = 0; i < def->scenario_count; i++) {
        names[i] = find_seat(comparison, i, 0).epoch.match->scenario_label;
    }
    disambiguate_names(names, def->scenarios, def->scenario_count);
    const size_t share = instances_per_scenario(def);
    for (size_t instance = 0; instance < tournament->scenario_count; instance++) {
        const size_t i = instance / share;
        const char *name = names[i] == def->scenarios[i]
                               ? sk_arena_text(&tournament->arena, names[i])
                               : find_seat(comparison, i, 0).epoch.scenario_label;
        tournament->scenarios[instance] =
            share == 1
                ? name
                : sk_arena_format(&tournament->arena, "%s against %s", name,
                                  comparison->entrants.names[def->lineup_count + instance % share]);
    }
}

static bool check_scenarios_differ(const Comparison *comparison, SkError *error) {
    const CompareDef *def = &comparison->def;
    for (size_t i = 0; i < def->scenario_count; i++) {
        const size_t stride = comparison->epochs_per_scenario;
        for (size_t j = 0; j < i; j++) {
            if (comparison->epochs[i * stride].match->scenario_hash ==
                comparison->epochs[j * stride].match->scenario_hash) {
                return sk_reject(error,
                                 "compare: \"%s\" and \"%s\" are the same scenario; name one",
                                 def->scenarios[j], def->scenarios[i]);
            }
        }
    }
    return true;
}

// A scenario that is named twice would weigh double, and its games would count as further evidence.
static bool check_opponents_differ(const Comparison *comparison, SkError *error) {
    const Entrants *entrants = &comparison->entrants;
    for (size_t i = comparison->def.lineup_count; i < entrants->count; i++) {
        const Seat one = find_seat(comparison, 0, i);
        for (size_t j = comparison->def.lineup_count; j < i; j++) {
            const Seat other = find_seat(comparison, 0, j);
            if (one.epoch.match->lineup_hashes[one.squad] ==
                other.epoch.match->lineup_hashes[other.squad]) {
                return sk_reject(error,
                                 "--against: \"%s\" and \"%s\" are the same lineup; keep one",
                                 entrants->typed[j], entrants->typed[i]);
            }
        }
    }
    return true;
}

bool compare_load(Comparison *comparison, const CompareDef *def, SkLoader *loader, SkError *error) {
    const size_t lineups =
        def->lineup_count + (def->one_sided ? has_single_candidate(def) : def->opponent_count);
    *comparison = (Comparison){.def = *def};
    if (lineups < 2 || lineups > MOST_LINEUPS) {
        return sk_reject(error, "compare takes 2 to %d lineups, not %zu; give --ai once for each",
                         MOST_LINEUPS, lineups);
    }
    if (def->sprt.used && def->opponent_count > 1 && !def->one_sided) {
        return sk_reject(error,
                         "--sprt decides between two lineups; keep one --against, or add --side");
    }
    if (def->sprt.used && lineups != 2) {
        return sk_reject(error, "--sprt decides between two lineups, not %zu; give --ai twice",
                         lineups);
    }
    if (!sk_loader_expand_suites(loader, &comparison->def.scenarios,
                                 &comparison->def.scenario_count, error)) {
        return false;
    }
    def = &comparison->def;
    Tournament *tournament = &comparison->tournament;
    SkArena *arena = &tournament->arena;
    const size_t instances = def->scenario_count * instances_per_scenario(def);
    const size_t most = instances * lineups * (lineups - 1) / 2;
    tournament->lineups = SK_NEW(arena, const char *, lineups);
    tournament->lineup_count = lineups;
    tournament->scenarios = SK_NEW(arena, const char *, instances);
    tournament->scenario_count = instances;
    tournament->matchups = SK_NEW(arena, Matchup, most);
    tournament->side = def->side;
    tournament->sprt = def->sprt;
    comparison->epochs = SK_NEW(arena, LabEpoch, 2 * most);
    comparison->seat_epochs = sk_arena_alloc(arena, most, sizeof *comparison->seat_epochs);
    comparison->epoch_entrants =
        sk_arena_alloc(arena, 2 * most, sizeof *comparison->epoch_entrants);
    list_entrants(comparison);
    for (size_t instance = 0; instance < instances; instance++) {
        if (!plan_instance(comparison, loader, instance, error)) {
            return false;
        }
        if (instance < instances_per_scenario(def)) {
            comparison->epochs_per_scenario = comparison->epoch_count;
        }
    }
    name_lineups(comparison);
    find_squad_changes(comparison);
    return check_scenarios_differ(comparison, error) && check_opponents_differ(comparison, error) &&
           sk_loader_check_used(loader, error);
}

// Appends to `matchup` the pairs with these game numbers of the matchup at `index`.
static bool read_matchup(const Comparison *comparison, size_t index, Matchup *matchup,
                         LabStore *store, int64_t first, int64_t last, SkError *error) {
    const CompareDef *def = &comparison->def;
    const size_t *epochs = comparison->seat_epochs[index];
    Seat seats[2] = {{comparison->epochs[epochs[0]], def->side},
                     {comparison->epochs[epochs[1]],
                      has_single_candidate(def) ? sk_rival(def->side) : def->side}};
    seats[0].epoch.games = seats[1].epoch.games = last;
    return matchup_read(matchup, store, seats,
                        def->seed_per_scenario ? (uint32_t)matchup->scenario : 0, first, error);
}

// Measures are summed as they are read, so those of dropped pairs can't be taken out.
static bool measure_again(Comparison *comparison, size_t index, LabStore *store, int64_t last,
                          SkError *error) {
    Matchup *matchup = &comparison->tournament.matchups[index];
    Matchup kept = {.swapped = matchup->swapped, .measured = true};
    const bool ok = read_matchup(comparison, index, &kept, store, 1, last, error);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const PairedMeasure outdated = matchup->measures[measure];
        matchup->measures[measure] = kept.measures[measure];
        kept.measures[measure] = outdated;
    }
    matchup_free(&kept);
    return ok;
}

// Checks the stopping rule after each game number, so that the stop depends on the games alone.
typedef struct {
    size_t pairs;
    Scores *scores; // for each matchup
    size_t *counts; // of each total of quarter points over the scenarios
} StoppingState;

static bool should_stop_after_next_pair(Comparison *comparison, StoppingState *stopping) {
    Tournament *tournament = &comparison->tournament;
    const size_t index = stopping->pairs++;
    size_t quarters = 0;
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const float score = pair_score(&tournament->matchups[m].pairs[index]);
        scores_add(&stopping->scores[m], (double)score);
        quarters += (size_t)(4 * score);
    }
    Sprt *sprt = &tournament->sprt;
    if (sprt->used) {
        stopping->counts[quarters]++;
        sprt->ratio = sprt_log_likelihood_ratio(stopping->counts, 4 * tournament->matchup_count + 1,
                                                sprt->elo0, sprt->elo1);
        if (fabs(sprt->ratio) >= SPRT_BOUND) {
            sprt->decision = sprt->ratio > 0 ? SPRT_UPPER : SPRT_LOWER;
        }
        return sprt->decision != SPRT_UNDECIDED;
    }
    comparison->precise = stopping->pairs >= LEAST_PRECISE_PAIRS;
    for (size_t m = 0; comparison->precise && m < tournament->matchup_count; m++) {
        comparison->precise =
            scores_estimate(&stopping->scores[m]).half_width <= comparison->def.precision;
    }
    return comparison->precise;
}

// If the stopping rule is met within the pairs read so far, drops the later ones.
static bool should_stop(Comparison *comparison, StoppingState *stopping) {
    Tournament *tournament = &comparison->tournament;
    while (stops_early(&comparison->def) && stopping->pairs < tournament->matchups[0].count) {
        if (should_stop_after_next_pair(comparison, stopping)) {
            for (size_t m = 0; m < tournament->matchup_count; m++) {
                tournament->matchups[m].count = stopping->pairs;
            }
            return true;
        }
    }
    return false;
}

// On one side, an epoch serves in several matchups, but counts once.
static void count_games(Comparison *comparison) {
    const Tournament *tournament = &comparison->tournament;
    bool *counted = sk_alloc(comparison->epoch_count, sizeof *counted);
    for (size_t seat = 0; seat < 2 * tournament->matchup_count; seat++) {
        const size_t epoch = comparison->seat_epochs[seat / 2][seat % 2];
        const Matchup *matchup = &tournament->matchups[seat / 2];
        for (size_t i = 0; !counted[epoch] && i < matchup->count; i++) {
            comparison->games++;
            comparison->timeouts += matchup->pairs[i].timed_out[seat % 2];
        }
        counted[epoch] = true;
    }
    free(counted);
}

bool compare_play(Comparison *comparison, LabStore *store, PlayEpochs *play, void *context,
                  SkError *error) {
    Tournament *tournament = &comparison->tournament;
    StoppingState stopping = {
        0, SK_NEW(&tournament->arena, Scores, tournament->matchup_count),
        SK_NEW(&tournament->arena, size_t, 4 * tournament->matchup_count + 1)};
    const int64_t cap = comparison->def.pattern.games;
    int64_t played = 0;
    do {
        const int64_t round = stops_early(&comparison->def) ? FIRST_ROUND_PAIRS + played / 4 : cap;
        const int64_t first = played + 1;
        played = played + round < cap ? played + round : cap;
        for (size_t i = 0; i < comparison->epoch_count; i++) {
            comparison->epochs[i].games = played;
        }
        bool ok = play(context, comparison->epochs, comparison->epoch_count, error);
        for (size_t m = 0; ok && m < tournament->matchup_count; m++) {
            ok = read_matchup(comparison, m, &tournament->matchups[m], store, first, played, error);
        }
        if (!ok) {
            return false;
        }
    } while (!should_stop(comparison, &stopping) && played < cap);
    const int64_t kept = (int64_t)stopping.pairs;
    const bool dropped = stops_early(&comparison->def) && kept < played;
    for (size_t m = 0; dropped && comparison->def.measured && m < tournament->matchup_count; m++) {
        if (!measure_again(comparison, m, store, kept, error)) {
            return false;
        }
    }
    take_labels(comparison);
    count_games(comparison);
    if (comparison->games > 0) {
        tournament_analyse(tournament);
    }
    return true;
}

void compare_free(Comparison *comparison) {
    for (size_t i = 0; i < comparison->epoch_count; i++) {
        sk_match_destroy((SkMatch *)comparison->epochs[i].match);
    }
    tournament_free(&comparison->tournament);
}
