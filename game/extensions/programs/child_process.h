// A child process that is spoken to in lines of text. Every wait has a timeout.
#pragma once

#include "sim/base/error.h"

#include <sys/types.h>

enum {
    SK_MAX_REPLY_BYTES = 16 * 1024 * 1024
};

// What ends a wait.
typedef struct {
    int timeout_ms;
    bool (*interrupted)(void); // may be NULL
} SkChildLimits;

// A zeroed one isn't running.
typedef struct {
    pid_t pid, watchdog;
    SkChildLimits limits;
    int input, output;
    int input_read_end; // kept open here too, so that writing to a dead child raises no SIGPIPE
    int watchdog_input; // closing it makes the watchdog kill the group
    size_t sent_ahead;  // bytes of the next line
    char *reply;
    size_t length, capacity;
} SkChild;

bool sk_child_interrupted(const SkChildLimits *limits);

// On failure, these say what the child did: "exited with status 1".
bool sk_child_start(SkChild *child, const char *command, SkChildLimits limits, SkError *error);
bool sk_child_send(SkChild *child, const char *line, SkError *error);
// Whether a line answers something earlier, and is to be passed over.
typedef bool SkIsLate(const void *context, const char *line);
// The answer is valid until the next call. NULL on failure.
const char *sk_child_ask(SkChild *child, const char *line, SkIsLate *is_late, const void *context,
                         SkError *error);
// Waits until it has dealt with every line so far, and discards what it has written. `first` is the
// first byte of the next line. False if it has ended, or doesn't read on.
bool sk_child_catch_up(SkChild *child, char first);
// Ends it and whatever it started. If `gently`, it first gets a moment to leave by itself.
void sk_child_stop(SkChild *child, bool gently);
