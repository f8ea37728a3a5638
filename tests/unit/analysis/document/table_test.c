// Tables: their numbers and escaping, and the timings that fill them.
#include "analysis/bench/bench.h"
#include "analysis/stats/missing.h"

#include <locale.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void assert_written(void (*write)(const Table *, FILE *), const char *expected) {
    static const Column COLUMNS[] = {
        {.title = "name"}, {"score", COLUMN_PERCENT, 1, false}, {"Elo", COLUMN_SIGNED, 0, true}};
    SkArena arena = {0};
    Table *table = table_create(&arena, "t", "T", COLUMNS, SK_COUNT(COLUMNS));
    table_text(table, "%s", "=a_b|<i>\"é\"&\\\x1b\xff");
    table_number(table, 0.12345);
    table_interval(table, -1234.5678, 2);
    table_text(table, "none");
    table_number(table, MISSING);
    table_interval(table, MISSING, MISSING);
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    write(table, out);
    fclose(out);
    if (!strstr(text, expected)) {
        fail_msg("%s\nlacks\n%s", text, expected);
    }
    free(text);
    sk_arena_free(&arena);
}

static void each_format_keeps_text_as_text(void **state) {
    (void)state;
    assert_written(table_write_csv, "\"name\",\"score\",\"Elo low\",\"Elo high\"\n"
                                    "\"'=a_b|<i>\"\"é\"\"&\\??\",0.12345,-1234.5678,2\n"
                                    "\"none\",,,\n");
    assert_written(table_write_markdown,
                   "| --- | ---: | ---: |\n"
                   "| =a\\_b\\|\\<i\\>\"é\"\\&\\\\?? | 12.3% | -1,235 to +2 |\n| none | - | - |\n");
    assert_written(table_write_html,
                   "<tr><td>=a_b|&lt;i&gt;&quot;é&quot;&amp;\\?\?</td><td class=n>12.3%</td>");
    assert_written(table_write_latex, "=a\\_b\\textbar{}\\textless{}i\\textgreater{}\"é\"\\&"
                                      "\\textbackslash{}?? & 12.3\\% & -1,235 to +2 \\\\\n");
}

static void numbers_read_well(void **state) {
    (void)state;
    SkArena arena = {0};
    assert_string_equal(format_number(&arena, COLUMN_FIXED, 1, 1234567.89), "1,234,567.9");
    assert_string_equal(format_number(&arena, COLUMN_SIGNED, 0, -0.2), "0");
    assert_string_equal(format_number(&arena, COLUMN_SIGNIFICANT, 3, 0.012345), "0.0123");
    assert_string_equal(format_number(&arena, COLUMN_SIGNIFICANT, 3, 12345.6), "12,346");
    assert_string_equal(format_number(&arena, COLUMN_P_VALUE, 0, 1e-9), "<0.001");
    assert_string_equal(format_number(&arena, COLUMN_FIXED, 0, HUGE_VAL), "-");
    sk_arena_free(&arena);
}

static void a_rate_turns_the_quartiles_round(void **state) {
    (void)state;
    const Timing rate = timing_rate(timing_of((double[]){8, 1, 4, 100, 2}, 5), 16);
    assert_true(rate.median == 4 && rate.low == 2 && rate.high == 8 && rate.repeats == 5 &&
                rate.is_rate);
}

static void quartiles_lie_between_the_nearest_values(void **state) {
    (void)state;
    double values[100];
    for (size_t count = 1; count <= SK_COUNT(values); count++) {
        for (size_t i = 0; i < count; i++) {
            values[i] = (double)(i * 101 % count);
        }
        const Timing found = timing_of(values, count);
        const double range = (double)count - 1;
        assert_true(found.low == range / 4 && found.median == range / 2 &&
                    found.high == 3 * range / 4);
    }
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_keeps_text_as_text),
        cmocka_unit_test(numbers_read_well),
        cmocka_unit_test(quartiles_lie_between_the_nearest_values),
        cmocka_unit_test(a_rate_turns_the_quartiles_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
