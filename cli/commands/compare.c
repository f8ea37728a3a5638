// `skirmish compare`: plays lineups against each other, and says which is stronger.
#include "analysis/experiments/compare/opponent_pool.h"
#include "analysis/report/tournament_tables.h"
#include "analysis/stats/missing.h"
#include "cli/args/expect.h"
#include "cli/args/side.h"
#include "cli/command.h"
#include "cli/play.h"
#include "cli/print/compare_json.h"
#include "cli/print/document.h"
#include "cli/print/progress.h"
#include "cli/print/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_CAP = 100000,
    MOST_ELO = 2000
};

static const CliOption AI = {"ai", "LINEUP", "a lineup (bt, fsm, decision_tree and utility)", true};
static const CliOption AGAINST = {"against", "LINEUP",
                                  "each lineup plays only this one; several make a pool", true};
static const CliOption SIDE = {"side", "red|blue", "with --against: play only this side", false};
static const CliOption SPRT = {"sprt", "ELO0,ELO1",
                               "stop once sure which of these the first lineup leads by", false};
static const CliOption PRECISION = {
    "precision", "H", "stop once every interval is within ±H, such as 0.02 or 2%", false};
static const CliOption MEASURES = {"measures", NULL, "also test damage, survival and more", false};

static const char *const DEFAULT_LINEUPS[] = {"bt", "fsm", "decision_tree", "utility"};

static bool read_sprt(const char *text, Sprt *sprt, SkError *error) {
    char *comma = NULL, *end = NULL;
    sprt->used = true;
    sprt->elo0 = strtod(text, &comma);
    sprt->elo1 = *comma == ',' ? strtod(comma + 1, &end) : MISSING;
    return (end && comma > text && end > comma + 1 && !*end && -MOST_ELO <= sprt->elo0 &&
            sprt->elo0 < sprt->elo1 && sprt->elo1 <= MOST_ELO) ||
           sk_reject(error,
                     "--sprt: \"%s\" is not two Elo differences within ±%d, the lower first, such "
                     "as 0,20",
                     text, MOST_ELO);
}

static bool read_precision(const char *text, double *precision, SkError *error) {
    char *end = NULL;
    *precision = strtod(text, &end);
    const bool percent = strcmp(end, "%") == 0;
    *precision /= percent ? 100 : 1;
    return ((percent || !*end) && *precision > 0 && *precision < 0.5) ||
           sk_reject(error, "--precision: \"%s\" is not between 0 and 0.5, such as 0.02 or 2%%",
                     text);
}

static bool read_stopping(const CliArgs *args, CompareDef *def, SkError *error) {
    const char *sprt = cli_value(args, &SPRT, NULL), *precision = cli_value(args, &PRECISION, NULL);
    if (sprt && precision) {
        return sk_reject(error, "--sprt and --precision both say when to stop; keep one");
    }
    if ((sprt || precision) && cli_given(args, &CLI_SHARD)) {
        return sk_reject(error, "--%s needs every game to know when to stop; drop --shard",
                         sprt ? SPRT.name : PRECISION.name);
    }
    return (!sprt || read_sprt(sprt, &def->sprt, error)) &&
           (!precision || read_precision(precision, &def->precision, error));
}

static bool read_def(const CliArgs *args, CompareDef *def, SkError *error) {
    const CliList named = cli_values(args, &AI), opponents = cli_values(args, &AGAINST);
    *def =
        (CompareDef){.scenarios = args->operands.items,
                     .scenario_count = (size_t)args->operands.count,
                     .lineups = named.count ? named.items : DEFAULT_LINEUPS,
                     .lineup_count = named.count ? (size_t)named.count : SK_COUNT(DEFAULT_LINEUPS),
                     .opponents = opponents.items,
                     .opponent_count = (size_t)opponents.count,
                     .one_sided = cli_given(args, &SIDE),
                     .pattern = cli_epoch(args, NULL),
                     .measured = cli_given(args, &MEASURES)};
    if (!cli_side(args, &SIDE, &def->side, error) || !read_stopping(args, def, error)) {
        return false;
    }
    if (def->one_sided && def->opponent_count == 0) {
        return sk_reject(error, "--side needs --against LINEUP, to play the other side");
    }
    const int64_t games =
        stops_early(def) && !cli_given(args, &CLI_GAMES) ? DEFAULT_CAP : args->games;
    def->pattern.games = def->one_sided ? games : games / 2;
    return def->one_sided || games % 2 == 0 ||
           sk_reject(error, "--games: games come in pairs with the sides swapped; use %" PRId64,
                     games + 1);
}

