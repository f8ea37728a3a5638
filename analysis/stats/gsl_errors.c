// The error handler for the GNU Scientific Library.
#include "analysis/stats/gsl_errors.h"

#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <stdlib.h>

static void report_and_exit(const char *reason, const char *file, int line, int code) {
    (void)file, (void)line, (void)code;
    fprintf(stderr, "the statistics can't be worked out: %s; the games stored so far are safe\n",
            reason);
    _Exit(EXIT_FAILURE);
}

void exit_on_gsl_failure(void) {
    gsl_set_error_handler(report_and_exit);
}
