// The thread pool, a parallel for loop, and the count of cores.
#include "lab/runner/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SECOND = 1000000000,
    WATCH_PERIOD = SECOND / 10
};

double lab_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / SECOND;
}

static void *work(void *argument) {
    const LabThreadPool *thread_pool = argument;
    thread_pool->work(thread_pool->context);
    return NULL;
}

static bool ends_within_period(pthread_t thread) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (deadline.tv_nsec + WATCH_PERIOD) / SECOND;
    deadline.tv_nsec = (deadline.tv_nsec + WATCH_PERIOD) % SECOND;
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

bool lab_thread_pool_run(const LabThreadPool *thread_pool, SkError *error) {
    pthread_t *threads = sk_alloc((size_t)thread_pool->size, sizeof *threads);
    int started = 0, status = 0;
    while (started < thread_pool->size && status == 0) {
        status = pthread_create(&threads[started], NULL, work, (void *)thread_pool);
        started += status == 0;
    }
    for (int i = 0; i < started; i++) {
        while (!ends_within_period(threads[i])) {
            if (thread_pool->watch) {
                thread_pool->watch(thread_pool->context);
            }
        }
    }
    free(threads);
    return started > 0 || status == 0 ||
           sk_fail(error, "can't start a thread: %s", strerror(status));
}

int lab_cores(void) {
    cpu_set_t cores;
    // This fails only when there are more cores than a cpu_set_t holds.
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

typedef struct {
    size_t count;
    void (*task)(void *context, size_t index);
    void *context;
    atomic_size_t next;
} Tasks;

static void take_tasks(void *context) {
    Tasks *tasks = context;
    for (size_t index; (index = tasks->next++) < tasks->count;) {
        tasks->task(tasks->context, index);
    }
}

void lab_parallel_for(size_t count, void (*task)(void *context, size_t index), void *context) {
    Tasks tasks = {count, task, context, 0};
    const int cores = lab_cores();
    const LabThreadPool thread_pool = {count < (size_t)cores ? (int)count : cores, take_tasks, NULL,
                                       &tasks};
    if (!lab_thread_pool_run(&thread_pool, &(SkError){0})) {
        take_tasks(&tasks);
    }
}
