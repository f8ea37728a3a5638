// The `decider` method's job scheduler. A scheduled job keeps running, whatever is decided later.
#pragma once

#include "ai/brain/method.h"

enum {
    SK_MAX_STACK = 16
};

// One leaf of the decider's tree. If it is scheduled several times, the runs follow each other.
typedef struct {
    SkNode *node;
    int index;
    SkExpr stop;
    int32_t least_delay, most_delay;
    int32_t repeats, stack;
    int queue;                                 // from 1; 0 for none
    uint32_t labels, blocked_by, cancelled_by; // a bit for each state label
    uint32_t backlog_at; // in the decider's state; 0 for a job that needs none
} SkJob;

typedef struct {
    const SkNode *node; // the decider, whose state this all is
    const SkJob *const *jobs;
    int job_count, word_count; // one JobBits for every 32 jobs
    uint32_t labels_at;        // in persistent state: the labels that are on
} SkScheduler;

// Lays out the state once the jobs are known, and returns its size.
uint32_t sk_scheduler_lay_out(SkScheduler *scheduler, SkJob *const *jobs);
// False if the job is blocked, or would stop at once. One whose stack is full counts as taken.
bool sk_schedule(const SkScheduler *scheduler, const SkJob *job, SkRun *run);
// Returns whether any job is left.
bool sk_run_jobs(const SkScheduler *scheduler, SkRun *run);
// For the fast path: the term "sk_run_jobs() would only tick this running job".
SkTerm *sk_job_runs_alone(SkBuilder *builder, const SkScheduler *scheduler, int job);
