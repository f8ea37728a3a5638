// The `decider` method's job scheduler: delays, repeats, queues, state labels and cancellation.
#include "ai/brain/methods/decider_scheduler.h"

#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"

// The state is one of these for every 32 jobs, then the jobs' backlogs.
typedef struct {
    uint32_t scheduled;
    uint32_t started; // its delay is over and its turn has come, so its labels are on
} JobBits;

typedef struct {
    int32_t due;    // tick
    int32_t ticket; // its place in its queue
} PendingRun;

typedef struct {
    int32_t count, rounds;
    PendingRun runs[];
} Backlog;

uint32_t sk_scheduler_lay_out(SkScheduler *scheduler, SkJob *const *jobs) {
    scheduler->word_count = (scheduler->job_count + 31) / 32;
    size_t size = (size_t)scheduler->word_count * sizeof(JobBits);
    for (int i = 0; i < scheduler->job_count; i++) {
        SkJob *job = jobs[i];
        if (job->most_delay || job->repeats > 1 || job->stack > 1 || job->queue) {
            job->backlog_at = (uint32_t)size;
            size += sizeof(Backlog) + (size_t)job->stack * sizeof(PendingRun);
        }
    }
    return (uint32_t)size;
}

static JobBits *job_bits_of(const SkScheduler *scheduler, const SkJob *job, const SkRun *run) {
    return (JobBits *)sk_state(scheduler->node, run) + job->index / 32;
}

static uint32_t bit_of(const SkJob *job) {
    return 1u << job->index % 32;
}

static Backlog *backlog_of(const SkScheduler *scheduler, const SkJob *job, const SkRun *run) {
    return (Backlog *)((char *)sk_state(scheduler->node, run) + job->backlog_at);
}

static bool has_started(const SkScheduler *scheduler, const SkJob *job, const SkRun *run) {
    return job_bits_of(scheduler, job, run)->started & bit_of(job);
}

// Loops over the jobs whose bits are set in `bits`, an expression of `job_bits` that is read afresh
// for each.
#define EACH_JOB_IN(job, bits)                                                                     \
    for (const JobBits *first = sk_state(scheduler->node, run), *job_bits = first;                 \
         job_bits < first + scheduler->word_count; job_bits++)                                     \
        for (uint32_t left = (bits); left; left = (bits) & (left ^ -left))                         \
            for (const SkJob *(job) =                                                              \
                     scheduler->jobs[(job_bits - first) * 32 + __builtin_ctz(left)],               \
                             *once = (job);                                                        \
                 once; once = NULL)
#define EACH_JOB(job) EACH_JOB_IN(job, job_bits->scheduled)

static uint32_t labels_without(const SkScheduler *scheduler, const SkJob *except,
                               const SkRun *run) {
    uint32_t labels = 0;
    EACH_JOB_IN(job, job_bits->started) {
        labels |= job != except ? job->labels : 0;
    }
    return labels;
}

static void pause_job(const SkScheduler *scheduler, const SkJob *job, SkRun *run) {
    job_bits_of(scheduler, job, run)->started &= ~bit_of(job);
    if (job->labels) {
        *(uint32_t *)sk_persistent_state(run, scheduler->labels_at) =
            labels_without(scheduler, job, run);
    }
}

__attribute__((noinline)) static void drop(const SkScheduler *scheduler, const SkJob *job,
                                           SkRun *run) {
    sk_halt(job->node, run);
    pause_job(scheduler, job, run);
    job_bits_of(scheduler, job, run)->scheduled &= ~bit_of(job);
    if (job->backlog_at) {
        *backlog_of(scheduler, job, run) = (Backlog){0};
    }
}

static const SkJob *head_of_queue(const SkScheduler *scheduler, int queue, const SkRun *run) {
    const SkJob *head = NULL;
    int32_t least = INT32_MAX;
    EACH_JOB(job) {
        if (job->queue == queue && backlog_of(scheduler, job, run)->runs->ticket < least) {
            head = job;
            least = backlog_of(scheduler, job, run)->runs->ticket;
        }
    }
    return head;
}

static bool may_start(const SkScheduler *scheduler, const SkJob *job, const SkRun *run) {
    return !job->backlog_at || (sk_this_tick(run) >= backlog_of(scheduler, job, run)->runs->due &&
                                (!job->queue || head_of_queue(scheduler, job->queue, run) == job));
}

static void start_if_due(const SkScheduler *scheduler, const SkJob *job, SkRun *run) {
    if (has_started(scheduler, job, run) || !may_start(scheduler, job, run)) {
        return;
    }
    job_bits_of(scheduler, job, run)->started |= bit_of(job);
    if (!job->labels) {
        return;
    }
    *(uint32_t *)sk_persistent_state(run, scheduler->labels_at) |= job->labels;
    EACH_JOB(other) {
        if (other != job && other->cancelled_by & job->labels) {
            SK_NOTE(run, other->node->id, "is cancelled by a state that appears");
            drop(scheduler, other, run);
        }
    }
}

static int32_t draw_due(const SkJob *job, SkRun *run) {
    const uint32_t spread = (uint32_t)(job->most_delay - job->least_delay);
    return sk_this_tick(run) + job->least_delay +
           (spread ? (int32_t)sk_pcg_below(sk_rng(run), spread + 1) : 0);
}

