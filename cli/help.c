// The table of commands, `--help`, and `skirmish help`, which lists that table.
#include "cli/help.h"

#include "cli/print/table.h"
#include "cli/print/text.h"

#include <strings.h>

static const CliCommand *const COMMANDS[] = {
#define CLI_COMMAND(NAME) &CLI_##NAME##_COMMAND,
#include "cli/commands.def"
#undef CLI_COMMAND
    NULL};

const CliCommand *cli_find_command(const char *name, SkError *error) {
    SkHint hint = {.typed = name};
    for (const CliCommand *const *command = COMMANDS; *command; command++) {
        if (strcasecmp(name, (*command)->name) == 0) {
            return *command;
        }
        sk_hint_offer(&hint, (*command)->name);
    }
    sk_reject(error, "no command \"%s\"%s", name, sk_hint_text(&hint));
    return NULL;
}

static void add_option(Table *table, const CliOption *option) {
    table_text(table, "  --%s %s", option->name, option->value ? option->value : "");
    table_text(table, "%s%s", option->meaning, option->repeats ? "; can be repeated" : "");
}

void cli_print_help(const CliCommand *command) {
    printf("skirmish %s: %s\n\nUsage: skirmish %s %s%s[OPTION]...\n\nOptions:\n", command->name,
           command->summary, command->name, command->operands, *command->operands ? " " : "");
    SkArena arena = {0};
    Table *table = table_from_titles(&arena, "|");
    for (const CliOption *const *option = command->options; *option; option++) {
        add_option(table, *option);
    }
    add_option(table, &CLI_HELP);
    cli_print_table(table, 0);
    sk_arena_free(&arena);
    if (command->details) {
        printf("\n%s\n", command->details);
    }
}

static void print_overview(void) {
    puts("Skirmish tells which game AI wins, how sure that is, and what it costs.\n\n"
         "Usage: skirmish COMMAND [OPTION]...\n\nCommands:");
    SkArena arena = {0};
    Table *table = table_from_titles(&arena, "|");
    for (const CliCommand *const *command = COMMANDS; *command; command++) {
        table_text(table, "  %s", (*command)->name);
        table_string(table, (*command)->summary);
    }
    cli_print_table(table, 0);
    sk_arena_free(&arena);
    puts("\n`skirmish COMMAND --help` lists a command's options; `skirmish --version` names the "
         "engine.\nExit status: 0 done, 1 failed while running, 2 bad input or usage, 3 an "
         "expectation\nis false, 130 interrupted.");
}

static CliStatus help(const CliArgs *args, SkError *error) {
    if (args->operands.count == 0) {
        print_overview();
        return CLI_DONE;
    }
    const CliCommand *command = cli_find_command(args->operands.items[0], error);
    if (command) {
        cli_print_help(command);
    }
    return cli_status(command != NULL);
}

const CliCommand CLI_HELP_COMMAND = {
    .name = "help",
    .operands = "[COMMAND]",
    .most_operands = 1,
    .summary = "list the commands, or explain one",
    .options = (const CliOption *const[]){NULL},
    .run = help,
};