typedef struct {
    const CliArgs *args;
    LabStore *store;
    bool in_rounds;
} PlayContext;

static bool play(void *context, LabEpoch *epochs, size_t count, SkError *error) {
    const PlayContext *play_context = context;
    // A note for each of many rounds would bury the result; a terminal still shows their progress.
    CliArgs args = *play_context->args;
    args.quiet |= play_context->in_rounds && !cli_progress(&args).wanted;
    return cli_play(&args, play_context->store, epochs, (int)count, error);
}

static const char *headline(const Comparison *comparison, SkArena *arena) {
    const Tournament *tournament = &comparison->tournament;
    const LabEpoch *pattern = &comparison->def.pattern;
    const char *where =
        comparison->def.scenario_count == 1
            ? comparison->epochs[0].scenario_label
            : sk_arena_format(arena, "%zu scenarios", comparison->def.scenario_count);
    const char *share = pattern->shard.count > 1
                            ? sk_arena_format(arena, ", only shard %d/%d", pattern->shard.index,
                                              pattern->shard.count)
                            : "";
    return sk_arena_format(
        arena, "%s: %s games %s, seed %" PRIu64 "%s; %.1f%% ended on the time limit", where,
        cli_count((int64_t)comparison->games).text,
        tournament->opponent ? "on fixed sides" : "in swapped pairs", pattern->seed, share,
        100 * (double)comparison->timeouts / (double)comparison->games);
}

static void print_comparison(const Comparison *comparison) {
    const Tournament *tournament = &comparison->tournament;
    if (comparison->games == 0) {
        puts("This shard holds none of the games.");
        return;
    }
    Document document = {0};
    document_text(&document, PART_HEADING, headline(comparison, &document.arena));
    add_standings(&document, tournament);
    add_matchups(&document, tournament);
    if (comparison->def.measured) {
        add_measures(&document, tournament);
    }
    add_verdict(&document, tournament);
    if (comparison->def.precision > 0 && !comparison->precise) {
        document_text(&document, PART_PARAGRAPH,
                      "The cap on games came before the precision. Raise --games to carry on.");
    }
    cli_print_document(&document, 0);
    document_free(&document);
}

static const char *const EXPECTED[] = {
    "score", "ci_low",      "ci_high",      "elo",    "p",          "p_holm",
    "pairs", "wins",        "draws",        "losses", "llr",        "passed",
    "lead",  "lead.ci_low", "lead.ci_high", "lead.p", "lead.p_holm"};
enum {
    FIRST_LEAD = 12 // in EXPECTED; the names before it are a matchup's
};

typedef struct {
    CliExpectations of_matchups, of_leads;
} Expectations;

static bool read_expectations(const CliArgs *args, Tournament *tournament, Expectations *out,
                              SkError *error) {
    SkArena *arena = &tournament->arena;
    return cli_expect_compile(args, EXPECTED, SK_COUNT(EXPECTED), arena, &out->of_matchups,
                              error) &&
           cli_expect_split(&out->of_matchups, FIRST_LEAD, arena, &out->of_leads, error) &&
           (out->of_leads.texts.count == 0 || pool_candidates(tournament) > 1 ||
            sk_reject(error, "--expect: a lead needs several --ai and several --against, without "
                             "--side; use score"));
}

static bool leads_hold(const CliExpectations *expectations, const Tournament *gauntlet) {
    if (expectations->texts.count == 0) {
        return true;
    }
    Tournament pool = pool_tournament(gauntlet);
    bool met = true;
    for (size_t i = 0; i < pool.head_to_head_count; i++) {
        const HeadToHead *head_to_head = &pool.head_to_heads[i];
        const ScoreEstimate *found = &head_to_head->finding.estimate;
        const double values[SK_COUNT(EXPECTED)] = {[FIRST_LEAD] = lead_of(found->score),
                                                   lead_of(found->interval.low),
                                                   lead_of(found->interval.high),
                                                   found->p,
                                                   head_to_head->finding.p_holm};
        met &= cli_expect_holds(expectations, values,
                                sk_arena_format(&pool.arena, "%s and %s against the pool",
                                                pool.lineups[head_to_head->a],
                                                pool.lineups[head_to_head->b]));
    }
    tournament_free(&pool);
    return met;
}

