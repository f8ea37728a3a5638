// Worker threads that sleep on a semaphore each.
#include "game/env/workers.h"

#include "sim/base/memory.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    SkWorkers *workers;
    int index;
    pthread_t thread;
    sem_t start;
} Worker;

struct SkWorkers {
    void (*work)(void *context, int index);
    void *context;
    pid_t process;
    int count;
    bool ending;
    sem_t done;
    Worker all[]; // the first is the caller's, and has no thread
};

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) { // a signal came
    }
}

static void *serve(void *argument) {
    Worker *worker = argument;
    SkWorkers *workers = worker->workers;
    for (wait_for(&worker->start); !workers->ending; wait_for(&worker->start)) {
        workers->work(workers->context, worker->index);
        sem_post(&workers->done);
    }
    return NULL;
}

SkWorkers *sk_workers_create(int count, void (*work)(void *context, int index), void *context,
                             SkError *error) {
    SkWorkers *workers = sk_alloc(1, sizeof *workers + (size_t)count * sizeof(Worker));
    *workers = (SkWorkers){work, context, getpid(), .count = 1};
    sem_init(&workers->done, 0, 0);
    for (; workers->count < count; workers->count++) {
        Worker *worker = &workers->all[workers->count];
        *worker = (Worker){workers, .index = workers->count};
        sem_init(&worker->start, 0, 0);
        const int status = pthread_create(&worker->thread, NULL, serve, worker);
        if (status != 0) {
            sk_fail(error, "can't start a thread: %s", strerror(status));
            sk_workers_destroy(workers);
            return NULL;
        }
    }
    return workers;
}

// The child of a fork() has none of its parent's threads.
static int threads_here(const SkWorkers *workers) {
    return workers->count > 1 && getpid() == workers->process ? workers->count : 1;
}

void sk_workers_destroy(SkWorkers *workers) {
    if (workers) {
        workers->ending = true;
        for (int index = threads_here(workers) - 1; index > 0; index--) {
            sem_post(&workers->all[index].start);
            pthread_join(workers->all[index].thread, NULL);
        }
        free(workers);
    }
}

void sk_workers_run(SkWorkers *workers) {
    const int threads = threads_here(workers);
    for (int index = 1; index < threads; index++) {
        sem_post(&workers->all[index].start);
    }
    workers->work(workers->context, 0);
    for (int index = threads; index < workers->count; index++) {
        workers->work(workers->context, index);
    }
    for (int index = 1; index < threads; index++) {
        wait_for(&workers->done);
    }
}
