// Props, abilities and triggers in play.
#include "tests/unit/support/near.h"
#include "tests/unit/support/scenes.h"

#define ALONE "'objective': 'survive',"
#define HERO(brain, keys) SQUAD("red", 2.5, brain, SOLDIER_AT(2.5, keys), "")
#define BLUES(agents) SQUAD("blue", 27.5, DO("idle"), agents, "")
#define FIRST(a, b) "{'method': 'bt', 'root': {'reactive_selector': [" DO(a) "," DO(b) "]}}"

static void a_potion_heals_its_share_once(void **state) {
    (void)state;
    Play play = scene(ALONE "'abilities': {'potion': {'uses': 1, 'heal_share': 0.3}}," HERO(
        DO("use(potion)"), "'max_health': 200, 'health': 10, 'abilities': ['potion'],"));
    assert_asks(&play, 0, "ready(potion) and uses(potion) == 1", 1);
    assert_int_equal(play_ticks(&play, 50, SK_EVENT_USE), 1);
    assert_asks(&play, 0, "health", 70);
    assert_asks(&play, 0, "ready(potion) or uses(potion)", 0);
    play_close(&play);
}

static void a_charge_doubles_the_damage_while_it_lasts(void **state) {
    (void)state;
    Play play =
        scene("'abilities': {'charge': {'cooldown': 50, 'boost': {'damage': 2}, 'lasts': 2}}," HERO(
            FIRST("use(charge)", "attack(nearest_enemy)"),
            "'abilities': ['charge'],") "," BLUES(SOLDIER_AT(8, "")));
    play_ticks(&play, 1, SK_EVENT_HIT);
    assert_asks(&play, 0, "boosted", 2);
    assert_int_equal(play_ticks(&play, 40, SK_EVENT_HIT), 4);
    assert_near(health_of(&play, 1), 100 - 20 - 20 - 10 - 10, 0);
    play_close(&play);
}

static void a_blast_spares_those_without_its_tags(void **state) {
    (void)state;
    Play play = scene(
        "'abilities': {'blast': {'range': 9, 'radius': 3, 'damage': 30, 'takes': 1,"
        "'uses': 1, 'affects': ['enemy', 'not fireproof']}}," HERO(DO("use(blast, nearest_enemy)"), "'abilities': ['blast'],") "," BLUES(
            SOLDIER_AT(5, "") "," SOLDIER_AT(6, "'tags': ['fireproof'],") "," SOLDIER_AT(
                8, "") "," SOLDIER_AT(9, "")));
    assert_int_equal(play_ticks(&play, 9, SK_EVENT_USE), 0);
    assert_int_equal(play_ticks(&play, 1, SK_EVENT_HIT), 2);
    const float expected[] = {100, 70, 100, 70, 100};
    for (int agent = 0; agent < 5; agent++) {
        assert_near(health_of(&play, agent), expected[agent], 0);
    }
    assert_asks(&play, 1, "under_ranged and not under_melee", 1);
    play_close(&play);
}

static void melee_is_told_from_ranged_without_any_rules(void **state) {
    (void)state;
    Play play = scene(HERO(DO("attack(nearest_enemy)"), "'range': 1.5,") "," SQUAD(
        "blue", 3.5, DO("attack(nearest_enemy)"), SOLDIER_AT(3.5, ""), ""));
    assert_null(play.world->rules);
    play_ticks(&play, 1, SK_EVENT_HIT);
    assert_asks(&play, 0, "under_ranged and not under_melee", 1);
    assert_asks(&play, 1, "under_melee and not under_ranged", 1);
    play_close(&play);
}

static void abilities_can_kill_each_other(void **state) {
    (void)state;
    Play play = scene("'abilities': {'stab': {'range': 2, 'damage': 100, 'push': 5}}," HERO(
        DO("use(stab, nearest_enemy)"),
        "'abilities': ['stab'],") "," SQUAD("blue", 4, DO("use(stab, nearest_enemy)"),
                                            SOLDIER_AT(4, "'abilities': ['stab'],"), ""));
    assert_int_equal(play_ticks(&play, 1, SK_EVENT_DEATH), 2);
    assert_int_equal(play.world->progress->winner, SK_DRAW);
    play_close(&play);
}

