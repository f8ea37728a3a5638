// The half of a `decider` that acts: jobs that were handed over run on, whatever is decided later.
#pragma once

#include "ai/brain/method.h"

enum {
    SK_MAX_STACK = 16
};

// One leaf of the decider's tree. A stack of the same job runs one after another.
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
    int job_count, word_count; // a word of marks for every 32 jobs
    uint32_t labels_at;        // lasting: the labels that are on
} SkScheduler;

// Once the jobs are known. Gives the size of the state.
uint32_t sk_scheduler_lay_out(SkScheduler *scheduler, SkJob *const *jobs);
// False if the job is blocked, or would stop at once. One whose stack is full counts as taken.
bool sk_schedule(const SkScheduler *scheduler, const SkJob *job, SkRun *run);
// Gives whether any job is left.
bool sk_run_jobs(const SkScheduler *scheduler, SkRun *run);
// For a job that is running: that sk_run_jobs() would only try it.
SkTerm *sk_job_runs_alone(SkBuilder *builder, const SkScheduler *scheduler, int job);
