// Error handling for GSL, whose own handler would abort with a core dump and its source's name.
#pragma once

// From now on, one ends the process with a message and status 1, as running out of memory does.
// Callers of GSL then need check no status: no figure is ever made from a failed step.
void exit_on_gsl_failure(void);
