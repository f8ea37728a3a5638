// A game is a function of its match, seed and number, and of nothing else.
#include "game/loop/inspect.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>

static void neither_caches_nor_logging_change_a_game(void **state) {
    (void)state;
    Play warm = play_shipped("arena", "bt", "utility", false);
    for (uint64_t game = 1; game <= 20; game++) {
        Play cold = play_shipped("arena", "bt", "utility", true);
        assert_int_equal(play_out(&cold, 3, game).hash, play_out(&warm, 3, game).hash);
        play_close(&cold);
    }
    play_close(&warm);
}

static void knowing_more_of_allies_changes_no_game(void **state) {
    (void)state;
    Play lazy = play_shipped("yardstick-5v5", NULL, NULL, false);
    Play eager = play_shipped("yardstick-5v5", NULL, NULL, false);
    assert_false(lazy.world->def.tracks_allies[SK_RED]);
    sk_game_destroy(eager.game);
    eager.game = sk_game_create_watched(eager.match);
    eager.world = eager.game->world;
    assert_true(eager.world->def.tracks_allies[SK_RED]);
    for (uint64_t game = 1; game <= 50; game++) {
        assert_int_equal(play_out(&lazy, 1, game).hash, play_out(&eager, 1, game).hash);
    }
    play_close(&lazy);
    play_close(&eager);
}

// Restoring works everything out afresh, so this also shows that skipped work is never missed.
static void check_handing_over(const char *scenario, const char *lineup, int games, int every) {
    Play plays[] = {play_shipped(scenario, lineup, lineup, false),
                    play_shipped(scenario, lineup, lineup, false)};
    void *snapshot = sk_alloc(sk_game_snapshot_size(plays[0].game), 1);
    for (uint64_t game = 1; game <= (uint64_t)games; game++) {
        const uint64_t expected = play_out(&plays[1], 1, game).hash;
        sk_game_reset(plays[0].game, 1, game);
        int holder = 0;
        for (int tick = 1; sk_game_step(plays[holder].game); tick++) {
            if (tick % every == 0) {
                sk_game_snapshot(plays[holder].game, snapshot);
                holder = !holder;
                sk_game_restore(plays[holder].game, snapshot);
            }
        }
        assert_int_equal(sk_game_result(plays[holder].game).hash, expected);
    }
    free(snapshot);
    play_close(&plays[0]);
    play_close(&plays[1]);
}

static void a_snapshot_is_the_whole_game(void **state) {
    (void)state;
    check_handing_over("yardstick-5v5", NULL, 30, 1);
    check_handing_over("arena", "fsm,all.expertise=0.8", 10, 1);
    check_handing_over("yardstick-100v100", NULL, 1, 7);
}

static void a_game_without_chance_has_one_hash(void **state) {
    (void)state;
    Play play = play_text(
        "{'map': [" OPEN_ROWS "], 'types': {'soldier': {'accuracy': 1}}, 'red': {'base': [1, 1],"
        "'ai': 'stand-and-fire', 'agents': [{'type': 'soldier', 'at': [2.5, 0.5]},"
        "{'type': 'soldier', 'at': [3.5, 3.5]}]}, 'blue': {'base': [9, 2], 'ai': 'stand-and-fire',"
        "'agents': [{'type': 'soldier', 'at': [8.5, 2.5]}]}}");
    const uint64_t first = play_out(&play, 1, 1).hash;
    for (uint64_t game = 2; game <= 20; game++) {
        assert_int_equal(play_out(&play, game, game).hash, first);
    }
    play_close(&play);
}

static void armies_do_not_jam(void **state) {
    (void)state;
    Play play = play_shipped("yardstick-1000v1000", NULL, NULL, false);
    play_ticks(&play, 500, SK_EVENT_HIT);
    int64_t stuck = 0;
    for (int agent = 0; agent < play.match->scenario.agent_count; agent++) {
        stuck += SK_FIELD(play_body(&play, agent), stuck_ticks);
    }
    assert_true(stuck < play.world->progress->agent_ticks / 100);
    play_close(&play);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_caches_nor_logging_change_a_game),
        cmocka_unit_test(knowing_more_of_allies_changes_no_game),
        cmocka_unit_test(a_snapshot_is_the_whole_game),
        cmocka_unit_test(a_game_without_chance_has_one_hash),
        cmocka_unit_test(armies_do_not_jam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
