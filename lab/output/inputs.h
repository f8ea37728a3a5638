// The files that this process has read, so that no output replaces one of them.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

// From now on, notes each file that sk_read_text() opens. Call it before any thread starts.
void lab_track_inputs(void);
bool lab_is_input(const struct stat *file);
