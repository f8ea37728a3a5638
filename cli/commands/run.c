// `skirmish run`: plays games of one matchup, and prints their summary.
#include "analysis/document/name_list.h"
#include "analysis/experiments/compare/display_names.h"
#include "analysis/inspect/symptoms.h"
#include "analysis/stats/score.h"
#include "cli/args/expect.h"
#include "cli/command.h"
#include "cli/play.h"
#include "cli/print/compare_json.h"
#include "cli/print/table.h"
#include "cli/print/text.h"
#include "lab/store/read/results.h"
#include "lab/store/sql.h"
#include "lab/store/write/agent_sums.h"
#include "sim/base/build_info.h"
#include "sim/base/math/ticks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The numbers that --json prints and --expect can use.
enum {
    FIGURE_GAMES,
    FIGURE_RED_WINS, // and the next two: by SkWinner
    FIGURE_BLUE_WINS,
    FIGURE_DRAWS,
    FIGURE_SCORE,
    FIGURE_CI_LOW,
    FIGURE_CI_HIGH,
    FIGURE_P,
    FIGURE_ELO,
    FIGURE_TIME_LIMITS,
    FIGURE_RED_FORFEITS, // and the next: by SkSquad
    FIGURE_BLUE_FORFEITS,
    FIGURE_MEAN_SECONDS,
    FIGURE_AGENT_TICKS,
    FIGURE_SHOTS,
    FIGURE_RED_POINTS, // and the next: by SkSquad
    FIGURE_BLUE_POINTS,
    FIGURE_COUNT
};

static const char *const FIGURE_NAMES[FIGURE_COUNT] = {
    "games",        "red_wins",    "blue_wins", "draws",       "score",        "ci_low",
    "ci_high",      "p",           "elo",       "time_limits", "red_forfeits", "blue_forfeits",
    "mean_seconds", "agent_ticks", "shots",     "red_points",  "blue_points"};

static const double UNKNOWN = (double)NAN;

// The same for each type in each squad, as in red.soldier.deals: the means of one agent in one
// game.
enum {
    ROLE_COUNT,
    ROLE_SURVIVES,
    ROLE_DEALS,
    ROLE_TAKES,
    ROLE_HEALS,
    ROLE_HITS,
    ROLE_STUCK,
    ROLE_DITHERS,
    ROLE_FIGURES
};

static const char *const ROLE_FIGURE_NAMES[ROLE_FIGURES] = {
    "count", "survives", "deals", "takes", "heals", "hits", "stuck", "dithers"};

// Sums over the agents of one type in one squad.
typedef struct {
    SkSquad squad;
    const char *type;
    int count;
    double survived, dealt, taken, healed, shots, hits, ticks, stuck_ticks, dither_ticks;
} Role;

// The type that shows a symptom most, if any does to a notable degree.
typedef struct {
    const Role *role;
    double share;
    SymptomExample example;
} WorstRole;

typedef struct {
    double figures[FIGURE_COUNT];
    WorstRole worst[SK_SQUAD_COUNT][SYMPTOM_COUNT];
    int64_t first_game;
    bool varied; // whether any two games differ
    Role *roles;
    int role_count, *role_of;
    const char *scenario; // as typed, if another of its suite has the same label; else NULL
    const char *typed[SK_SQUAD_COUNT], *names[SK_SQUAD_COUNT];
    SquadChanges changes[SK_SQUAD_COUNT];
    const char *squad_changes_note;
} Summary;

static void describe_lineups(const SkMatch *match, SkArena *arena, Summary *summary) {
    for (SkSquad side = SK_RED; side <= SK_BLUE; side++) {
        summary->names[side] = match->labels[side];
        summary->changes[side] = squad_changes_of(match->outline, side, arena);
    }
    disambiguate_names(summary->names, summary->typed, SK_SQUAD_COUNT);
    const bool opposed = match->scenario.squads[SK_BLUE].count > 0;
    summary->squad_changes_note = squad_changes_sentence(summary->names, summary->changes,
                                                         opposed ? SK_SQUAD_COUNT : 1, arena);
}

