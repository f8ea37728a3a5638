// `skirmish log`: prints a stored game's actions and events.
#include "cli/print/game_log.h"
#include "cli/print/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const CliOption AGENT = {"agent", "A", "only lines by or about this agent, type or squad",
                                true};
static const CliOption EVENT = {"event", "E", "only this kind of event or action", true};

// red.soldier1 is also soldier1, soldier, red.soldier and red.
static bool has_name(const LabAgentInfo *member, const char *word) {
    if (!member) {
        return false;
    }
    const size_t squad = strlen(member->squad);
    const bool has_squad = strncasecmp(word, member->squad, squad) == 0 && word[squad] == '.';
    const char *rest = has_squad ? word + squad + 1 : word, *dot = strchr(member->name, '.');
    return strcasecmp(word, member->squad) == 0 || strcasecmp(rest, member->type) == 0 ||
           strcasecmp(rest, dot ? dot + 1 : member->name) == 0;
}

static bool passes_filters(const LabLogEntry *entry, CliList words) {
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (strcasecmp(word, entry->kind) == 0 ||
            strcasecmp(word, entry->outcome ? "actions" : "events") == 0 ||
            has_name(entry->agent, word) || has_name(entry->target, word) ||
            (entry->prop && strcasecmp(word, entry->prop) == 0) ||
            (entry->subject && strcasecmp(word, entry->subject) == 0)) {
            return true;
        }
    }
    return words.count == 0;
}

static void offer_names(SkHint *hint, const LabNames *names) {
    sk_hint_offer_rows(hint, names->items, (size_t)names->count, sizeof *names->items);
}

static bool check_word(const LabHistory *history, const CliOption *option, const char *word,
                       SkError *error) {
    static const char *const CLASSES[] = {"actions", "events"};
    SkHint kinds = {.typed = word}, members = {.typed = word};
    offer_names(&kinds, &history->events);
    offer_names(&kinds, &history->actions);
    offer_names(&kinds, &history->subjects);
    sk_hint_offer_rows(&kinds, CLASSES, SK_COUNT(CLASSES), sizeof *CLASSES);
    if (kinds.distance == 0) {
        return true;
    }
    for (int i = 0; i < history->member_count; i++) {
        if (has_name(&history->members[i], word)) {
            return true;
        }
    }
    for (int i = 0; i < history->member_count; i++) {
        const LabAgentInfo *member = &history->members[i];
        sk_hint_offer(&members, member->name);
        if (i == 0 || strcmp(member->type, member[-1].type) != 0) {
            sk_hint_offer(&members, member->type);
        }
    }
    return sk_reject(error, "--%s: game %" PRId64 " has no \"%s\"%s", option->name, history->game,
                     word, sk_hint_text(option == &AGENT ? &members : &kinds));
}

static bool check_words(const CliArgs *args, const LabHistory *history, const CliOption *option,
                        SkError *error) {
    const CliList words = cli_values(args, option);
    bool ok = true;
    for (int i = 0; i < words.count; i++) {
        ok &= check_word(history, option, words.items[i], error);
    }
    return ok;
}

static void print_entry(const CliArgs *args, const LabLogEntry *entry, int64_t *printed) {
    if (!passes_filters(entry, cli_values(args, &AGENT)) ||
        !passes_filters(entry, cli_values(args, &EVENT))) {
        return;
    }
    if (args->json) {
        cli_print_json_item(cli_entry_json(entry), *printed == 0);
    } else {
        char *line = cli_entry_line(entry);
        cli_put_fitted(stdout, line, cli_width(line));
        putchar('\n');
        free(line);
    }
    ++*printed;
}

// Within a tick: who appears, what each starts to do, and what comes of it.
static void print_entries(const CliArgs *args, const LabHistory *history) {
    LabQuery *events = lab_events_from(history, 0);
    LabQuery *actions = lab_actions_during(history, 0, history->ticks);
    LabLogEntry event, action;
    bool has_event = lab_next_event(history, events, &event);
    bool has_action = lab_next_action(history, actions, &action);
    for (int64_t printed = 0; has_event || has_action;) {
        if (has_event &&
            (!has_action || event.tick < action.tick ||
             (event.tick == action.tick && (event.brain || strcmp(event.kind, "spawn") == 0)))) {
            print_entry(args, &event, &printed);
            has_event = lab_next_event(history, events, &event);
        } else {
            print_entry(args, &action, &printed);
            has_action = lab_next_action(history, actions, &action);
        }
    }
    lab_end(events);
    lab_end(actions);
}

static bool print_log(const CliArgs *args, const LabHistory *history, SkError *error) {
    if (!check_words(args, history, &AGENT, error) || !check_words(args, history, &EVENT, error)) {
        return false;
    }
    if (args->json) {
        printf("{\"game\":%" PRId64 ",\"entries\":[", history->game);
        print_entries(args, history);
        puts("]}");
        return true;
    }
    char *title = cli_game_title(history), *tasks = cli_game_tasks(history);
    char *ending = cli_game_ending(history);
    cli_note(args, "%s", title);
    cli_note(args, "%s", tasks);
    print_entries(args, history);
    cli_note(args, "Result: %s", ending);
    free(title);
    free(tasks);
    free(ending);
    return true;
}

static CliStatus log_game(const CliArgs *args, SkError *error) {
    return cli_with_history(args, print_log, error);
}

const CliCommand CLI_LOG_COMMAND = {
    .name = "log",
    .operands = "GAME",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "print a stored game as readable lines",
    .details =
        "Either filter takes agents, types, squads, events and actions, and the words `events`\n"
        "and `actions`. A line must match one value of each filter that is given.",
    .options = (const CliOption *const[]){&AGENT, &EVENT, &CLI_DB, &CLI_JSON, &CLI_QUIET, NULL},
    .run = log_game,
};
