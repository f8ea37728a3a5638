// Decision cost, measured on clocks that the test drives.
#include "analysis/experiments/compare/decision_cost.h"
#include "game/loop/phase_timer.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>
#include <time.h>

enum {
    READING = 20, // nanoseconds that a reading of either clock takes
    AGENTS = 7    // a side, in the arena
};

static int64_t wall_time, cpu_time;

static void work(int64_t nanoseconds) {
    wall_time += nanoseconds;
    cpu_time += nanoseconds;
}

// Stands in for the C library's.
int clock_gettime(clockid_t clock_id, struct timespec *tp) {
    work(READING);
    const int64_t now = clock_id == CLOCK_THREAD_CPUTIME_ID ? cpu_time : wall_time;
    *tp = (struct timespec){now / 1000000000, now % 1000000000};
    return 0;
}

static int ascending(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

static void check_near(double value, double expected, double tolerance) {
    if (!(fabs(value - expected) <= tolerance)) {
        fail_msg("%g is not within %g of %g", value, tolerance, expected);
    }
}

static void maybe_preempt(SkPcg *rng) {
    wall_time += sk_pcg_below(rng, 20) == 0 ? 20000 + sk_pcg_below(rng, 4000000) : 0;
}

static void heavy_ticks_count_and_preemption_does_not(void **state) {
    (void)state;
    enum {
        GAMES = 5,
        TICKS = 400
    };
    static SkPhaseTimer timer;
    static int64_t red_ticks[GAMES * TICKS];
    Play play = play_shipped("arena", "bt", "bt", false);
    SkPcg rng = sk_pcg_seed(3, 0);
    CostTotals red = {0}, blue = {0};
    int64_t red_total = 0;
    for (int game = 0; game < GAMES; game++) {
        sk_game_reset(play.game, 1, 1);
        sk_start_phase_timer(&timer, play.game);
        for (int tick = 0; tick < TICKS; tick++) {
            const int64_t time =
                tick % 25 ? 200 + sk_pcg_below(&rng, 300) : 50000 + sk_pcg_below(&rng, 900000);
            red_ticks[game * TICKS + tick] = time;
            red_total += time;
            maybe_preempt(&rng);
            sk_time_tick(&timer, play.game);
            work(time);
            maybe_preempt(&rng);
            sk_time_phase(&timer, SK_PHASE_DECIDE_RED);
            work(7000);
            maybe_preempt(&rng);
            sk_time_phase(&timer, SK_PHASE_DECIDE_BLUE);
        }
        const LabResult result = {.result.timing = sk_phase_timer_totals(&timer)};
        cost_add_game(&red, &result, SK_RED);
        CostTotals one = {0};
        cost_add_game(&one, &result, SK_BLUE);
        cost_add(&blue, &one);
        cost_free(&one);
    }
    qsort(red_ticks, SK_COUNT(red_ticks), sizeof *red_ticks, ascending);
    const int64_t p99 = red_ticks[GAMES * TICKS * 99 / 100 - 1];
    check_near(cost_of(&red).mean * AGENTS * GAMES * TICKS / (double)red_total, 1, 0.001);
    check_near(cost_of(&red).tick_p99 / (double)p99, 1, 1.0 / 16);
    check_near(cost_of(&blue).mean, 7000.0 / AGENTS, 1);
    check_near(cost_of(&blue).tick_p99 / 7000, 1, 1.0 / 16);
    cost_free(&red);
    cost_free(&blue);
    play_close(&play);
}

static void every_tick_of_a_timed_game_is_timed_and_none_of_the_next(void **state) {
    (void)state;
    static SkPhaseTimer timer;
    Play play = play_shipped("arena", "bt", "fsm", false);
    sk_game_reset(play.game, 1, 1);
    sk_start_phase_timer(&timer, play.game);
    while (sk_game_step(play.game)) {
    }
    const SkGameResult result = sk_game_result(play.game);
    assert_int_equal(play_out(&play, 1, 1).hash, result.hash);
    const SkTiming timing = sk_phase_timer_totals(&timer);
    assert_int_equal(timing.agent_ticks[SK_RED] + timing.agent_ticks[SK_BLUE], result.agent_ticks);
    assert_int_equal(sk_tick_times_at(timing.tick_times[SK_RED], 0).ticks, result.ticks);
    play_close(&play);
}

static void a_bin_holds_the_times_from_its_start_to_the_next(void **state) {
    (void)state;
    for (int bin = 0; bin < SK_TIME_BINS; bin++) {
        const int64_t start = sk_time_bin_start(bin), end = sk_time_bin_start(bin + 1);
        assert_int_equal(sk_time_bin(start), bin);
        assert_int_equal(sk_time_bin(end - 1), bin);
        assert_true(end - start == 1 || 16 * (end - start) <= start);
    }
    assert_int_equal(sk_time_bin(INT64_MAX), SK_TIME_BINS - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heavy_ticks_count_and_preemption_does_not),
        cmocka_unit_test(every_tick_of_a_timed_game_is_timed_and_none_of_the_next),
        cmocka_unit_test(a_bin_holds_the_times_from_its_start_to_the_next)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