static const char *scenario_name(const LabEpoch *epoch, const Summary *summary) {
    return summary->scenario ? summary->scenario : epoch->scenario_label;
}

// NaN where there is nothing to divide by, as for the hits of a type that never shot.
static void find_role_figures(const Summary *summary, const Role *role,
                              double figures[ROLE_FIGURES]) {
    const double lives = role->count * summary->figures[FIGURE_GAMES];
    figures[ROLE_COUNT] = role->count;
    figures[ROLE_SURVIVES] = role->survived / lives;
    figures[ROLE_DEALS] = role->dealt / lives;
    figures[ROLE_TAKES] = role->taken / lives;
    figures[ROLE_HEALS] = role->healed / lives;
    figures[ROLE_HITS] = role->hits / role->shots;
    figures[ROLE_STUCK] = role->stuck_ticks / role->ticks;
    figures[ROLE_DITHERS] = role->dither_ticks / role->ticks;
}

static void find_roles(const SkScenario *scenario, SkArena *arena, Summary *summary) {
    summary->roles = SK_NEW(arena, Role, scenario->agent_count);
    summary->role_of = SK_NEW(arena, int, scenario->agent_count);
    for (int i = 0; i < scenario->agent_count; i++) {
        const SkAgentDef *agent = &scenario->agents[i];
        Role *role = summary->roles, *end = role + summary->role_count;
        while (role < end &&
               (role->squad != agent->squad || strcmp(role->type, agent->type) != 0)) {
            role++;
        }
        summary->role_count += role == end;
        *role = (Role){.squad = agent->squad, .type = agent->type, .count = role->count + 1};
        summary->role_of[i] = (int)(role - summary->roles);
    }
}

static bool sum_roles(LabStore *store, const LabEpoch *epoch, Summary *summary, SkError *error) {
    const int count = epoch->match->scenario.agent_count;
    LabAgentSums *sums = sk_alloc((size_t)count, sizeof *sums);
    const bool ok = lab_sum_agents(store, epoch, sums, count, error);
    for (int i = 0; i < count; i++) {
        Role *role = &summary->roles[summary->role_of[i]];
        role->survived += sums[i].survived;
        role->dealt += sums[i].dealt / LAB_FIXED_POINT_SCALE;
        role->taken += sums[i].taken / LAB_FIXED_POINT_SCALE;
        role->healed += sums[i].healed / LAB_FIXED_POINT_SCALE;
        role->shots += sums[i].shots;
        role->hits += sums[i].hits;
        role->ticks += sums[i].ticks;
        role->stuck_ticks += sums[i].stuck_ticks;
        role->dither_ticks += sums[i].dither_ticks;
        summary->figures[FIGURE_SHOTS] += sums[i].shots;
    }
    free(sums);
    return ok;
}

// Identical games are not independent samples, so they get no interval.
static void estimate(Summary *summary, const Scores *scores) {
    double *figures = summary->figures;
    const ScoreEstimate none = {.interval = {UNKNOWN, UNKNOWN}, .p = UNKNOWN};
    const ScoreEstimate estimate = summary->varied ? scores_estimate(scores) : none;
    figures[FIGURE_GAMES] = (double)scores->count;
    figures[FIGURE_SCORE] = scores->sum / figures[FIGURE_GAMES];
    figures[FIGURE_CI_LOW] = estimate.interval.low;
    figures[FIGURE_CI_HIGH] = estimate.interval.high;
    figures[FIGURE_P] = estimate.p;
    figures[FIGURE_ELO] =
        scores->count ? elo_of_score(figures[FIGURE_SCORE], scores->count) : UNKNOWN;
    figures[FIGURE_MEAN_SECONDS] /= figures[FIGURE_GAMES] * SK_TICKS_PER_SECOND;
}

