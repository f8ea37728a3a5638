// Paths made fit to publish.
#include "sim/base/portable_paths.h"
#include "tests/unit/support/loading.h"

#include <stdlib.h>

static void absolute_paths_in_a_text_tell_nothing_of_their_owner(void **state) {
    (void)state;
    static const char *const CASES[][3] = {
        {"/tmp/ann/p", "run /tmp/ann/p/a.json --db=/tmp/ann/r/a.db", "run ./a.json --db=../r/a.db"},
        {"/tmp/ann/p/", "x:/tmp/ann/p/a,tank=/tmp/ann/pp/b(n=1)", "x:./a,tank=../pp/b(n=1)"},
        {"/tmp/ann/a b", "'/tmp/ann/a b/c d' '/tmp/ann/a b'", "'./c d' '.'"},
        {"/tmp/ann", "--out /tmp/ann --quiet", "--out . --quiet"},
        {"/tmp/other", "/tmp/ann/p/a.json", "$HOME/p/a.json"},
        {"/tmp/ann/p", "/tmp/work/ann/annals /dev/ann",
         "../../work/$USER/annals ../../../dev/$USER"},
        {"/", "/dev/null", "./dev/null"},
        {"/tmp/ann", "a/tmp/b 1/3 hp /2/3 x / y https://x/y",
         "a/tmp/b 1/3 hp /2/3 x / y https://x/y"},
    };
    setenv("HOME", "/tmp/ann", 1);
    setenv("USER", "ann", 1);
    SkArena arena = {0};
    for (size_t i = 0; i < SK_COUNT(CASES); i++) {
        assert_string_equal(sk_paths_portable(CASES[i][1], CASES[i][0], &arena), CASES[i][2]);
    }
    assert_string_equal(sk_paths_expand("$HOME/a,b=../$USER/$USERS", &arena),
                        "/tmp/ann/a,b=../ann/$USERS");
    assert_string_equal(sk_path_relative("/a/b c/d", "/a/b", &arena), "../b c/d");
    sk_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(absolute_paths_in_a_text_tell_nothing_of_their_owner)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
