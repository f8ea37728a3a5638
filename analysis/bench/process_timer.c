#include "analysis/bench/process_timer.h"

#include "analysis/bench/machine.h"
#include "analysis/document/process.h"
#include "lab/runner/interrupt.h"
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

bool rig_run_suite(Bench *bench, bool (*suite)(const Rig *rig)) {
    const char *temporary = getenv("TMPDIR");
    char *folder = sk_arena_format(&bench->document->arena, "%s/skirmish-XXXXXX",
                                   temporary ? temporary : "/tmp");
    if (!mkdtemp(folder)) {
        return sk_fail(bench->error, "%s: cannot make the folder: %s", folder, strerror(errno));
    }
    sigset_t signals;
    pthread_sigmask(SIG_SETMASK, NULL, &signals);
    lab_defer_interrupts();
    const bool measured = suite(&(Rig){bench, folder});
    nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
    return measured;
}

static bool run_command(const Rig *rig, const char *command, struct rusage *usage) {
    const char **words = SK_NEW(&rig->bench->document->arena, const char *, strlen(command) + 2);
    const char **next = words;
    *next++ = THIS_PROGRAM;
    for (char *rest = RIG_FORMAT(rig, "%s", command); rest;) {
        *next++ = strsep(&rest, " ");
    }
    return !lab_interrupted() &&
           (process_run(&(Process){words, rig->folder}, usage, rig->bench->error) ||
            sk_fail(rig->bench->error, "so `skirmish %s` can't be timed", command));
}

bool rig_run(const Rig *rig, const char *command) {
    return run_command(rig, command, NULL);
}

static bool set_up(const Rig *rig, const RigJob *job) {
    if (job->fresh) {
        unlink(RIG_FORMAT(rig, "%s/%s", rig->folder, job->fresh));
    }
    return !job->set_up || rig_run(rig, job->set_up);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

bool rig_measure(const Rig *rig, RigJob job, RigCost *cost) {
    if (!set_up(rig, &job) || !rig_run(rig, job.warm_up ? job.warm_up : job.command)) {
        return false;
    }
    double cpu[RIG_MOST_REPEATS], wall[RIG_MOST_REPEATS], peak_bytes = 0;
    const size_t repeats = rig->bench->quick ? LEAST_REPEATS : job.repeats;
    for (size_t i = 0; i < repeats; i++) {
        if (!set_up(rig, &job)) {
            return false;
        }
        struct rusage usage;
        const double start = lab_clock();
        if (!run_command(rig, job.command, &usage)) {
            return false;
        }
        wall[i] = lab_clock() - start;
        cpu[i] = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
        peak_bytes = fmax(peak_bytes, 1024 * (double)usage.ru_maxrss);
    }
    *cost = (RigCost){timing_of(cpu, repeats), timing_of(wall, repeats), peak_bytes};
    return true;
}
