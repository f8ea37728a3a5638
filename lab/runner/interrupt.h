// SIGINT and SIGTERM as a request to finish cleanly.
#pragma once

#include <stdbool.h>

// Blocks both signals, in this thread and those that it starts; poll with lab_interrupted().
void lab_defer_interrupts(void);
// Whether either signal came. Safe in any thread. Once true, it stays true.
bool lab_interrupted(void);