static bool summarise(LabStore *store, const LabEpoch *epoch, Summary *summary, SkError *error) {
    static const double RED_SCORES[] = {[SK_RED_WINS] = 1, [SK_BLUE_WINS] = 0, [SK_DRAW] = 0.5};
    double *figures = summary->figures;
    Scores scores = {0};
    uint64_t last_hash = 0;
    LabResults *results = lab_results_open(store, epoch, 1, LAB_WITHOUT_AGENTS);
    for (const LabResult *game; (game = lab_results_next(results));) {
        const SkGameResult *result = &game->result;
        summary->first_game = scores.count ? summary->first_game : game->game;
        summary->varied |= scores.count && result->hash != last_hash;
        last_hash = result->hash;
        scores_add(&scores, RED_SCORES[result->winner]);
        figures[FIGURE_RED_WINS + result->winner]++;
        figures[FIGURE_TIME_LIMITS] += strcmp(result->reason, "time_limit") == 0;
        figures[FIGURE_RED_FORFEITS] += sk_forfeited(result, SK_RED);
        figures[FIGURE_BLUE_FORFEITS] += sk_forfeited(result, SK_BLUE);
        figures[FIGURE_MEAN_SECONDS] += result->ticks;
        figures[FIGURE_RED_POINTS] += (double)result->scores[SK_RED];
        figures[FIGURE_BLUE_POINTS] += (double)result->scores[SK_BLUE];
        figures[FIGURE_AGENT_TICKS] += (double)result->agent_ticks;
    }
    estimate(summary, &scores);
    figures[FIGURE_RED_POINTS] /= figures[FIGURE_GAMES];
    figures[FIGURE_BLUE_POINTS] /= figures[FIGURE_GAMES];
    return lab_results_close(results, error) && sum_roles(store, epoch, summary, error);
}

static bool find_symptoms(LabStore *store, const LabEpoch *epoch, Summary *summary, SkArena *arena,
                          SkError *error) {
    static const int FIGURES[] = {[SYMPTOM_DITHERING] = ROLE_DITHERS, [SYMPTOM_STUCK] = ROLE_STUCK};
    for (const Role *role = summary->roles; role < summary->roles + summary->role_count; role++) {
        double figures[ROLE_FIGURES];
        find_role_figures(summary, role, figures);
        for (Symptom symptom = 0; role->squad <= SK_BLUE && symptom < SYMPTOM_COUNT; symptom++) {
            WorstRole *worst = &summary->worst[role->squad][symptom];
            const double share = figures[FIGURES[symptom]];
            if (symptom_is_notable(symptom, share) && share > worst->share) {
                *worst =
                    (WorstRole){role, share,
                                symptom_example(store, symptom, epoch->id, epoch->games,
                                                sk_squad_name(role->squad), role->type, arena)};
            }
        }
    }
    return lab_check(store, error);
}

static void add_roles_json(cJSON *squads, const Summary *summary) {
    cJSON *types = NULL;
    for (const Role *role = summary->roles; role < summary->roles + summary->role_count; role++) {
        if (!types || role->squad != role[-1].squad) {
            types = cJSON_AddObjectToObject(squads, sk_squad_name(role->squad));
        }
        double figures[ROLE_FIGURES];
        find_role_figures(summary, role, figures);
        cJSON *object = cJSON_AddObjectToObject(types, role->type);
        for (int i = 0; i < ROLE_FIGURES; i++) {
            cJSON_AddNumberToObject(object, ROLE_FIGURE_NAMES[i], figures[i]);
        }
    }
}

static cJSON *as_json(const LabEpoch *epoch, const Summary *summary) {
    cJSON *out = cJSON_CreateObject();
    char *seed = sk_format("%" PRIu64, epoch->seed);
    cJSON_AddNumberToObject(out, "epoch", (double)epoch->id);
    cli_json_text(out, "scenario", scenario_name(epoch, summary));
    cli_json_text(out, "red", summary->names[SK_RED]);
    cli_json_text(out, "blue", summary->names[SK_BLUE]);
    cli_json_text(out, "seed", seed);
    cli_json_text(out, "engine", sk_engine_fingerprint());
    for (int i = 0; i < FIGURE_COUNT; i++) {
        cJSON_AddNumberToObject(out, FIGURE_NAMES[i], summary->figures[i]);
    }
    cJSON_AddNumberToObject(out, "first_game",
                            summary->first_game ? (double)summary->first_game : UNKNOWN);
    cJSON *lineups = cJSON_AddArrayToObject(out, "lineups");
    for (SkSquad side = SK_RED; side <= SK_BLUE; side++) {
        cli_json_text(json_append_lineup(lineups, summary->names[side], summary->typed[side],
                                         summary->changes[side]),
                      "label", epoch->labels[side]);
    }
    add_roles_json(cJSON_AddObjectToObject(out, "types"), summary);
    free(seed);
    return out;
}

