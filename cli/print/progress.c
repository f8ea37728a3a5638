// Draws the progress bar, and warns of a disk that is too small.
#include "cli/print/progress.h"

#include "cli/print/text.h"
#include "cli/tui/terminal.h"

#include <unistd.h>

enum {
    BAR_WIDTH = 24
};

CliProgress cli_progress(const CliArgs *args) {
    return (CliProgress){.wanted = !args->quiet && isatty(STDERR_FILENO),
                         .logged = args->detail == LAB_LOG_ALL};
}

// Even with --quiet, as the run is about to fail.
static void warn_of_disk(CliProgress *bar, const LabProgress *progress) {
    if (!bar->warned && progress->disk_needed > progress->disk_free) {
        bar->warned = true;
        cli_progress_clear(bar);
        fprintf(stderr,
                "Warning: these games will take %s %s, and the disk has %s free. Use %sfewer "
                "--games, or a --db on another disk.\n",
                progress->disk_is_floor ? "at least" : "about",
                cli_bytes(progress->disk_needed).text, cli_bytes(progress->disk_free).text,
                bar->logged ? "--log results, " : "");
    }
}

void cli_progress_watch(void *context, const LabProgress *progress) {
    CliProgress *bar = context;
    warn_of_disk(bar, progress);
    const int64_t done = progress->done, total = progress->total;
    const double seconds = progress->seconds;
    if (!bar->wanted || total == 0) {
        return;
    }
    const double share = (double)done / (double)total;
    char cells[BAR_WIDTH + 1] = "", left[48] = "", line[192];
    for (int i = 0; i < BAR_WIDTH; i++) {
        cells[i] = i + 1 <= share * BAR_WIDTH ? '#' : '-';
    }
    if (done > 0) {
        snprintf(left, sizeof left, ", %s left", cli_duration(seconds / share - seconds).text);
    }
    snprintf(line, sizeof line, "[%s] %3d%%  %s of %s games%s", cells, (int)(100 * share),
             cli_count(done).text, cli_count(total).text, left);
    // A line that wrapped could not be drawn over.
    fprintf(stderr, "\r%.*s\033[K", cli_terminal_size(STDERR_FILENO).columns - 1, line);
    fflush(stderr);
    bar->drawn = true;
}

void cli_progress_clear(CliProgress *bar) {
    if (bar->drawn) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
    }
    bar->drawn = false;
}
