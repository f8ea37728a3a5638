// `skirmish rate`: places a lineup on the ladder.
#include "analysis/experiments/ladder/rate.h"
#include "cli/args/expect.h"
#include "cli/args/extensions.h"
#include "cli/command.h"
#include "cli/play.h"
#include "cli/print/compare_json.h"
#include "cli/print/document.h"
#include "cli/print/text.h"
#include "cli/session.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    DEFAULT_GAMES = 600
};

static const char *const DEFAULT_SCENARIOS[] = {"standard"};
static const char *const EXPECTED[] = {"elo", "ci_low", "ci_high", "level"};

static const char *level_name(const LadderRating *rating, size_t level) {
    return rating->ladder.levels[level].name;
}

// NULL below the ladder.
static const char *level_reached(const LadderRating *rating) {
    return rating->levels_reached ? level_name(rating, rating->levels_reached - 1) : NULL;
}

static void add_score_cells(Table *table, const ScoreEstimate *estimate) {
    table_number(table, estimate->score);
    table_interval(table, estimate->interval.low, estimate->interval.high);
}

static void add_levels(Document *document, const LadderRating *rating) {
    static const Column COLUMNS[] = {{.title = "level"},
                                     {"Elo", COLUMN_FIXED, 0, false},
                                     {"games", COLUMN_FIXED, 0, false},
                                     {"score", COLUMN_PERCENT, 1, false},
                                     {"95% interval", COLUMN_PERCENT, 1, true}};
    Table *table =
        document_table(document, "levels", "Against each level", COLUMNS, SK_COUNT(COLUMNS));
    for (size_t level = rating->ladder.count; level-- > 0;) {
        const Anchor *anchor = &rating->anchors[level];
        if (anchor->count > 0) {
            table_string(table, level_name(rating, level));
            table_number(table, anchor->elo);
            table_number(table, (double)rating->comparisons[level].games);
            add_score_cells(table, &anchor->estimate);
        }
    }
}

static void add_scenarios(Document *document, const LadderRating *rating) {
    static const Column COLUMNS[] = {{.title = "scenario"},
                                     {"score", COLUMN_PERCENT, 1, false},
                                     {"95% interval", COLUMN_PERCENT, 1, true}};
    const bool two = rating->last_near != rating->first_near;
    const char *title = sk_arena_format(&document->arena, "By scenario, against %s%s%s",
                                        level_name(rating, rating->first_near), two ? " and " : "",
                                        two ? level_name(rating, rating->last_near) : "");
    Table *table = document_table(document, "scenarios", title, COLUMNS, SK_COUNT(COLUMNS));
    for (size_t i = 0; i < rating->def.scenario_count; i++) {
        table_string(table, rating->scenario_names[i]);
        add_score_cells(table, &rating->scenario_scores[i]);
    }
}

static const char *interval_text(Interval interval, SkArena *arena) {
    if (isinf(interval.low)) {
        return isinf(interval.high) ? "open at both ends"
                                    : sk_arena_format(arena, "%.0f or lower", interval.high);
    }
    return isinf(interval.high)
               ? sk_arena_format(arena, "%.0f or higher", interval.low)
               : sk_arena_format(arena, "%.0f to %.0f", interval.low, interval.high);
}

static void say_rating(Document *document, const LadderRating *rating) {
    SkArena *arena = &document->arena;
    const char *reached = level_reached(rating), *place = "the top of the ladder";
    if (rating->levels_reached < rating->ladder.count) {
        const Level *next = &rating->ladder.levels[rating->levels_reached];
        place =
            sk_arena_format(arena, "%s%s%.0f short of %s", reached ? reached : "",
                            reached ? ", and " : "", next->elo - rating->rating.elo, next->name);
    } else {
        place = sk_arena_format(arena, "%s, %s", reached, place);
    }
    document_say(document, "%s is rated %.0f Elo (95%% interval %s): %s.", rating->name,
                 rating->rating.elo, interval_text(rating->rating.interval, arena), place);
    const double score = rating->anchors[rating->first_near].estimate.score;
    if (rating->first_near == rating->last_near && (score == 0 || score == 1)) {
        document_say(document, "It %s every game against %s, so go by the interval alone.",
                     score == 0 ? "lost" : "won", level_name(rating, rating->first_near));
    }
    if (rating->forfeits > 0) {
        document_say(document, "It forfeited %s of the games, which count as lost.",
                     cli_count((int64_t)rating->forfeits).text);
    }
}

