// Reading tile maps.
#include "sim/base/build_info.h"
#include "sim/base/file.h"
#include "tests/unit/support/loading.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define HEADER "type octile\nheight 2\nwidth 5\nmap\n"

static void maps_as_people_save_them(void **state) {
    (void)state;
    static const char *const FORMS[] = {
        HEADER ".GS#@\nOT~W+\n",
        HEADER ".GS#@\nOT~W+",
        "\xEF\xBB\xBFtype octile\r\nheight 2\r\nwidth 5\r\nmap\r\n.GS#@\r\nOT~W+\r\n\r\n",
        "type octile\rheight 2\rwidth 5\rmap\r.GS#@\rOT~W+\r",
        "\nTYPE Octile \nWidth\t5\n Height  2 \n\nMAP\n.gs#@ \t\n\not~w+\n\n",
    };
    static const uint8_t CELLS[] = {SK_FLOOR, SK_FLOOR, SK_FLOOR, SK_WALL,  SK_WALL,
                                    SK_WALL,  SK_WALL,  SK_WATER, SK_WATER, SK_COVER};
    SkArena arena = {0};
    for (size_t i = 0; i < SK_COUNT(FORMS); i++) {
        put_file("m.map", "%s", FORMS[i]);
        SkMap map;
        assert_true(sk_map_load(&map, "m.map", &arena, &(SkError){0}));
        assert_int_equal(map.width, 5);
        assert_int_equal(map.height, 2);
        assert_memory_equal(map.cells, CELLS, sizeof CELLS);
        assert_memory_equal(sk_map_floor(&map, &arena).open, "\1\1\1\0\0\0\0\0\0", sizeof CELLS);
    }
    sk_arena_free(&arena);
}

static void faults_are_named(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", "m.map: line 1: a map file starts with"},
        {".....\n.....\n", "m.map: line 1: a map file starts with"},
        {"type octile\nheight 2\nmap\n", "m.map: line 3: a map file starts with"},
        {"height 2\nheight 2\n", "line 2: this size is repeated"},
        {"height 4097\n", "line 1: \"height 4097\": use a whole number from 1 to 4096"},
        {"width -3\n", "use a whole number from 1 to 4096"},
        {HEADER ".....\n....\n", "line 6: this row has 4 cells, but the map is 5 wide"},
        {HEADER "......\n.....\n", "line 5: this row has 6 cells"},
        {HEADER ".....\n..x..\n", "line 6: \"x\" in column 3 is no terrain"},
        {HEADER ".....\n", "the height is 2, but the map ends after 1 rows"},
        {HEADER ".....\n.....\n.....\n", "line 7: the height is 2, but the map has more rows"},
    };
    SkArena arena = {0};
    for (size_t i = 0; i < SK_COUNT(CASES); i++) {
        put_file("m.map", "%s", CASES[i][0]);
        SkError error = {0};
        assert_false(sk_map_load(&(SkMap){0}, "m.map", &arena, &error));
        check_contains(error.text, CASES[i][1]);
    }
    sk_arena_free(&arena);
}

// Their floor is all dots, and their headers have none.
static void moving_ai_maps_keep_their_floor(void **state) {
    (void)state;
    SkArena arena = {0};
    glob_t found;
    const char *pattern = sk_arena_format(&arena, "%s/../shared/movingai/*.map", sk_home());
    const bool present = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; present && i < found.gl_pathc; i++) {
        SkMap map;
        SkError error = {0};
        assert_true(sk_map_load(&map, found.gl_pathv[i], &arena, &error));
        char *text = sk_read_text(found.gl_pathv[i], &error);
        int cell = 0;
        for (const char *c = strstr(text, "\nmap") + strlen("\nmap"); *c; c++) {
            if (*c > ' ') {
                assert_int_equal(map.cells[cell++] == SK_FLOOR, *c == '.');
            }
        }
        assert_int_equal(cell, map.width * map.height);
        free(text);
    }
    globfree(&found);
    sk_arena_free(&arena);
    if (!present) {
        skip();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LOADING_TEST(maps_as_people_save_them),
        LOADING_TEST(faults_are_named),
        cmocka_unit_test(moving_ai_maps_keep_their_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
