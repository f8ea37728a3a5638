#include "analysis/stats/failures.h"

#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <stdlib.h>

static void leave(const char *reason, const char *file, int line, int code) {
    (void)file, (void)line, (void)code;
    fprintf(stderr, "the statistics can't be worked out: %s; the games stored so far are safe\n",
            reason);
    _Exit(EXIT_FAILURE);
}

void exit_on_gsl_failure(void) {
    gsl_set_error_handler(leave);
}
