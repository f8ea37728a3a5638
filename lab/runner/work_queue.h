// The work queue: the games that a list of epochs still lacks, handed out in order.
#pragma once

#include "lab/runner/play.h"

// The games that one epoch still lacks.
typedef struct {
    const LabEpoch *epoch;
    int64_t legend; // 0 when games aren't logged
    int64_t next;   // the number to consider next
    // A bit for each number below `stored_limit` that needs no playing.
    uint8_t *stored;
    int64_t stored_limit;
} LabEpochWork;

typedef struct {
    LabEpochWork *epochs;
    int count, current;
    int64_t missing, reused;
    int64_t stale_epoch; // as in LabProgress
    double least_bytes;  // that the missing games will add, however short they are
} LabWorkQueue;

// Registers the epochs in the database, and finds which of their games it has.
bool lab_work_queue_open(LabWorkQueue *work_queue, LabStore *store, LabEpoch *epochs,
                         int epoch_count, const LabPlan *plan, SkError *error);
// NULL when no game is left.
const LabEpochWork *lab_work_queue_next(LabWorkQueue *work_queue, int64_t *number);
void lab_work_queue_close(LabWorkQueue *work_queue);
