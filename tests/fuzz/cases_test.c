// Replays the seeds of the fuzz targets, and every input that once broke one.
#include "sim/base/build_info.h"
#include "sim/base/memory.h"
#include "tests/fuzz/targets.h"

#include <glob.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

static void replay_cases(void **state) {
    const FuzzTarget *target = *state;
    char *pattern = sk_format("%s/tests/fuzz/cases/%s/*", sk_home(), target->name);
    glob_t cases;
    assert_int_equal(glob(pattern, 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        char bytes[16384];
        FILE *file = fopen(cases.gl_pathv[i], "rb");
        const size_t size = fread(bytes, 1, sizeof bytes, file);
        assert_true(feof(file));
        fclose(file);
        fuzz_run(target, bytes, size);
    }
    globfree(&cases);
    free(pattern);
}

int main(void) {
    int failures = 0;
    for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++) {
        const struct CMUnitTest tests[] = {
            {target->name, replay_cases, .initial_state = (void *)target}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
