// The games that a list of epochs still lacks, handed out in order.
#pragma once

#include "lab/runner/play.h"

typedef struct {
    const LabEpoch *epoch;
    int64_t legend; // 0 when games aren't logged
    int64_t next;   // the number to consider next
    // A bit for each number below `stored_limit` that needs no playing.
    uint8_t *stored;
    int64_t stored_limit;
} LabErrand;

typedef struct {
    LabErrand *errands;
    int count, current;
    int64_t missing, reused;
    int64_t stale_epoch; // as in LabProgress
    double least_bytes;  // that the missing games will add, however short they are
} LabWorkQueue;

// Enters the epochs in the database, and looks at what it has of them.
bool lab_work_queue_open(LabWorkQueue *work_queue, LabStore *store, LabEpoch *epochs,
                         int epoch_count, const LabPlan *plan, SkError *error);
// NULL when no game is left.
const LabErrand *lab_work_queue_next(LabWorkQueue *work_queue, int64_t *number);
void lab_work_queue_close(LabWorkQueue *work_queue);