static void print_outcomes(const LabEpoch *epoch, const Summary *summary) {
    const double *figures = summary->figures, games = figures[FIGURE_GAMES];
    SkArena arena = {0};
    Table *table = table_from_titles(&arena, "winner|lineup|>games|>share");
    for (int winner = SK_RED_WINS; winner <= SK_DRAW; winner++) {
        table_string(table, cli_winner_name((SkWinner)winner));
        table_string(table, winner == SK_DRAW ? "" : summary->names[winner]);
        table_string(table, cli_count((int64_t)figures[FIGURE_RED_WINS + winner]).text);
        table_text(table, "%.1f%%", 100 * figures[FIGURE_RED_WINS + winner] / games);
    }
    cli_print_table(table, 0);
    sk_arena_free(&arena);
    printf("\nRed scores %.3f", figures[FIGURE_SCORE]);
    if (summary->varied) {
        printf(" (95%% interval %.3f to %.3f).\n", figures[FIGURE_CI_LOW], figures[FIGURE_CI_HIGH]);
    } else {
        puts(games > 1 ? "; chance played no part, as every game was the same." : ".");
    }
    if (summary->squad_changes_note) {
        cli_print("%s\n", summary->squad_changes_note);
    }
    for (SkSquad squad = SK_RED; squad <= SK_BLUE; squad++) {
        const int64_t forfeits = (int64_t)figures[FIGURE_RED_FORFEITS + squad];
        if (forfeits > 0) {
            cli_print("%s (%s) forfeited %s game%s, which the score counts as lost.\n",
                      summary->names[squad], sk_squad_name(squad), cli_count(forfeits).text,
                      cli_plural(forfeits));
        }
    }
    if (epoch->match->scenario.rules.used) {
        printf("In a game, red makes %.1f points and blue %.1f.\n", figures[FIGURE_RED_POINTS],
               figures[FIGURE_BLUE_POINTS]);
    }
    printf("A game lasts %.1f s and has %.0f shots; %.1f%% end on the time limit.\n\n",
           figures[FIGURE_MEAN_SECONDS], figures[FIGURE_SHOTS] / games,
           100 * figures[FIGURE_TIME_LIMITS] / games);
}

static void print_roles(const Summary *summary) {
    SkArena arena = {0};
    Table *table =
        table_from_titles(&arena, "per agent|>count|>survives|>deals|>takes|>heals|>hits|>stuck");
    for (const Role *role = summary->roles; role < summary->roles + summary->role_count; role++) {
        double figures[ROLE_FIGURES];
        find_role_figures(summary, role, figures);
        table_text(table, "%s.%s", sk_squad_name(role->squad), role->type);
        table_string(table, cli_count(role->count).text);
        table_text(table, "%.0f%%", 100 * figures[ROLE_SURVIVES]);
        table_text(table, "%.1f", figures[ROLE_DEALS]);
        table_text(table, "%.1f", figures[ROLE_TAKES]);
        table_text(table, "%.1f", figures[ROLE_HEALS]);
        table_text(table, role->shots > 0 ? "%.0f%%" : "-", 100 * figures[ROLE_HITS]);
        table_text(table, role->ticks > 0 ? "%.1f%%" : "-", 100 * figures[ROLE_STUCK]);
    }
    cli_print_table(table, 0);
    sk_arena_free(&arena);
}

static void note_symptom(const CliArgs *args, Symptom symptom, const WorstRole *worst) {
    const SymptomExample *example = &worst->example;
    cli_note(args, "\n%s.%s %s for %.1f%% of its time%s%s.", sk_squad_name(worst->role->squad),
             worst->role->type, SYMPTOM_VERBS[symptom], 100 * worst->share,
             example->game ? ", as " : "; --log all shows where",
             example->game ? example->nodes : "");
    if (example->game) {
        cli_note(args, "Watch %s in game %" PRId64 ", from tick %" PRId64 ".", example->agent,
                 example->game, example->tick);
    }
}

