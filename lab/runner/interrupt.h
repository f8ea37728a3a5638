// SIGINT and SIGTERM as a request to finish cleanly.
#pragma once

#include <stdbool.h>

// From now on both signals wait, in this thread and those that it starts, to be asked about.
void lab_defer_interrupts(void);
// Any thread may ask. Once true, it stays true.
bool lab_interrupted(void);
