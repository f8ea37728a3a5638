// Words a stored game's title, ending, actions and events, as text and as JSON.
#include "cli/print/game_log.h"

#include "cli/print/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A line is: time, agent, kind, target, amount. These are the words before the last two.
typedef struct {
    const char *event;
    const char *before_target;
    const char *before_amount; // NULL when the amount says nothing
} Wording;

static const Wording WORDINGS[] = {
    {"spawn", " ", " with health "},
    {"miss", " ", NULL},
    {"death", " by ", NULL},
    {"switch", " ", NULL},
    {"survive", " ", NULL},
    {"open", " ", NULL},
    {"shut", " ", NULL},
    {"take", " ", ", amount "},
    {"drop", " ", ", amount "},
    {"return", " ", NULL},
    {"hold", " ", NULL},
    {"release", " ", NULL},
    {"use", " on ", NULL},
    {"touch", " ", NULL},
    {"appear", " ", NULL},
    {"vanish", " ", NULL},
    {"expire", " ", NULL},
    {"trigger", " ", NULL},
    {"set", " ", " to "},
};

static const Wording USUAL_WORDING = {"", " ", " for "};

CliStatus cli_with_history(const CliArgs *args,
                           bool (*use)(const CliArgs *, const LabHistory *, SkError *),
                           SkError *error) {
    int64_t game = 0;
    if (!cli_parse_integer(args->operands.items[0], "GAME", 1, INT64_MAX, &game, error)) {
        return CLI_ERROR;
    }
    LabStore *store = lab_open(args->db, LAB_READ, error);
    if (!store) {
        return CLI_ERROR;
    }
    LabHistory history;
    const bool ok = lab_history_open(&history, store, game, error) && use(args, &history, error) &&
                    lab_check(store, error);
    lab_history_close(&history);
    lab_close(store);
    return cli_status(ok);
}

char *cli_game_title(const LabHistory *history) {
    return sk_format("Game %" PRId64 ": %s, %s (red) against %s (blue), number %" PRId64
                     " of epoch %" PRId64,
                     history->game, history->scenario, history->labels[SK_RED],
                     history->labels[SK_BLUE], history->number, history->epoch);
}

char *cli_game_tasks(const LabHistory *history) {
    const SkObjectiveTerms *terms = &history->stored.terms;
    SkArena arena = {0};
    const char *red = sk_task_text(terms, SK_RED, &arena),
               *blue = sk_task_text(terms, SK_BLUE, &arena);
    const char *conditions = sk_conditions_text(terms, &arena);
    const char *tasks = terms->one_squad ? sk_arena_format(&arena, "Red must %s", red)
                        : strcmp(red, blue) == 0
                            ? sk_arena_format(&arena, "Each squad must %s", red)
                            : sk_arena_format(&arena, "Red must %s; blue must %s", red, blue);
    char *line = *conditions ? sk_format("%s (%s)", tasks, conditions) : sk_format("%s", tasks);
    sk_arena_free(&arena);
    return line;
}

char *cli_game_ending(const LabHistory *history) {
    const bool draw = strcmp(history->winner, "draw") == 0;
    return sk_format("%s%s after %s: %s", draw ? "a draw" : history->winner, draw ? "" : " wins",
                     cli_time(history->ticks).text, history->ending);
}

char *cli_entry_line(const LabLogEntry *entry) {
    const int row = entry->outcome
                        ? -1
                        : sk_find_row(entry->kind, WORDINGS, SK_COUNT(WORDINGS), sizeof *WORDINGS);
    const Wording *wording = row < 0 ? &USUAL_WORDING : &WORDINGS[row];
    char *line = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&line, &size));
    fprintf(out, "%s %s%s%s", cli_time(entry->tick).text, entry->agent ? entry->agent->name : "",
            entry->agent ? " " : "", entry->kind);
    // The subject is what was used where there is a target, and else what the event happened to.
    const char *target = lab_target_name(entry);
    const bool is_means = target && strcmp(entry->kind, "use") != 0;
    if (entry->subject && !is_means) {
        fprintf(out, " %s", entry->subject);
    }
    if (target) {
        fprintf(out, "%s%s", wording->before_target, target);
    }
    if (entry->subject && is_means) {
        fprintf(out, " with %s", entry->subject);
    }
    if (entry->outcome) {
        fprintf(out, " for %s, %s [%s%s%s]", cli_time(entry->ticks).text, entry->outcome,
                entry->brain, *entry->node ? ": " : "", entry->node);
    } else if (entry->brain) {
        fprintf(out, " to %s", entry->brain);
    } else if (wording->before_amount) {
        fprintf(out, "%s%.10g", wording->before_amount, entry->amount);
    }
    fclose(out);
    return line;
}

cJSON *cli_entry_json(const LabLogEntry *entry) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddNumberToObject(item, "tick", entry->tick);
    cli_json_text(item, entry->outcome ? "action" : "event", entry->kind);
    cli_json_text(item, "agent", entry->agent ? entry->agent->name : NULL);
    cli_json_text(item, "target", lab_target_name(entry));
    cli_json_text(item, "brain", entry->brain);
    if (entry->outcome) {
        cJSON_AddNumberToObject(item, "ticks", entry->ticks);
        cli_json_text(item, "outcome", entry->outcome);
        cli_json_text(item, "node", *entry->node ? entry->node : NULL);
    } else {
        cJSON_AddNumberToObject(item, "amount", entry->amount);
        cli_json_text(item, "subject", entry->subject);
    }
    return item;
}
