// Plays a session's batches, counts their games, and says how it ended.
#include "cli/session.h"

#include "cli/play.h"
#include "cli/print/text.h"
#include "lab/runner/interrupt.h"
#include "lab/runner/thread_pool.h"

static const double REDRAW_SECONDS = 0.1;

CliSession cli_session_begin(const CliArgs *args, LabStore *store, int64_t planned) {
    lab_defer_interrupts();
    return (CliSession){args, store, cli_progress(args), planned, .start = lab_clock()};
}

static void watch(void *context, const LabProgress *batch) {
    CliSession *session = context;
    LabProgress all = *batch;
    all.done += session->played;
    all.total = session->planned - session->reused - batch->reused;
    all.seconds = lab_clock() - session->start;
    cli_progress_watch(&session->bar, &all);
}

bool cli_session_play(void *context, LabEpoch *epochs, size_t count, SkError *error) {
    CliSession *session = context;
    const CliArgs *args = session->args;
    const LabPlan plan = {args->detail, args->jobs, args->line, watch, session};
    session->warned = session->warned || cli_print_notice(epochs, (int)count);
    LabProgress progress;
    const bool ok = lab_play(session->store, &plan, epochs, (int)count, &progress, error);
    watch(session, &progress);
    if (progress.stale_epoch) {
        cli_progress_clear(&session->bar);
        cli_note_stale(args, &progress);
    }
    session->played += progress.done;
    session->reused += progress.reused;
    return ok;
}

void cli_session_count(CliSession *session, int64_t games, bool reused) {
    *(reused ? &session->reused : &session->played) += games;
    if (lab_clock() - session->drawn_at >= REDRAW_SECONDS) {
        session->drawn_at = lab_clock();
        watch(session, &(LabProgress){0});
    }
}

bool cli_session_end(CliSession *session, bool ok, const SkError *error) {
    const CliArgs *args = session->args;
    cli_progress_clear(&session->bar);
    if (ok) {
        cli_note(args, "Played %s games in %s; %s were in %s already.",
                 cli_count(session->played).text, cli_duration(lab_clock() - session->start).text,
                 cli_count(session->reused).text, args->db);
    } else {
        cli_note_interruption(args, session->reused + session->played, session->planned, error);
    }
    return ok;
}
