// Plays a command's epochs with its options, a progress bar and notes.
#include "cli/play.h"

#include "cli/args/extensions.h"
#include "cli/print/progress.h"
#include "cli/print/text.h"
#include "lab/runner/interrupt.h"

SkLoader *cli_loader(const CliArgs *args, SkError *error) {
    const CliList settings = cli_values(args, &CLI_SET);
    SkLoader *loader = sk_loader_create(settings.items, settings.count, error);
    if (loader) {
        sk_loader_extend(loader, args->extensions);
    }
    if (loader && args->folder) {
        sk_loader_look_in(loader, args->folder);
    }
    return loader;
}

LabEpoch cli_epoch(const CliArgs *args, const SkMatch *match) {
    const CliList settings = cli_values(args, &CLI_SET);
    return (LabEpoch){.match = match,
                      .seed = args->seed,
                      .games = args->games,
                      .shard = args->shard,
                      .settings = settings.items,
                      .setting_count = settings.count};
}

void cli_note_stale(const CliArgs *args, const LabProgress *progress) {
    if (progress->stale_epoch) {
        cli_note(args,
                 "Epoch %lld in %s now plays differently, as when a library behind a plug-in has "
                 "changed. Its games are kept apart, as another engine's.",
                 (long long)progress->stale_epoch, args->db);
    }
}

void cli_note_interruption(const CliArgs *args, int64_t stored, int64_t planned,
                           const SkError *error) {
    if (lab_interrupted() && error->count == 0) {
        cli_note(args, "Interrupted with %s of %s games in %s; %s.", cli_count(stored).text,
                 cli_count(planned).text, args->db, cli_resume_advice(args));
    }
}

static void note_played(const CliArgs *args, const LabProgress *progress) {
    cli_note_stale(args, progress);
    if (progress->done > 0) {
        cli_note(args, "Played %s game%s in %s (%s agent-ticks a second), into %s.",
                 cli_count(progress->done).text, cli_plural(progress->done),
                 cli_duration(progress->seconds).text,
                 cli_rate((double)progress->agent_ticks / progress->seconds).text, args->db);
    }
    if (progress->reused > 0) {
        cli_note(args, "Found %s game%s already in %s.", cli_count(progress->reused).text,
                 cli_plural(progress->reused), args->db);
    }
}

bool cli_print_notice(const LabEpoch *epochs, int epoch_count) {
    for (int i = 0; i < epoch_count; i++) {
        if (epochs[i].match->notice) {
            fprintf(stderr, "warning: %s\n", epochs[i].match->notice);
            return true;
        }
    }
    return false;
}

bool cli_play(const CliArgs *args, LabStore *store, LabEpoch *epochs, int epoch_count,
              SkError *error) {
    cli_print_notice(epochs, epoch_count);
    CliProgress bar = cli_progress(args);
    const LabPlan plan = {args->detail, args->jobs, args->line, cli_progress_watch, &bar};
    LabProgress progress;
    lab_defer_interrupts();
    const bool ok = lab_play(store, &plan, epochs, epoch_count, &progress, error);
    cli_progress_clear(&bar);
    if (ok) {
        note_played(args, &progress);
    } else {
        cli_note_interruption(args, progress.reused + progress.done,
                              progress.reused + progress.total, error);
    }
    return ok;
}
