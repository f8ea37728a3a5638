// What the commands that play games share. Such a command loads and checks all of its input, then
// opens the database with lab_open(args->db, LAB_WRITE, error), calls cli_play(), and reads the
// games back through lab/store/read/results.h.
#pragma once

#include "cli/args/options.h"
#include "lab/runner/play.h"

// A loader with the command's --set values, plug-ins and programs. NULL on errors.
SkLoader *cli_loader(const CliArgs *args, SkError *error);
// An epoch with the command's --seed, --games, --shard and --set.
LabEpoch cli_epoch(const CliArgs *args, const SkMatch *match);
// Prints the first of their matches' notices. False if they have none.
bool cli_print_notice(const LabEpoch *epochs, int epoch_count);
// Says so if stored games could not be reused, as they now differ.
void cli_note_stale(const CliArgs *args, const LabProgress *progress);
// Says how far a command got, if a signal and no error stopped it.
void cli_note_interruption(const CliArgs *args, int64_t stored, int64_t planned,
                           const SkError *error);
// lab_play() with the command's options, a progress bar, and a note of what was played. False on
// errors and on SIGINT or SIGTERM; return CLI_ERROR for both, and main picks the exit status.
bool cli_play(const CliArgs *args, LabStore *store, LabEpoch *epochs, int epoch_count,
              SkError *error);
