// Actions that choose a place, on generated layouts: attack across water, flee and take_cover.
#include "tests/unit/support/playing.h"

#include <stdlib.h>
#include <string.h>

#define SEES_ALL "'view_angle': 360, 'view_distance': 99"

enum {
    SIDE = 24,
    STRIDE = SIDE + 3
};

static char *cell_in(char *rows, int x, int y) {
    return &rows[y * STRIDE + 1 + x];
}

static void fill(char *rows, int left, int top, int right, int bottom, char with) {
    for (int y = top; y <= bottom; y++) {
        memset(cell_in(rows, left, y), with, (size_t)right - (size_t)left + 1);
    }
}

static int between(SkPcg *rng, int least, int most) {
    return least + (int)sk_pcg_below(rng, (uint32_t)(most - least + 1));
}

// Red does the action, and blue stands where it can be heard.
static Play scene(const char *rows, SkVec2 red, const char *keys, const char *action, SkVec2 blue) {
    return play_text("{'map': [%s], 'time_limit': 60,"
                     " 'red': {'base': [%f, %f], 'ai': <<{'do': '%s'}>>,"
                     "  'agents': [{'type': 'soldier', 'at': [%f, %f], " SEES_ALL ", %s}]},"
                     " 'blue': {'base': [%f, %f], 'ai': <<{'do': 'idle'}>>,"
                     "  'agents': [{'type': 'soldier', 'at': [%f, %f], 'tags': ['loud']}]}}",
                     rows, (double)red.x, (double)red.y, action, (double)red.x, (double)red.y, keys,
                     (double)blue.x, (double)blue.y, (double)blue.x, (double)blue.y);
}

// How red's first action ends; SK_SPAN_GAME_OVER if it lasts the game.
static SkSpanEnd first_ending(Play *play) {
    while (true) {
        sk_game_step(play->game);
        const SkStepLog log = sk_game_log(play->game);
        for (const SkSpan *span = log.spans; span < log.spans + log.span_count; span++) {
            if (span->agent == 0) {
                return span->end;
            }
        }
    }
}

// Blue's island has walls on all sides but, in most layouts, one.
static void attack_finds_a_firing_spot_or_fails(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(14, 1);
    for (int layout = 0; layout < 40; layout++) {
        char *rows = random_map_rows(&rng, SIDE, SIDE, 0, 1);
        const int x = between(&rng, 9, 14), y = between(&rng, 9, 14), open = layout % 5;
        fill(rows, x - 3, y - 3, x + 3, y + 3, '#');
        if (open < 4) {
            fill(rows, x - (open == 0 ? 3 : 1), y - (open == 1 ? 3 : 1), x + (open == 2 ? 3 : 1),
                 y + (open == 3 ? 3 : 1), '~');
        }
        *cell_in(rows, x, y) = '.';
        const SkVec2 red = {(float)x - 4.5f, (float)(y + between(&rng, -3, 3)) + 0.5f};
        Play play = scene(rows, red, layout % 2 ? "'accuracy': 1, 'radius': 0.8" : "'accuracy': 1",
                          "attack(nearest_enemy)", sk_node_centre(sk_cell(x, y), 1));
        const SkSpanEnd end = first_ending(&play);
        assert_int_equal(end == SK_SPAN_FAILURE, open == 4);
        assert_int_equal(sk_alive(play_body(&play, 1)), open == 4);
        play_close(&play);
        free(rows);
    }
}

// A pocket of crates opens toward the threat. Red starts before it or in it.
static void flight_leaves_corners_and_passes_dead_ends(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(14, 2);
    for (int layout = 0; layout < 40; layout++) {
        char *rows = random_map_rows(&rng, SIDE, SIDE, 0, 1);
        const int depth = between(&rng, 2, 5), half = between(&rng, 0, 2), y = between(&rng, 9, 14);
        fill(rows, 8, y - half - 1, 8 + depth, y + half + 1, '+');
        fill(rows, 8, y - half, 7 + depth, y + half, '.');
        const SkVec2 threat = {2.5f, (float)y + 0.5f};
        Play play = scene(rows, (SkVec2){(float)between(&rng, 6, 8) + 0.5f, threat.y}, "'speed': 3",
                          layout % 2 ? "flee(nearest_enemy)" : "evade(nearest_enemy)", threat);
        play_ticks(&play, 120, SK_EVENT_HIT);
        assert_true(sk_distance(sk_position(play_body(&play, 0)), threat) > 18);
        assert_int_equal(SK_FIELD(play_body(&play, 0), stuck_ticks), 0);
        play_close(&play);
        free(rows);
    }
}

static void bodies_of_any_size_take_cover(void **state) {
    (void)state;
    const char *const sizes[] = {"'radius': 0.4", "'radius': 0.7", "'radius': 1", "'radius': 1.4"};
    SkPcg rng = sk_pcg_seed(14, 3);
    for (int layout = 0; layout < 40; layout++) {
        char *rows = random_map_rows(&rng, SIDE, SIDE, 0, 1);
        const int x = between(&rng, 9, 13), y = between(&rng, 9, 14);
        fill(rows, x, y - 2, x, y + 2, '+');
        Play play =
            scene(rows, (SkVec2){(float)(x - between(&rng, 4, 7)), (float)between(&rng, 8, 16)},
                  sizes[layout % 4], "take_cover", (SkVec2){22.5f, (float)y + 0.5f});
        assert_int_equal(first_ending(&play), SK_SPAN_SUCCESS);
        const SkVec2 at = sk_position(play_body(&play, 0));
        const float gap = (float)x - at.x - SK_STAT(play_body(&play, 0), radius);
        assert_true(gap > -0.01f && gap < 1 && fabsf(at.y - (float)y - 0.5f) < 4.5f);
        play_close(&play);
        free(rows);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attack_finds_a_firing_spot_or_fails),
        cmocka_unit_test(flight_leaves_corners_and_passes_dead_ends),
        cmocka_unit_test(bodies_of_any_size_take_cover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
