// The batched environment from C, where the sanitizers see it; tests/python/ has its behaviour.
#include "game/loop/game.h"
#include "tests/unit/support/loading.h"

#include <skirmish/batch.h>

enum {
    GAMES = 3
};

static SkBatchView new_view(const SkBatchShape *shape, SkArena *arena) {
    const int agents = shape->games * shape->agents;
    return (SkBatchView){SK_NEW(arena, float, agents * shape->observation_size),
                         SK_NEW(arena, bool, agents * shape->action_count),
                         SK_NEW(arena, bool, agents), SK_NEW(arena, bool, agents),
                         SK_NEW(arena, float, shape->games * shape->state_size)};
}

// Takes random actions, masked or not, until the last place's game ends.
static SkEpisode play_episode(SkBatch *batch) {
    const SkBatchShape *shape = sk_batch_shape(batch);
    const int agents = GAMES * shape->agents;
    SkArena arena = {0};
    bool terminated[GAMES] = {0}, truncated[GAMES] = {0};
    SkEpisode episodes[GAMES];
    const SkBatchArrays arrays = {
        new_view(shape, &arena), SK_NEW(&arena, float, agents), terminated, truncated, episodes,
        new_view(shape, &arena)};
    int64_t *actions = SK_NEW(&arena, int64_t, agents);
    SkPcg rng = sk_pcg_seed(1, 1);
    sk_batch_reset(batch, 7, 1, &arrays);
    while (!terminated[GAMES - 1] && !truncated[GAMES - 1]) {
        for (int agent = 0; agent < agents; agent++) {
            actions[agent] = sk_pcg_below(&rng, (uint32_t)shape->action_count);
        }
        assert_true(sk_batch_step(batch, actions, &arrays, &(SkError){0}));
    }
    sk_arena_free(&arena);
    return episodes[GAMES - 1];
}

static void a_recording_plays_the_episode_again(void **state) {
    (void)state;
    const char *const scenarios[] = {"arena", "flags", "burglary", "siege"};
    for (size_t row = 0; row < SK_COUNT(scenarios); row++) {
        const SkBatchDef def = {.scenario = scenarios[row],
                                .opponents = (const char *[]){"fsm", NULL},
                                .games = GAMES,
                                .threads = 2,
                                .restarts = true,
                                .records = true};
        SkError error = {0};
        SkBatch *batch = sk_batch_create(&def, &error);
        assert_string_equal(error.text, "");
        assert_null(sk_batch_recording(batch, GAMES - 1, SK_RED, &error));
        const SkEpisode episode = play_episode(batch);
        assert_null(sk_batch_recording(batch, GAMES - 1, SK_BLUE, &error));
        const char *red = sk_batch_recording(batch, GAMES - 1, SK_RED, &error);
        SkGame *game =
            sk_game_create(LOAD(.scenario = def.scenario, .red = red, .blue = "fsm"), false);
        sk_game_reset(game, 7, episode.number);
        while (sk_game_step(game)) {
        }
        assert_int_equal(sk_game_hash(game), episode.hash);
        sk_game_destroy(game);
        sk_batch_destroy(batch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {LOADING_TEST(a_recording_plays_the_episode_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
