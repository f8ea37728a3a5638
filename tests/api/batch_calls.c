// The calls of <skirmish/batch.h>. A recorded episode must be the game that SkEnv plays from it.
#include "check.h"

enum {
    GAMES = 2,
    MOST_VALUES = 1024 // for each game
};

int main(void) {
    SkError error = {0};
    const char *const settings[] = {"time_limit=2", NULL};
    const SkBatchDef def = {
        .scenario = "duel", .settings = settings, .games = GAMES, .threads = 2, .records = true};
    SkBatch *batch = sk_batch_create(&def, &error);
    CHECK(batch);
    const SkBatchShape *shape = sk_batch_shape(batch);
    CHECK(shape->games == GAMES && shape->agents == 1);
    CHECK(shape->observation_size <= MOST_VALUES && shape->action_count <= MOST_VALUES &&
          shape->state_size <= MOST_VALUES);
    CHECK_TEXT(shape->agent_names[0], "red.soldier1");

    static float observations[GAMES * MOST_VALUES], states[GAMES * MOST_VALUES], rewards[GAMES];
    static bool masks[GAMES * MOST_VALUES], alive[GAMES], respawning[GAMES];
    static bool terminated[GAMES], truncated[GAMES];
    SkEpisode episodes[GAMES] = {{0}};
    const SkBatchArrays arrays = {.view = {observations, masks, alive, respawning, states},
                                  .rewards = rewards,
                                  .terminated = terminated,
                                  .truncated = truncated,
                                  .episodes = episodes};
    sk_batch_reset(batch, 1, 1, &arrays);
    CHECK(alive[0] && alive[1]);
    CHECK(!sk_batch_step(batch, (int64_t[]){0, shape->action_count}, &arrays, &(SkError){0}));
    while (!truncated[0]) {
        CHECK(sk_batch_step(batch, (int64_t[]){1, 0}, &arrays, &error));
    }
    CHECK(episodes[0].ticks == 20 && episodes[1].number == 2 && !terminated[0]);

    const char *recording = sk_batch_recording(batch, 0, 0, &error);
    CHECK(recording);
    SkEnv *env = sk_env_create(&(SkEnvDef){"duel", recording, NULL, settings, NULL, NULL}, &error);
    CHECK(env);
    while (sk_env_step(env)) {
    }
    CHECK(sk_env_outcome(env).hash == episodes[0].hash);
    sk_env_destroy(env);
    sk_batch_destroy(batch);
    return 0;
}