static void say_weakness(Document *document, const LadderRating *rating) {
    const LostGame *lost = &rating->lost;
    if (!lost->game) {
        return;
    }
    if (rating->def.scenario_count > 1) {
        document_say(document, "It does worst in %s.",
                     rating->scenario_names[rating->worst_scenario]);
    }
    document_say(document, "Watch it lose %s to %s, as %s:", rating->scenario_names[lost->scenario],
                 level_name(rating, lost->level), sk_squad_name(lost->side));
}

// Apart from the document, whose text is wrapped.
static void print_replay_command(int64_t game, const CliArgs *args, SkArena *arena) {
    const char *words[] = {sk_arena_format(arena, "%" PRId64, game), "--db", args->db};
    cli_print("    %s\n",
              cli_shell_line("skirmish replay", cli_given(args, &CLI_DB) ? 3 : 1, words, arena));
}

static void print_rating(const LadderRating *rating, const CliArgs *args) {
    Document document = {0};
    const size_t scenarios = rating->def.scenario_count;
    document_text(&document, PART_HEADING,
                  sk_arena_format(&document.arena,
                                  "%s on the ladder: %s games in %zu scenario%s, seed %" PRIu64,
                                  rating->name, cli_count((int64_t)rating->games).text, scenarios,
                                  cli_plural((int64_t)scenarios), args->seed));
    add_levels(&document, rating);
    if (scenarios > 1) {
        add_scenarios(&document, rating);
    }
    say_rating(&document, rating);
    const CliList operands = args->operands;
    if (cli_given(args, &CLI_SET) || operands.count > 2 ||
        (operands.count == 2 && strcmp(operands.items[1], DEFAULT_SCENARIOS[0]) != 0)) {
        document_say(&document, "The levels were rated on standard, so here the rating says only "
                                "which of them it plays like.");
    }
    say_weakness(&document, rating);
    cli_print_document(&document, 0);
    if (rating->lost.game) {
        print_replay_command(rating->lost.game, args, &document.arena);
    }
    document_free(&document);
}

static cJSON *append_score(cJSON *array, const char *key, const char *name,
                           const ScoreEstimate *estimate) {
    cJSON *object = json_append_object(array);
    cli_json_text(object, key, name);
    cJSON_AddNumberToObject(object, "score", estimate->score);
    json_add_interval(object, "ci", estimate->interval);
    return object;
}

static cJSON *lost_game_json(const LadderRating *rating) {
    const LostGame *lost = &rating->lost;
    if (!lost->game) {
        return cJSON_CreateNull();
    }
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "game", (double)lost->game);
    cli_json_text(object, "scenario", rating->scenario_names[lost->scenario]);
    cli_json_text(object, "level", level_name(rating, lost->level));
    cli_json_text(object, "side", sk_squad_name(lost->side));
    return object;
}

