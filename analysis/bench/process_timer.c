// Runs `skirmish` commands as child processes, and measures their time and memory.
#include "analysis/bench/process_timer.h"

#include "analysis/bench/machine.h"
#include "lab/runner/interrupt.h"
#include "lab/runner/subprocess.h"
#include "lab/runner/thread_pool.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_OPEN_FOLDERS = 4
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

bool process_timer_run_suite(Bench *bench, bool (*suite)(const ProcessTimer *timer)) {
    const char *temporary = getenv("TMPDIR");
    char *folder = sk_arena_format(&bench->document->arena, "%s/skirmish-XXXXXX",
                                   temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) {
        return sk_fail(bench->error, "%s: cannot make the folder: %s", folder, strerror(errno));
    }
    sigset_t signals;
    pthread_sigmask(SIG_SETMASK, NULL, &signals);
    lab_defer_interrupts();
    const bool measured = suite(&(ProcessTimer){bench, folder});
    nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return measured;
}

static bool run_command(const ProcessTimer *timer, const char *command, struct rusage *usage) {
    const char **words = SK_NEW(&timer->bench->document->arena, const char *, strlen(command) + 2);
    const char **next = words;
    *next++ = THIS_PROGRAM;
    for (char *rest = PROCESS_TIMER_FORMAT(timer, "%s", command); rest;) {
        *next++ = strsep(&rest, " ");
    }
    return !lab_interrupted() &&
           (process_run(&(Process){words, timer->folder}, usage, timer->bench->error) ||
            sk_fail(timer->bench->error, "so `skirmish %s` can't be timed", command));
}

bool process_timer_run(const ProcessTimer *timer, const char *command) {
    return run_command(timer, command, NULL);
}

static bool set_up(const ProcessTimer *timer, const TimedCommand *job) {
    if (job->fresh) {
        unlink(PROCESS_TIMER_FORMAT(timer, "%s/%s", timer->folder, job->fresh));
    }
    return !job->set_up || process_timer_run(timer, job->set_up);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

bool process_timer_measure(const ProcessTimer *timer, TimedCommand job, ProcessCost *cost) {
    if (!set_up(timer, &job) ||
        !process_timer_run(timer, job.warm_up ? job.warm_up : job.command)) {
        return false;
    }
    double cpu[PROCESS_TIMER_MOST_REPEATS], wall[PROCESS_TIMER_MOST_REPEATS], peak_bytes = 0;
    const size_t repeats = timer->bench->quick ? LEAST_REPEATS : job.repeats;
    for (size_t i = 0; i < repeats; i++) {
        if (!set_up(timer, &job)) {
            return false;
        }
        struct rusage usage;
        const double start = lab_clock();
        if (!run_command(timer, job.command, &usage)) {
            return false;
        }
        wall[i] = lab_clock() - start;
        cpu[i] = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
        peak_bytes = fmax(peak_bytes, 1024 * (double)usage.ru_maxrss);
    }
    *cost = (ProcessCost){timing_of(cpu, repeats), timing_of(wall, repeats), peak_bytes};
    return true;
}
