// `skirmish fork`: plays on from a tick of a stored game, with changes.
#include "analysis/experiments/fork.h"
#include "cli/experiment.h"
#include "cli/play.h"
#include "cli/print/document.h"
#include "cli/print/text.h"
#include "lab/store/sql.h"

#include <inttypes.h>

static const CliOption ADD = {"add", "SQUAD.TYPE[@X,Y]", "an agent that joins at that tick", true};

// The fork as asked for; and when that changes something and plays many games, the fork as it was.
typedef struct {
    LabEpoch epochs[2];
    int count;
    bool changed;
    Tally tallies[2];
    int64_t first_game;
    SkGameResult first;
} ForkVariants;

static bool changes_rules(const CliArgs *args) {
    return cli_given(args, &CLI_RED) || cli_given(args, &CLI_BLUE) || cli_given(args, &CLI_SET) ||
           cli_given(args, &ADD);
}

static bool add_variant(const CliArgs *args, Fork *fork, SkLoader *loader, bool changed,
                        ForkVariants *variants, SkError *error) {
    const SkMatch *match =
        loader ? sk_match_load(loader, fork_scenario_text(fork),
                               changed ? cli_value(args, &CLI_RED, NULL) : NULL,
                               changed ? cli_value(args, &CLI_BLUE, NULL) : NULL, error)
               : NULL;
    const bool ok = match && sk_loader_check_used(loader, error);
    sk_loader_destroy(loader);
    LabEpoch *epoch = &variants->epochs[!changed];
    *epoch = cli_epoch(args, match);
    epoch->seed = cli_given(args, &CLI_SEED) ? args->seed : fork->seed;
    epoch->games = cli_given(args, &CLI_GAMES) ? args->games : 1;
    epoch->setting_count *= changed;
    variants->count++;
    return ok &&
           (match->scenario.agent_count >= fork->agent_count ||
            sk_reject(error, "--add: that squad's lineup has its own `agents`; add to those"));
}

static bool load(const CliArgs *args, Fork *fork, ForkVariants *variants, SkError *error) {
    variants->changed = changes_rules(args);
    if (variants->changed && cli_given(args, &CLI_GAMES) && args->games > 1) {
        SkLoader *plain = sk_loader_create(NULL, 0, error);
        sk_loader_extend(plain, args->extensions);
        if (!add_variant(args, fork, plain, false, variants, error)) {
            return false;
        }
    }
    const CliList added = cli_values(args, &ADD);
    for (int i = 0; i < added.count; i++) {
        if (!fork_add_agent(fork, added.items[i], error)) {
            return false;
        }
    }
    return add_variant(args, fork, cli_loader(args, error), true, variants, error);
}

static bool read_results(LabStore *store, ForkVariants *variants, SkError *error) {
    LabResults *results = lab_results_open(store, variants->epochs, 1, LAB_WITHOUT_AGENTS);
    const LabResult *game = lab_results_next(results);
    if (game) {
        variants->first_game = game->game;
        variants->first = game->result;
    }
    bool ok = lab_results_close(results, error);
    for (int i = 0; ok && i < variants->count; i++) {
        ok = tally_read(&variants->tallies[i], store, &(Seat){variants->epochs[i], SK_RED}, 1,
                        error);
    }
    return ok;
}

static bool is_same(const Fork *fork, const ForkVariants *variants) {
    return variants->first.hash == fork->stored.hash && variants->first.ticks == fork->stored.ticks;
}

static void add_ending_json(cJSON *object, int64_t game, const SkGameResult *result) {
    cJSON_AddNumberToObject(object, "game", (double)game);
    cJSON_AddStringToObject(object, "winner", cli_winner_name(result->winner));
    cJSON_AddNumberToObject(object, "ticks", result->ticks);
    cJSON_AddStringToObject(object, "hash", lab_hex(result->hash).text);
}

static void print_json(const Fork *fork, const ForkVariants *variants) {
    cJSON *object = cJSON_CreateObject();
    add_ending_json(cJSON_AddObjectToObject(object, "original"), fork->game, &fork->stored);
    add_ending_json(cJSON_AddObjectToObject(object, "first"), variants->first_game,
                    &variants->first);
    cJSON_AddBoolToObject(object, "same", is_same(fork, variants));
    cJSON_AddNumberToObject(object, "epoch", (double)variants->epochs[0].id);
    cJSON_AddNumberToObject(object, "games", (double)variants->tallies[0].scores.count);
    cli_json_score(object, &variants->tallies[0]);
    if (variants->count > 1) {
        cli_json_score(cJSON_AddObjectToObject(object, "unchanged"), &variants->tallies[1]);
        cli_json_gain(object, "gain", gain_of(&variants->tallies[0], &variants->tallies[1]));
    }
    cli_print_json(object);
}

static void say_ending(Document *document, const char *who, int64_t game,
                       const SkGameResult *result) {
    document_say(document, "%s, game %" PRId64 ": %s%s after %s, hash %s.", who, game,
                 cli_winner_name(result->winner), result->winner == SK_DRAW ? "" : " won",
                 cli_time(result->ticks).text, lab_hex(result->hash).text);
}