#define BOMB                                                                                       \
    ALONE "'abilities': {'kick': {'range': 1.5, 'push': 50, 'uses': 1, 'affects': 'bomb'}},"       \
          "'props': [{'tags': ['bomb'], 'at': [5, 2.5], 'appear': 1, 'lasts': 3,"                  \
          "'expire': {'radius': 4, 'damage': 60}}],"

static void a_bomb_goes_off_on_time_where_it_was_kicked(void **state) {
    (void)state;
    Play play = scene(BOMB HERO(DO("idle"), ""));
    play_ticks(&play, 9, SK_EVENT_APPEAR);
    assert_asks(&play, 0, "count(bomb)", 0);
    play_ticks(&play, 1, SK_EVENT_APPEAR);
    assert_asks(&play, 0, "nearest(bomb).expires_in", 3);
    assert_int_equal(play_ticks(&play, 29, SK_EVENT_EXPIRE), 0);
    assert_int_equal(play_ticks(&play, 1, SK_EVENT_EXPIRE), 1);
    assert_asks(&play, 0, "health + count(bomb)", 40);
    play_close(&play);

    play = scene(BOMB HERO(DO("use(kick, nearest(bomb))"), "'abilities': ['kick'],"));
    assert_int_equal(play_ticks(&play, 30, SK_EVENT_PUSH), 1);
    assert_asks(&play, 0, "nearest(bomb).x > 29 and nearest(bomb).x < 30", 1);
    assert_int_equal(play_ticks(&play, 30, SK_EVENT_HIT), 0);
    play_close(&play);
}

static void a_pickup_gives_an_item_and_comes_again(void **state) {
    (void)state;
    Play play =
        scene(ALONE "'abilities': {'potion': {'heal': 1}}, 'props': [{'name': 'chest', "
                    "'at': [2.5, 2.5], 'again': 2, 'touch': {'give': 'potion', 'ammo': 2}}]," HERO(
                        DO("collect(nearest(chest))"), "'ammo': 0,"));
    assert_int_equal(play_ticks(&play, 43, SK_EVENT_TOUCH), 3);
    assert_asks(&play, 0, "uses(potion) * 10 + ammo", 36);
    play_close(&play);
}

static void chance_settles_a_tie_for_a_pickup(void **state) {
    (void)state;
    Play play =
        scene("'props': [{'at': [15, 2.5], 'radius': 13, 'touch': {'win': true}}]," RED_DOES(
            "idle") "," BLUE_DOES("idle"));
    int wins[SK_UNDECIDED] = {0};
    for (uint64_t number = 1; number <= 400; number++) {
        wins[play_out(&play, 1, number).winner]++;
    }
    assert_int_equal(wins[SK_DRAW], 0);
    assert_in_range(wins[SK_RED_WINS], 165, 235);
    play_close(&play);
}

static void a_hidden_prop_is_known_only_in_view(void **state) {
    (void)state;
    Play play =
        scene(ALONE "'props': [{'tags': ['coin'], 'hidden': true, 'at': [[9, 2], [25, 2]]},"
                    "{'tags': ['sign'], 'at': [25, 2], 'radius': 2}]," HERO(DO("idle"), ""));
    assert_asks(&play, 0, "count(coin) * 10 + count(prop)", 12);
    assert_asks(&play, 0, "is(nearest(prop), coin) and nearest(sign).radius == 2", 1);
    assert_asks(&play, 0, "count(distance(it) < 100)", 0);
    play_close(&play);
}

#define GATE                                                                                       \
    ALONE "'doors': [{'name': 'gate', 'at': [4, 0], 'size': [1, 5], "                              \
          "'touch': {'affects': 'burglar', 'takes': 5, 'open': 'gate'}}],"