static bool meets_expectations(const Expectations *expectations, Tournament *tournament) {
    const Sprt *sprt = &tournament->sprt;
    bool met = true;
    for (size_t m = 0; m < tournament->matchup_count; m++) {
        const Matchup *matchup = &tournament->matchups[m];
        const Finding *found = &matchup->finding;
        const double values[SK_COUNT(EXPECTED)] = {found->estimate.score,
                                                   found->estimate.interval.low,
                                                   found->estimate.interval.high,
                                                   found->elo,
                                                   found->estimate.p,
                                                   found->p_holm,
                                                   (double)found->scores.count,
                                                   (double)found->wins,
                                                   (double)found->draws,
                                                   (double)found->losses,
                                                   sprt->used ? sprt->ratio : MISSING,
                                                   sprt->decision == SPRT_UPPER};
        met &= cli_expect_holds(&expectations->of_matchups, values,
                                sk_arena_format(&tournament->arena, "%s against %s in %s",
                                                tournament->lineups[matchup->a],
                                                tournament->lineups[matchup->b],
                                                tournament->scenarios[matchup->scenario]));
    }
    return leads_hold(&expectations->of_leads, tournament) && met;
}

static CliStatus play_and_show(const CliArgs *args, Comparison *comparison, SkError *error) {
    Expectations expectations;
    PlayContext play_context = {args, NULL, stops_early(&comparison->def)};
    if (!read_expectations(args, &comparison->tournament, &expectations, error) ||
        !(play_context.store = lab_open(args->db, LAB_WRITE, error))) {
        return CLI_ERROR;
    }
    cli_note(args, "The comparison takes up to %s games%s.",
             cli_count((int64_t)comparison->epoch_count * comparison->def.pattern.games).text,
             args->shard.count > 1 ? " over all shards" : "");
    CliStatus status =
        cli_status(compare_play(comparison, play_context.store, play, &play_context, error));
    if (status == CLI_DONE) {
        if (args->json) {
            cli_print_json(comparison_json(comparison));
        } else {
            print_comparison(comparison);
        }
        for (size_t i = 0; i < comparison->entrants.count; i++) {
            cli_note_label(args, comparison->entrants.names[i], comparison->entrants.labels[i]);
        }
        if (comparison->games > 0 && !meets_expectations(&expectations, &comparison->tournament)) {
            status = CLI_UNEXPECTED;
        }
    }
    lab_close(play_context.store);
    return status;
}

static CliStatus compare(const CliArgs *args, SkError *error) {
    CompareDef def;
    SkLoader *loader = read_def(args, &def, error) ? cli_loader(args, error) : NULL;
    if (!loader) {
        return CLI_ERROR;
    }
    Comparison comparison;
    const CliStatus status = compare_load(&comparison, &def, loader, error)
                                 ? play_and_show(args, &comparison, error)
                                 : CLI_ERROR;
    compare_free(&comparison);
    sk_loader_destroy(loader);
    return status;
}

const CliCommand CLI_COMPARE_COMMAND = {
    .name = "compare",
    .operands = "SCENARIO...",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "play lineups against each other, and say which is stronger and how surely",
    .details =
        "--games counts both sides, for each matchup and scenario; with --side, each lineup's\n"
        "games. With --sprt or --precision it is the cap (100000).\n"
        "--expect must hold of every matchup, from the side of the lineup named first. It can\n"
        "use score, ci_low, ci_high, elo, p, p_holm, pairs, wins, draws and losses; and with\n"
        "--sprt, llr and passed. Against a pool, lead, lead.ci_low, lead.ci_high, lead.p and\n"
        "lead.p_holm test every two of --ai.\n"
        "docs/reference/statistics.md explains the figures.",
    .options =
        (const CliOption *const[]){&AI, &AGAINST, &SIDE, &SPRT, &PRECISION, &MEASURES, &CLI_EXPECT,
                                   &CLI_FILE, CLI_PLAY_OPTIONS, &CLI_SHARD, NULL},
    .run = compare,
};
