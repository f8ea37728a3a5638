// A session: the batches of games that one command plays in turn, under one progress bar.
#pragma once

#include "cli/print/progress.h"

typedef struct {
    const CliArgs *args;
    LabStore *store;
    CliProgress bar;
    int64_t planned, played, reused; // games
    double start, drawn_at;
    bool warned;
} CliSession;

// From here on, SIGINT and SIGTERM wait for finished games to be stored.
CliSession cli_session_begin(const CliArgs *args, LabStore *store, int64_t planned);
// A PlayEpochs, whose context is a CliSession.
bool cli_session_play(void *context, LabEpoch *epochs, size_t count, SkError *error);
// Counts games that are not stored, as a search's are not.
void cli_session_count(CliSession *session, int64_t games, bool reused);
// Clears the bar, and says what was played, or how to resume. Returns `ok`.
bool cli_session_end(CliSession *session, bool ok, const SkError *error);
