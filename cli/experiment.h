// The driver of the experiment commands: plan, say how many games that takes, play, show.
#pragma once

#include "analysis/report/experiment_tables.h"
#include "cli/args/output.h"
#include "cli/command.h"
#include "lab/output/save_json.h"

extern const CliOption CLI_AGAINST, CLI_SIDE, CLI_BUDGET, CLI_SAVE, CLI_DRY_RUN;

#define CLI_EXPERIMENT_OPTIONS &CLI_OUT, &CLI_OVERWRITE, &CLI_DRY_RUN, &CLI_FILE, CLI_PLAY_OPTIONS

// What the driver hands to an experiment's callbacks.
typedef struct {
    const CliArgs *args;
    Evaluator evaluator; // its opponents are those of --against, which may be none
    DocumentFiles files;
    LabOutput saving; // of the brains and lineups that it finds
    Document document;
    size_t printed_parts; // how much of it the terminal gets; 0 for all
    bool without_page;    // nothing is written to `files`
} CliExperiment;

// One experiment command's callbacks.
typedef struct {
    const char *noun;
    // Returns how many games it asks for, or 0 on errors.
    int64_t (*plan)(CliExperiment *experiment, void *state, SkError *error);
    // Plays, saves what it has found, and fills in the document.
    bool (*play)(CliExperiment *experiment, void *state, SkError *error);
    void (*write_json)(const CliExperiment *experiment, const void *state, cJSON *object);
    const char *part_names; // for document_check()
} CliExperimentKind;

CliStatus cli_run_experiment(const CliArgs *args, const CliExperimentKind *kind, void *state,
                             SkError *error);

Texts cli_texts(const CliArgs *args, const CliOption *option, Texts otherwise);
// bt, fsm, decision_tree and utility
Texts cli_usual_brains(void);
// --save, or else a file of this name in the experiment's folder. NULL if it can't be written.
const char *cli_save_path(CliExperiment *experiment, const char *name, SkError *error);
// The folder, beside the database, of the journals by which searches resume.
const char *cli_journal_folder(CliExperiment *experiment);
// Counts a search's unstored games in the progress bar. `experiment` is a CliExperiment.
void cli_count_search_games(void *experiment, int64_t games, bool recalled);

// "score" and "ci"
void cli_json_score(cJSON *object, const Tally *tally);
// An object of "value", "ci", "p" and "p_holm"; null for a test that wasn't made.
void cli_json_gain(cJSON *object, const char *key, Gain gain);
