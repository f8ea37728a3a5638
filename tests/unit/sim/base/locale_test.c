// The engine in a host program whose locale writes 1,5 for 1.5, or has a dotless i.
#include "game/loop/game.h"
#include "tests/unit/support/loading.h"

#include <skirmish/env.h>
#include <skirmish/nav.h>

#include <ctype.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static char folder[] = "/tmp/skirmish-locale-XXXXXX";

static int run(const char *start, const char *end) {
    char *command = sk_format("%s %s%s", start, folder, end);
    const int status = system(command); // NOLINT(cert-env33-c): the command is fixed
    free(command);
    return status;
}

static int build_locale(void **state) {
    (void)state;
    return !mkdtemp(folder) || run("localedef -i de_DE -f ISO-8859-1", "/de_DE") ||
           run("localedef -i tr_TR -f ISO-8859-9", "/tr_TR") || setenv("LOCPATH", folder, 1);
}

static int remove_locale(void **state) {
    (void)state;
    return run("rm -r", "");
}

static void check_host_writes(const char *expected) {
    char text[8];
    snprintf(text, sizeof text, "%.1f", 1.5);
    assert_string_equal(text, expected);
}

static void use_locale(const char *name, const char *one_and_a_half) {
    assert_non_null(setlocale(LC_ALL, name));
    check_host_writes(one_and_a_half);
}

static uint64_t game_hash(const SkMatch *match) {
    SkGame *game = sk_game_create(match, false);
    assert_true(sk_game_seek(game, 1, 1, 40));
    const uint64_t hash = sk_game_hash(game);
    sk_game_destroy(game);
    return hash;
}

static const SkMatch *load_arena(void) {
    put_file("mine.json", "{'params': {'far': 0.5}, 'if': 'min(1,2,3) == 1 and 0.25 + 0.25 == 0.5',"
                          " 'do': 'move_to(enemy_base, far)'}");
    return LOAD("arena", "mine(far=1.75)", "b:{\"default\": \"bt\", \"set\": {\"all.aim\": 0.875}}",
                .set = {"types.soldier.speed=3.25"});
}

static void matches_and_games_are_the_same(void **state) {
    (void)state;
    use_locale("C", "1.5");
    const SkMatch *plain = load_arena();
    const uint64_t hash = game_hash(plain);
    use_locale("de_DE", "1,5");
    const SkMatch *german = load_arena();
    assert_string_equal(german->outline, plain->outline);
    assert_string_equal(german->labels[SK_RED], plain->labels[SK_RED]);
    assert_exactly(stats_of(german, "red.soldier1")->speed, 3.25);
    assert_int_equal(game_hash(german), hash);
    char *definition = sk_match_definition(plain);
    SkMatch *restored = sk_match_restore(NULL, definition, &(SkError){0});
    free(definition);
    assert_non_null(restored);
    assert_int_equal(game_hash(restored), hash);
    sk_match_destroy(restored);
    check_host_writes("1,5");
}

static void messages_write_numbers_as_files_do(void **state) {
    (void)state;
    use_locale("de_DE", "1,5");
    check_contains(ERRORS("arena", .set = {"types.soldier.radius=0.01"}), "0.05");
    check_host_writes("1,5");
}

static void names_match_in_any_case_in_turkish(void **state) {
    (void)state;
    use_locale("tr_TR", "1,5");
    SkError error = {0};
    SkArena arena = {0};
    const SkAction action = {.name = "idle", .parameters = ""};
    const SkHost host = {.actions = &action, .action_count = 1};
    const SkBrainText texts[] = {{"main", "{\"use\": \"IDLER\"}"},
                                 {"idler", "{\"IF\": \"MIN(1, 2) > 0\", \"do\": \"IDLE\"}"}};
    sk_brain_parse(texts, SK_COUNT(texts), &host, &arena, &error);
    sk_arena_free(&arena);
    const char *const settings[] = {"TYPES.SOLDIER.RADIUS=0.4", NULL};
    const char *const observations[] = {"ALLIES", NULL};
    sk_env_destroy(
        sk_env_create(&(SkEnvDef){"arena", "bt", "fsm", settings, NULL, observations}, &error));
    assert_string_equal(error.text, "");
    assert_int_equal(sk_pathfinder("HIERARCHY"), sk_pathfinder("hierarchy"));
    assert_null(sk_json_parse("{\"if\": 1, \"IF\": 2}", "twice", &error));
    assert_int_not_equal(toupper(texts[1].name[0]), 'I'); // the host's locale is back
}

int main(void) {
    const struct CMUnitTest tests[] = {LOADING_TEST(matches_and_games_are_the_same),
                                       LOADING_TEST(messages_write_numbers_as_files_do),
                                       LOADING_TEST(names_match_in_any_case_in_turkish)};
    return cmocka_run_group_tests(tests, build_locale, remove_locale);
}
