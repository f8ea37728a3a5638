// The forward model: what a sample holds, and that it predicts a game with no fog or luck exactly.
#include "game/search/forward_model.h"
#include "tests/unit/support/near.h"
#include "tests/unit/support/scenes.h"

#include <stdlib.h>

#define DUEL(red_x, blue_x)                                                                        \
    SQUAD("red", 2.5, DO("attack(nearest_enemy)"), SOLDIER_AT(red_x, "'damage': 15,"), "")         \
    "," SQUAD("blue", 27.5, DO("attack(nearest_enemy)"), SOLDIER_AT(blue_x, ""), "")

static const SkBrain *action(SkForwardModel *model, const char *text) {
    SkError error = {0};
    const SkBrain *brain = sk_forward_action(model, text, &error);
    assert_string_equal(error.text, "");
    return brain;
}

static void with_no_fog_or_luck_it_predicts_the_game(void **state) {
    (void)state;
    Play play = scene(DUEL(8.5, 19.5));
    play_ticks(&play, 13, SK_EVENT_HIT);
    SkForwardModel *model = sk_forward_model(play.game, SK_RED);
    sk_forward_sample(model, 1);
    sk_forward_give(model, 1, action(model, "attack(nearest_enemy)"));
    bool goes_on = true;
    while (goes_on) {
        goes_on = sk_game_step(play.game);
        assert_int_equal(sk_forward_play(model, 1), 1);
        for (int agent = 0; agent < 2; agent++) {
            const SkEnvAgent real = sk_describe_agent(play.game, agent);
            assert_true(sk_forward_agent(model, agent).health == real.health);
            assert_near(sk_forward_agent(model, agent).at.x, real.at.x, 1e-4f);
        }
    }
    // Red needs 7 shots of 15, and takes as many of 10.
    const SkForwardScore score = sk_forward_score(model);
    assert_true(score.over && score.result == 1 && score.health[0] == 30 && score.health[1] == 0);
    assert_int_equal(sk_forward_play(model, 5), 0);
    play_close(&play);
}

static void a_rival_stands_idle_until_it_is_given_a_brain(void **state) {
    (void)state;
    Play play = scene(DUEL(10.5, 15.5));
    SkForwardModel *model = sk_forward_model(play.game, SK_BLUE);
    sk_forward_sample(model, 1);
    sk_forward_play(model, 1000);
    const SkForwardScore score = sk_forward_score(model);
    assert_true(score.result == 1 && score.health[0] == 100);
    assert_false(sk_forward_give(model, 2, action(model, "idle")));
    assert_false(sk_forward_give(model, 0, NULL));
    play_close(&play);
}

static void an_unknown_enemy_is_guessed_out_of_sight(void **state) {
    (void)state;
    Play play = scene(DUEL(2.5, 27.5));
    play_ticks(&play, 100, SK_EVENT_HIT);
    SkForwardModel *model = sk_forward_model(play.game, SK_RED);
    float least = INFINITY, most = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        sk_forward_sample(model, seed);
        const SkVec2 at = sk_forward_agent(model, 1).at;
        assert_true(sk_distance2(at, (SkVec2){2.5f, 2.5f}) > 12 * 12);
        least = sk_min(least, at.x);
        most = sk_max(most, at.x);
    }
    assert_true(least < most);
    play_close(&play);
}

static uint64_t hash_of_playout(SkForwardModel *model, const char *midway) {
    sk_forward_play(model, 20);
    action(model, midway); // a new brain moves the playout to another game
    sk_forward_play(model, 20);
    return sk_game_hash(model->playout);
}

static void a_seed_repeats_and_the_real_game_is_untouched(void **state) {
    (void)state;
    Play play = play_shipped("arena", "fsm", "bt", false);
    const uint64_t hash = play_out(&play, 1, 1).hash;
    sk_game_seek(play.game, 1, 1, 90);
    SkForwardModel *model = sk_forward_model(play.game, SK_RED);
    sk_forward_sample(model, 3);
    const uint64_t first = hash_of_playout(model, "explore");
    sk_forward_rewind(model);
    assert_int_equal(hash_of_playout(model, "explore"), first);
    sk_forward_sample(model, 4);
    assert_int_not_equal(hash_of_playout(model, "explore"), first);
    sk_forward_sample(model, 3);
    assert_int_equal(hash_of_playout(model, "wander"), first);
    while (sk_game_step(play.game)) {
    }
    assert_int_equal(sk_game_hash(play.game), hash);
    play_close(&play);
}

static void search_picks_the_brain_that_wins(void **state) {
    (void)state;
    Play play = scene(SQUAD("red", 2.5,
                            "{'method': 'search', 'opponent': " DO("idle") ", 'portfolio': [" DO(
                                "idle") "," DO("wander") "," DO("attack(nearest_enemy)") "]}",
                            SOLDIER_AT(10.5, ""),
                            "") "," SQUAD("blue", 27.5, DO("idle"), SOLDIER_AT(15.5, ""), ""));
    play_ticks(&play, 1, SK_EVENT_HIT);
    assert_string_equal(play_action(&play, 0), "attack");
    assert_int_equal(play_out(&play, 1, 1).winner, SK_RED_WINS);
    play_close(&play);
}

static void a_searching_game_goes_on_alike_from_a_snapshot_in_another(void **state) {
    (void)state;
    Play play = play_shipped("arena", "search(budget=30)", "bt", false);
    Play other = play_shipped("arena", "search(budget=30)", "bt", true);
    sk_game_seek(play.game, 1, 1, 103);
    void *snapshot = sk_alloc(sk_game_snapshot_size(play.game), 1);
    sk_game_snapshot(play.game, snapshot);
    sk_game_restore(other.game, snapshot);
    for (int tick = 0; tick < 100; tick++) {
        assert_int_equal(sk_game_step(play.game), sk_game_step(other.game));
    }
    assert_int_equal(sk_game_hash(other.game), sk_game_hash(play.game));
    free(snapshot);
    play_close(&play);
    play_close(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_fog_or_luck_it_predicts_the_game),
        cmocka_unit_test(a_rival_stands_idle_until_it_is_given_a_brain),
        cmocka_unit_test(an_unknown_enemy_is_guessed_out_of_sight),
        cmocka_unit_test(a_seed_repeats_and_the_real_game_is_untouched),
        cmocka_unit_test(search_picks_the_brain_that_wins),
        cmocka_unit_test(a_searching_game_goes_on_alike_from_a_snapshot_in_another)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