static void a_gate_takes_a_burglar_time_to_open(void **state) {
    (void)state;
    Play play = scene(GATE HERO(DO("move_to(point(20, 2.5))"), "'tags': ['burglar'],"));
    assert_int_equal(play_ticks(&play, 49, SK_EVENT_OPEN), 0);
    assert_int_equal(play_ticks(&play, 1, SK_EVENT_OPEN), 1);
    assert_asks(&play, 0, "nearest(door).open", 1);
    play_ticks(&play, 100, SK_EVENT_OPEN);
    assert_true(x_of(&play, 0) > 19);
    play_close(&play);
    play = scene(GATE "'props': [{'tags': ['burglar'], 'at': [1, 1]}]," HERO(DO("idle"), ""));
    assert_int_equal(play_ticks(&play, 100, SK_EVENT_OPEN), 0);
    play_close(&play);
}

static void triggers_read_the_same_state_and_fire_on_a_change(void **state) {
    (void)state;
    Play play = scene(
        ALONE "'variables': {'night': 0, 'nights': 0, 'a': 1, 'b': 2},"
              "'props': [{'name': 'moon', 'at': [1, 1], 'appear': 'nights == 2'}], 'triggers': ["
              "{'every': 2, 'set': {'night': '1 - night'}},"
              "{'if': 'night', 'set': {'nights': 'nights + 1'}},"
              "{'set': {'a': 'b'}}, {'set': {'b': 'a'}},"
              "{'if': 'total(moon) and within(red, point(2, 2), 1)', 'squad': 'red', "
              "'score': 5, 'once': true}]," HERO(DO("idle"), ""));
    play_ticks(&play, 30, SK_EVENT_SET);
    assert_asks(&play, 0, "night == 1 and nights == 1 and a == 2 and b == 1 and not count(moon)",
                1);
    play_ticks(&play, 60, SK_EVENT_SET);
    assert_asks(&play, 0, "night == 0 and nights == 2 and count(moon) == 1 and score == 1 + 5", 1);
    play_close(&play);
}

static void the_loud_are_heard_out_of_sight(void **state) {
    (void)state;
    Play play = scene(HERO(DO("idle"), "'hearing': 50,") "," BLUES(
        SOLDIER_AT(20, "") "," SOLDIER_AT(27, "'tags': ['loud'],")));
    for (int tick = 0; tick < 3; tick++) {
        assert_asks(&play, 0, "enemies == 1 and nearest_enemy.x == 27 and nearest_enemy.age == 0",
                    1);
        play_ticks(&play, 1, SK_EVENT_HIT);
    }
    play_close(&play);
}

static void the_hash_covers_what_no_body_shows(void **state) {
    (void)state;
    Play one = scene(ALONE "'variables': {'x': 1}," HERO(DO("idle"), ""));
    Play two = scene(ALONE "'variables': {'x': 2}," HERO(DO("idle"), ""));
    Play renamed = scene(ALONE "'variables': {'y': 1}," HERO(DO("idle"), ""));
    assert_int_not_equal(play_out(&one, 1, 1).hash, play_out(&two, 1, 1).hash);
    assert_int_equal(play_out(&one, 1, 1).hash, play_out(&renamed, 1, 2).hash);
    play_close(&one);
    play_close(&two);
    play_close(&renamed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_potion_heals_its_share_once),
        cmocka_unit_test(a_charge_doubles_the_damage_while_it_lasts),
        cmocka_unit_test(a_blast_spares_those_without_its_tags),
        cmocka_unit_test(melee_is_told_from_ranged_without_any_rules),
        cmocka_unit_test(abilities_can_kill_each_other),
        cmocka_unit_test(a_bomb_goes_off_on_time_where_it_was_kicked),
        cmocka_unit_test(a_pickup_gives_an_item_and_comes_again),
        cmocka_unit_test(chance_settles_a_tie_for_a_pickup),
        cmocka_unit_test(a_hidden_prop_is_known_only_in_view),
        cmocka_unit_test(a_gate_takes_a_burglar_time_to_open),
        cmocka_unit_test(triggers_read_the_same_state_and_fire_on_a_change),
        cmocka_unit_test(the_loud_are_heard_out_of_sight),
        cmocka_unit_test(the_hash_covers_what_no_body_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
