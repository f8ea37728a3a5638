// A stored game in words, for `log` and `replay`.
#pragma once

#include "cli/command.h"
#include "lab/store/read/history.h"

// Opens the game that the first operand names, and hands it to `use`.
CliStatus cli_with_history(const CliArgs *args,
                           bool (*use)(const CliArgs *, const LabHistory *, SkError *),
                           SkError *error);

// Each is one line, not yet safe for a terminal; release with free().
char *cli_game_title(const LabHistory *history);
char *cli_game_tasks(const LabHistory *history);
char *cli_game_ending(const LabHistory *history);
// "12.4s red.soldier1 hit blue.healer2 for 5"
char *cli_entry_line(const LabLogEntry *entry);

cJSON *cli_entry_json(const LabLogEntry *entry);
