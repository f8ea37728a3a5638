// What a failure within GSL does to the process.
#include "analysis/stats/gsl_errors.h"
#include "tests/unit/support/loading.h"

#include "sim/base/file.h"

#include <gsl/gsl_linalg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void a_failed_step_ends_with_its_reason_and_status_1(void **state) {
    (void)state;
    if (fork() == 0) {
        exit_on_gsl_failure();
        double negative = -1;
        gsl_matrix_view matrix = gsl_matrix_view_array(&negative, 1, 1);
        if (freopen("said", "w", stderr) && setvbuf(stderr, NULL, _IONBF, 0) == 0) {
            gsl_linalg_cholesky_decomp1(&matrix.matrix);
        }
        _exit(0);
    }
    int status = 0;
    wait(&status);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    char *said = sk_read_text("said", &(SkError){0});
    check_contains(said, "not positive definite");
    free(said);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(a_failed_step_ends_with_its_reason_and_status_1)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