static void add_scores(Document *document, const ForkVariants *variants) {
    static const Column COLUMNS[] = {{.title = "fork"},
                                     {"epoch", COLUMN_FIXED, 0, false},
                                     {"games", COLUMN_FIXED, 0, false},
                                     SCORE_COLUMNS};
    Table *table =
        document_table(document, "forks", "Red's score from there", COLUMNS, SK_COUNT(COLUMNS));
    for (int i = variants->count - 1; i >= 0; i--) {
        table_text(table, "%s", i == 0 && variants->changed ? "changed" : "as it was");
        table_number(table, (double)variants->epochs[i].id);
        table_number(table, (double)variants->tallies[i].scores.count);
        add_score_cells(table, &variants->tallies[i]);
    }
    if (variants->count > 1) {
        const Gain gain = gain_of(&variants->tallies[0], &variants->tallies[1]);
        document_say(document, "%s: %s.",
                     gain.p >= SIGNIFICANCE || gain.value == 0 ? "No difference to red is shown"
                     : gain.value > 0                          ? "The change helps red"
                                                               : "The change hurts red",
                     gain_text(&document->arena, gain));
    }
}

static void print_text(const Fork *fork, const ForkVariants *variants) {
    Document document = {0};
    say_ending(&document, "The original", fork->game, &fork->stored);
    if (variants->tallies[0].scores.count > 1) {
        add_scores(&document, variants);
    } else if (variants->first_game) {
        say_ending(&document, sk_arena_format(&document.arena, "From tick %d", fork->tick),
                   variants->first_game, &variants->first);
        document_say(&document, is_same(fork, variants) ? "It went exactly as before."
                                                        : "It went differently.");
    }
    cli_print_document(&document, 0);
    document_free(&document);
}

static bool play(const CliArgs *args, LabStore *store, Fork *fork, SkError *error) {
    ForkVariants variants = {0};
    bool ok = load(args, fork, &variants, error);
    if (ok) {
        const int64_t games = variants.count * variants.epochs[0].games;
        cli_note(args, "The fork takes %s game%s.", cli_count(games).text, cli_plural(games));
    }
    ok = ok && cli_play(args, store, variants.epochs, variants.count, error) &&
         read_results(store, &variants, error);
    if (ok) {
        (args->json ? print_json : print_text)(fork, &variants);
    }
    for (size_t i = 0; i < SK_COUNT(variants.epochs); i++) {
        sk_match_destroy((SkMatch *)variants.epochs[i].match);
        tally_free(&variants.tallies[i]);
    }
    return ok;
}

static LabOutput moment_output(const CliArgs *args) {
    return cli_output(args, "saved moment");
}

static bool save(const CliArgs *args, const Fork *fork, const char *path, SkError *error) {
    if (changes_rules(args) || cli_given(args, &CLI_GAMES) || cli_given(args, &CLI_SEED)) {
        return sk_reject(error,
                         "--save writes the moment as it was and plays nothing; then edit "
                         "the file, or give the changes to `skirmish run %s`",
                         path);
    }
    if (!save_json(fork->scenario, moment_output(args), path, error)) {
        return false;
    }
    cli_note(args, "Wrote %s, a scenario that starts at tick %d.", path, fork->tick);
    if (args->json) {
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "file", path);
        cli_print_json(object);
    }
    return true;
}

static CliStatus run(const CliArgs *args, SkError *error) {
    int64_t game = 0, tick = -1;
    if (!cli_parse_integer(args->operands.items[0], "GAME", 1, INT64_MAX, &game, error) ||
        !cli_integer(args, &CLI_TICK, 0, INT32_MAX, &tick, error) ||
        (tick < 0 && !sk_reject(error, "fork needs the tick to carry on from: --tick N"))) {
        return CLI_ERROR;
    }
    if (cli_given(args, &CLI_SAVE) &&
        !can_save_json(moment_output(args), cli_value(args, &CLI_SAVE, NULL), error)) {
        return CLI_ERROR;
    }
    // Reading first refuses a database that is missing, where writing would make one.
    LabStore *store = lab_open(args->db, LAB_READ, error);
    Fork fork = {0};
    bool ok = store && fork_open(&fork, store, game, (int32_t)tick, args->extensions, error);
    lab_close(store);
    if (ok && fork.differs) {
        fputs("warning: this game now goes differently than it was stored, and is forked as it "
              "goes now\n",
              stderr);
    }
    if (ok && cli_given(args, &CLI_SAVE)) {
        ok = save(args, &fork, cli_value(args, &CLI_SAVE, NULL), error);
    } else if (ok) {
        store = lab_open(args->db, LAB_WRITE, error);
        ok = store && play(args, store, &fork, error);
        lab_close(store);
    }
    fork_free(&fork);
    return cli_status(ok);
}

const CliCommand CLI_FORK_COMMAND = {
    .name = "fork",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "carry a stored game on from a tick, as it was or with changes",
    .details =
        "Here --games is 1 and --seed the game's own. With that seed, the first game keeps the\n"
        "original's luck; every other has new luck from the tick on. Lineups stay as they\n"
        "were unless named. --save writes the moment as a scenario, to start epochs from.",
    .options =
        (const CliOption *const[]){&CLI_TICK, &CLI_RED, &CLI_BLUE, &ADD, &CLI_SAVE, &CLI_OVERWRITE,
                                   &CLI_FILE, CLI_PLAY_OPTIONS, &CLI_SHARD, NULL},
    .run = run,
};