static void print_text(const CliArgs *args, const LabEpoch *epoch, const Summary *summary) {
    const int64_t games = (int64_t)summary->figures[FIGURE_GAMES];
    cli_print("%s, seed %" PRIu64 ": %s game%s of epoch %" PRId64, scenario_name(epoch, summary),
              epoch->seed, cli_count(games).text, cli_plural(games), epoch->id);
    printf(epoch->shard.count > 1 ? ", shard %d/%d\n" : "\n", epoch->shard.index,
           epoch->shard.count);
    if (games == 0) {
        return;
    }
    putchar('\n');
    print_outcomes(epoch, summary);
    print_roles(summary);
    for (SkSquad side = SK_RED; side <= SK_BLUE; side++) {
        cli_note_label(args, summary->names[side], epoch->labels[side]);
        for (Symptom symptom = 0; symptom < SYMPTOM_COUNT; symptom++) {
            if (summary->worst[side][symptom].role) {
                note_symptom(args, symptom, &summary->worst[side][symptom]);
            }
        }
    }
    if (args->detail == LAB_LOG_ALL) {
        const bool named = cli_given(args, &CLI_DB);
        cli_note(args, "\nWatch the first game: skirmish replay %" PRId64 "%s%s",
                 summary->first_game, named ? " --db " : "", named ? args->db : "");
    }
}

// One epoch for a scenario, and one for each scenario of a suite.
typedef struct {
    LabEpoch *epochs;
    Summary *summaries;
    int count;
    bool is_suite;
    SkArena arena;
} Runs;

static bool load(const CliArgs *args, SkLoader *loader, Runs *runs, SkError *error) {
    const char *const *scenarios = args->operands.items;
    size_t count = 1;
    if (!sk_loader_expand_suites(loader, &scenarios, &count, error)) {
        return false;
    }
    runs->is_suite = scenarios[0] != args->operands.items[0];
    runs->epochs = SK_NEW(&runs->arena, LabEpoch, count);
    runs->summaries = SK_NEW(&runs->arena, Summary, count);
    const char **names = SK_NEW(&runs->arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        Summary *summary = &runs->summaries[i];
        summary->typed[SK_RED] = cli_value(args, &CLI_RED, NULL);
        summary->typed[SK_BLUE] = cli_value(args, &CLI_BLUE, NULL);
        const SkMatch *match = sk_match_load(loader, scenarios[i], summary->typed[SK_RED],
                                             summary->typed[SK_BLUE], error);
        if (!match) {
            return false;
        }
        find_roles(&match->scenario, &runs->arena, summary);
        describe_lineups(match, &runs->arena, summary);
        names[i] = match->scenario_label;
        runs->epochs[runs->count++] = cli_epoch(args, match);
    }
    disambiguate_names(names, scenarios, count);
    for (size_t i = 0; i < count; i++) {
        runs->summaries[i].scenario = names[i] == scenarios[i] ? names[i] : NULL;
    }
    return sk_loader_check_used(loader, error);
}

static void print_runs(const CliArgs *args, const Runs *runs) {
    if (!args->json) {
        for (int i = 0; i < runs->count; i++) {
            fputs(i ? "\n" : "", stdout);
            print_text(args, &runs->epochs[i], &runs->summaries[i]);
        }
    } else if (runs->is_suite) {
        cJSON *out = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(out, "runs");
        for (int i = 0; i < runs->count; i++) {
            cJSON_AddItemToArray(list, as_json(&runs->epochs[i], &runs->summaries[i]));
        }
        cli_print_json(out);
    } else {
        cli_print_json(as_json(runs->epochs, runs->summaries));
    }
}

static const char *role_figure_name(const Role *role, int figure, SkArena *arena) {
    return sk_arena_format(arena, "%s.%s.%s", sk_squad_name(role->squad), role->type,
                           ROLE_FIGURE_NAMES[figure]);
}