static cJSON *rating_json(const LadderRating *rating) {
    cJSON *root = cJSON_CreateObject();
    cli_json_text(root, "lineup", rating->name);
    cJSON_AddNumberToObject(root, "elo", rating->rating.elo);
    json_add_interval(root, "elo_ci", rating->rating.interval);
    cli_json_text(root, "level", level_reached(rating));
    cJSON_AddNumberToObject(root, "games", (double)rating->games);
    cJSON_AddNumberToObject(root, "forfeits", (double)rating->forfeits);
    cJSON *levels = cJSON_AddArrayToObject(root, "levels");
    for (size_t level = 0; level < rating->ladder.count; level++) {
        const Anchor *anchor = &rating->anchors[level];
        if (anchor->count > 0) {
            cJSON *object =
                append_score(levels, "level", level_name(rating, level), &anchor->estimate);
            cJSON_AddNumberToObject(object, "elo", anchor->elo);
            cJSON_AddNumberToObject(object, "games", (double)rating->comparisons[level].games);
        }
    }
    cJSON *scenarios = cJSON_AddArrayToObject(root, "scenarios");
    for (size_t i = 0; i < rating->def.scenario_count; i++) {
        append_score(scenarios, "scenario", rating->scenario_names[i], &rating->scenario_scores[i]);
    }
    cli_json_text(root, "worst_scenario", rating->scenario_names[rating->worst_scenario]);
    cJSON_AddItemToObject(root, "lost_game", lost_game_json(rating));
    return root;
}

typedef struct {
    CliSession session;
    const LadderRating *rating;
} Rounds;

// A round asks again for its level's earlier games, which the session has counted.
static bool play_round(void *context, LabEpoch *epochs, size_t count, SkError *error) {
    Rounds *rounds = context;
    rounds->session.reused -= rounds->rating->repeated_games;
    return cli_session_play(&rounds->session, epochs, count, error);
}

static bool play_rounds(const CliArgs *args, LadderRating *rating, LabStore *store,
                        SkError *error) {
    Rounds rounds = {cli_session_begin(args, store, (int64_t)rating->games), rating};
    const bool ok = rate_play(rating, store, play_round, &rounds, error);
    return cli_session_end(&rounds.session, ok, error);
}

static CliStatus play_and_show(const CliArgs *args, LadderRating *rating, SkError *error) {
    CliExpectations expectations;
    LabStore *store = NULL;
    if (!cli_expect_compile(args, EXPECTED, SK_COUNT(EXPECTED), &rating->arena, &expectations,
                            error) ||
        !(store = lab_open(args->db, LAB_WRITE, error))) {
        return CLI_ERROR;
    }
    CliStatus status = cli_status(play_rounds(args, rating, store, error));
    if (status == CLI_DONE) {
        if (args->json) {
            cli_print_json(rating_json(rating));
        } else {
            print_rating(rating, args);
        }
        const double values[] = {rating->rating.elo, rating->rating.interval.low,
                                 rating->rating.interval.high, (double)rating->levels_reached};
        status = cli_expect_holds(&expectations, values, rating->name) ? CLI_DONE : CLI_UNEXPECTED;
    }
    lab_close(store);
    return status;
}

static CliStatus run(const CliArgs *args, SkError *error) {
    const CliList operands = args->operands;
    const bool named = operands.count > 1;
    RateDef def = {operands.items[0], named ? operands.items + 1 : DEFAULT_SCENARIOS,
                   named ? (size_t)operands.count - 1 : 1, cli_epoch(args, NULL)};
    def.pattern.games = cli_given(args, &CLI_GAMES) ? args->games : DEFAULT_GAMES;
    SkLoader *loader = cli_loader(args, error);
    if (!loader) {
        return CLI_ERROR;
    }
    LadderRating rating;
    const CliStatus status =
        rate_load(&rating, &def, loader, error) ? play_and_show(args, &rating, error) : CLI_ERROR;
    rate_free(&rating);
    sk_loader_destroy(loader);
    return status;
}

const CliCommand CLI_RATE_COMMAND = {
    .name = "rate",
    .operands = "LINEUP [SCENARIO...]",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .summary = "place a lineup on the ladder of shipped levels, and show where it is weakest",
    .details = "The scenarios are those of standard, unless you name others. --games is the total\n"
               "(600); most go to the levels nearest to the lineup, which may not change stats.\n"
               "--expect can use elo, ci_low, ci_high and level, the number of levels reached.\n"
               "docs/guides/ladder.md describes the levels and the scale.",
    .options = (const CliOption *const[]){&CLI_EXPECT, &CLI_FILE, CLI_PLAY_OPTIONS, NULL},
    .run = run,
};
