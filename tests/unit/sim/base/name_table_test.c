// The string hash table, with and without regard to letter case.
#include "sim/base/name_table.h"
#include "tests/unit/support/loading.h"

enum {
    NAMES = 300
}; // enough for the table to grow several times

static void check_table(bool case_sensitive) {
    SkArena arena = {0};
    SkNames names = {.case_sensitive = case_sensitive};
    const int each = case_sensitive ? 2 : 1;
    for (int i = 0; i < NAMES; i++) {
        sk_names_add(&names, sk_arena_format(&arena, "name%d", i), &arena);
        sk_names_add(&names, sk_arena_format(&arena, "NAME%d", i), &arena);
    }
    assert_int_equal(names.count, each * NAMES);
    for (int i = 0; i < NAMES; i++) {
        const int first = each * i;
        assert_int_equal(sk_names_find(&names, sk_arena_format(&arena, "name%d", i)), first);
        assert_int_equal(sk_names_find(&names, sk_arena_format(&arena, "NAME%d", i)),
                         first + each - 1);
        assert_int_equal(sk_names_find(&names, sk_arena_format(&arena, "Name%d", i)),
                         case_sensitive ? -1 : first);
    }
    sk_arena_free(&arena);
}

static void names_match_in_any_case_by_default(void **state) {
    (void)state;
    check_table(false);
}

static void a_case_sensitive_table_keeps_spellings_apart(void **state) {
    (void)state;
    check_table(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_match_in_any_case_by_default),
        cmocka_unit_test(a_case_sensitive_table_keeps_spellings_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