// FIGURE_NAMES, then those of every role in any of the scenarios.
static NameList expected_names(Runs *runs) {
    NameList names = {0};
    for (int i = 0; i < FIGURE_COUNT; i++) {
        name_list_add(&names, &runs->arena, FIGURE_NAMES[i]);
    }
    for (const Summary *summary = runs->summaries; summary < runs->summaries + runs->count;
         summary++) {
        for (int i = 0; i < summary->role_count * ROLE_FIGURES; i++) {
            name_list_add(&names, &runs->arena,
                          role_figure_name(&summary->roles[i / ROLE_FIGURES], i % ROLE_FIGURES,
                                           &runs->arena));
        }
    }
    return names;
}

static const double *expected_values(const NameList *names, const Summary *summary,
                                     SkArena *arena) {
    double *values = SK_NEW(arena, double, names->count);
    for (size_t i = 0; i < names->count; i++) {
        values[i] = i < FIGURE_COUNT ? summary->figures[i] : UNKNOWN;
    }
    for (const Role *role = summary->roles; role < summary->roles + summary->role_count; role++) {
        double figures[ROLE_FIGURES];
        find_role_figures(summary, role, figures);
        for (int i = 0; i < ROLE_FIGURES; i++) {
            values[name_list_find(names, role_figure_name(role, i, arena))] = figures[i];
        }
    }
    return values;
}

static CliStatus play(const CliArgs *args, Runs *runs, SkError *error) {
    CliExpectations expectations;
    const NameList names = expected_names(runs);
    if (!cli_expect_compile(args, names.names, names.count, &runs->arena, &expectations, error)) {
        return CLI_ERROR;
    }
    LabStore *store = lab_open(args->db, LAB_WRITE, error);
    bool ok = store && cli_play(args, store, runs->epochs, runs->count, error), holds = true;
    for (int i = 0; ok && i < runs->count; i++) {
        ok = summarise(store, &runs->epochs[i], &runs->summaries[i], error) &&
             find_symptoms(store, &runs->epochs[i], &runs->summaries[i], &runs->arena, error);
    }
    if (ok) {
        print_runs(args, runs);
    }
    for (int i = 0; ok && i < runs->count; i++) {
        holds &= cli_expect_holds(&expectations,
                                  expected_values(&names, &runs->summaries[i], &runs->arena),
                                  scenario_name(&runs->epochs[i], &runs->summaries[i]));
    }
    lab_close(store);
    return !ok ? CLI_ERROR : holds ? CLI_DONE : CLI_UNEXPECTED;
}

static CliStatus run(const CliArgs *args, SkError *error) {
    SkLoader *loader = cli_loader(args, error);
    Runs runs = {0};
    const CliStatus status =
        loader && load(args, loader, &runs, error) ? play(args, &runs, error) : CLI_ERROR;
    for (int i = 0; i < runs.count; i++) {
        sk_match_destroy((SkMatch *)runs.epochs[i].match);
    }
    sk_arena_free(&runs.arena);
    sk_loader_destroy(loader);
    return status;
}

const CliCommand CLI_RUN_COMMAND = {
    .name = "run",
    .operands = "SCENARIO",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "play one epoch, and print its summary",
    .details =
        "For a suite, such as standard, it plays one epoch of each scenario.\n"
        "Only the games that the database lacks are played. A lineup is a brain (bt), a list\n"
        "(bt,healer=utility), a brain with parameters ('bt(flee_below=0.4)'), or a file.\n"
        "--expect can use: games, red_wins, blue_wins, draws, score (red's), ci_low, ci_high,\n"
        "p, elo, time_limits, red_forfeits, blue_forfeits, mean_seconds, agent_ticks, shots,\n"
        "red_points, blue_points; and SQUAD.TYPE.FIGURE, as in red.tank.deals, with count,\n"
        "survives, deals, takes, heals, hits, stuck or dithers.",
    .options = (const CliOption *const[]){&CLI_RED, &CLI_BLUE, CLI_PLAY_OPTIONS, &CLI_SHARD,
                                          &CLI_EXPECT, NULL},
    .run = run,
};