static int32_t next_ticket(const SkScheduler *scheduler, int queue, const SkRun *run) {
    int32_t last = 0;
    EACH_JOB(job) {
        const Backlog *backlog = backlog_of(scheduler, job, run);
        if (job->queue == queue && backlog->runs[backlog->count - 1].ticket > last) {
            last = backlog->runs[backlog->count - 1].ticket;
        }
    }
    return last + 1;
}

bool sk_schedule(const SkScheduler *scheduler, const SkJob *job, SkRun *run) {
    JobBits *own = job_bits_of(scheduler, job, run);
    Backlog *backlog = backlog_of(scheduler, job, run);
    const bool present = own->scheduled & bit_of(job);
    if (job->stop.test && !present && sk_is_true(&job->stop, run)) {
        return false;
    }
    if (present && (!job->backlog_at || backlog->count == job->stack)) {
        SK_NOTE(run, job->node->id, "is scheduled already");
        return true;
    }
    if (job->blocked_by && job->blocked_by & labels_without(scheduler, job, run)) {
        SK_NOTE(run, job->node->id, "is blocked by a state");
        return false;
    }
    SK_NOTE(run, job->node->id, "is scheduled");
    if (job->backlog_at) {
        const PendingRun pending = {draw_due(job, run),
                                    job->queue ? next_ticket(scheduler, job->queue, run) : 0};
        backlog->runs[backlog->count++] = pending;
    }
    own->scheduled |= bit_of(job);
    start_if_due(scheduler, job, run);
    return true;
}

// A failure ends the repeats too. What comes next of the same job starts on the next tick at best.
__attribute__((noinline)) static void finish_round(const SkScheduler *scheduler, const SkJob *job,
                                                   SkStatus status, SkRun *run) {
    Backlog *backlog = backlog_of(scheduler, job, run);
    const bool again = job->backlog_at && status == SK_SUCCESS && ++backlog->rounds < job->repeats;
    if (!again && (!job->backlog_at || backlog->count == 1)) {
        drop(scheduler, job, run);
        return;
    }
    pause_job(scheduler, job, run);
    if (again) {
        backlog->runs[0].due = draw_due(job, run);
    } else {
        backlog->rounds = 0;
        memmove(backlog->runs, backlog->runs + 1, (size_t)--backlog->count * sizeof(PendingRun));
    }
}

// A job that ends hands the tick to the next in its queue. Jobs after `reached` have yet to be run.
static void run_job(const SkScheduler *scheduler, const SkJob *job, int reached, SkRun *run) {
    while (job) {
        const SkStatus status = sk_try(job->node, run);
        if (status == SK_RUNNING) {
            return;
        }
        finish_round(scheduler, job, status, run);
        const SkJob *next = job->queue ? head_of_queue(scheduler, job->queue, run) : NULL;
        if (!next || next == job) {
            return;
        }
        start_if_due(scheduler, next, run);
        job = next->index <= reached && has_started(scheduler, next, run) ? next : NULL;
    }
}

bool sk_run_jobs(const SkScheduler *scheduler, SkRun *run) {
    // Jobs are stopped and cancelled before any job asks to drive the body.
    EACH_JOB(job) {
        if (job->stop.test && !(scheduler->node->holds_inside && sk_is_held(job->node, run)) &&
            sk_is_true(&job->stop, run)) {
            drop(scheduler, job, run);
        }
    }
    EACH_JOB_IN(job, job_bits->scheduled & ~job_bits->started) {
        start_if_due(scheduler, job, run);
    }
    EACH_JOB_IN(job, job_bits->started) {
        run_job(scheduler, job, job->index, run);
    }
    EACH_JOB(job) {
        return true;
    }
    return false;
}

// The `function` of a term whose detail is a job's index.
typedef struct {
    SkFunction function;
    const SkScheduler *scheduler;
} RunsAloneTest;

static float runs_alone(const SkTerm *term, SkFrame *frame) {
    const SkScheduler *scheduler = ((const RunsAloneTest *)term->function)->scheduler;
    const JobBits *job_bits = (const JobBits *)(frame->memory + term->data);
    const uint32_t index = (uint32_t)term->value.tag;
    uint32_t others = 0;
    for (uint32_t word = 0; word < (uint32_t)scheduler->word_count; word++) {
        others |= job_bits[word].scheduled ^ (word == index / 32 ? 1u << index % 32 : 0);
    }
    return others ? 0 : 1;
}

SkTerm *sk_job_runs_alone(SkBuilder *builder, const SkScheduler *scheduler, int job) {
    RunsAloneTest *test = SK_KEEP(builder, RunsAloneTest, 1);
    *test = (RunsAloneTest){sk_state_test(runs_alone), scheduler};
    return sk_and_terms(
        builder,
        sk_make_reader(&builder->compiler, &test->function, scheduler->node->state_at, job),
        scheduler->jobs[job]->stop.term
            ? sk_condition_is(builder, &scheduler->jobs[job]->stop, false)
            : sk_constant_condition(builder, true));
}
