// The code of release 1.0.0's manual, and each other name that it shows. It compiles as C and C++.
#include <skirmish.h>

#include <stdio.h>

#define NAMED(name) (void)sizeof(&(name))

static void env(void) {
    const char *actions[] = {"attack(weakest_enemy)", "take_cover", "move_to(objective)", NULL};
    const char *observations[] = {"enemies", "health / max_health", "nearest_enemy.x", NULL};
    SkError error = {SK_OK, 0, ""};
    const SkEnvDef def = {"arena", "bt", "utility", NULL, actions, observations};
    SkEnv *env = sk_env_create(&def, &error);
    do {
        float seen[3];
        if (sk_env_observe(env, 0, seen)) {
            sk_env_act(env, 0, seen[0] > 0 ? 0 : 2);
        }
    } while (sk_env_step(env));
    printf("over: %d\n", sk_env_outcome(env).over);
    sk_env_destroy(env);
}

static void paths(void) {
    uint8_t open[] = {1, 1, 1, 1, 0, 1, 1, 1, 1};
    const SkGrid grid = {3, 3, open};
    SkNavDef def = sk_nav_defaults(&grid);
    def.field_bytes /= 2;
    SkNav *nav = sk_nav_create(&def);
    SkNavSearch *search = sk_nav_search_create(nav);
    const SkPath path = sk_nav_find(search, sk_cell(0, 0), sk_cell(2, 2), true);
    printf("%g\n", path.length);
    const SkCellChange door = {sk_cell(1, 0), false};
    sk_nav_change(nav, &door, 1);
    sk_nav_search_destroy(search);
    sk_nav_destroy(nav);
}

static void one_agent(void) {
    const float speed = 4, acceleration = 12, seconds = 0.1f;
    SkVec2 position = {0, 0}, velocity = {0, 0};
    for (int frame = 0; frame < 100; frame++) {
        const SkVec2 desired = sk_arrive(position, (SkVec2){10, 5}, speed, 3);
        velocity = sk_steer(velocity, desired, acceleration * seconds);
        position = sk_add(position, sk_scale(velocity, seconds));
    }
    printf("%.3f %.3f\n", (double)position.x, (double)position.y);
}

static void flock(void) {
    const int count = 100;
    SkArena arena = {0};
    const SkCrowdSteering *batch = sk_batch(sk_isa());
    const SkCrowd crowd = sk_crowd_make(&arena, count, 4, 12);
    SkNeighbourhood near = sk_neighbourhood_make(&arena, count);
    const SkVec2s swerve = sk_vec2s_make(&arena, count), flock = sk_vec2s_make(&arena, count);
    const SkVec2s desired = sk_vec2s_make(&arena, count);
    const SkCircle circle = {{30, 0}, 5};
    const SkObstacles rock = {.circles = &circle, .circle_count = 1};
    const SkFlocking flocking = {
        .separation = 1.5f, .perception = 4, .view_angle = 270, .weights = {1.5f, 1, 1}};
    const SkTerms terms[] = {{swerve, 1.5f}, {flock, 1}};
    for (int frame = 0; frame < 600; frame++) {
        sk_neighbourhood_sort(&near, &crowd, flocking.perception);
        batch->flock(&crowd, &near, flocking, flock);
        batch->avoid_obstacles(&crowd, &rock, 0.5f, 1, swerve);
        batch->blend(&crowd, SK_BLEND_PRIORITY, terms, 2, desired);
        batch->move(&crowd, desired, 1.0f / 30);
    }
    printf("%.3f %.3f\n", (double)crowd.position.x[0], (double)crowd.position.y[0]);
    sk_arena_free(&arena);
}

static void names(void) {
    NAMED(sk_agent_knows);
    NAMED(sk_agent_look);
    NAMED(sk_agent_member);
    NAMED(sk_agent_run);
    NAMED(sk_agent_self);
    NAMED(sk_agent_stats);
    NAMED(sk_agent_travel);
    NAMED(sk_alignment);
    NAMED(sk_arrive_braking);
    NAMED(sk_avoid_obstacles);
    NAMED(sk_avoidance);
    NAMED(sk_blend_add);
    NAMED(sk_blended);
    NAMED(sk_brain_compile);
    NAMED(sk_brain_decide);
    NAMED(sk_brain_state_size);
    NAMED(sk_builtin_action);
    NAMED(sk_cohesion);
    NAMED(sk_dice);
    NAMED(sk_env_agent);
    NAMED(sk_env_reset);
    NAMED(sk_env_restore);
    NAMED(sk_env_snapshot);
    NAMED(sk_face);
    NAMED(sk_flee);
    NAMED(sk_flock);
    NAMED(sk_follow_corridor);
    NAMED(sk_follow_leader);
    NAMED(sk_heading);
    NAMED(sk_jitter);
    NAMED(sk_json_load);
    NAMED(sk_nav_load);
    NAMED(sk_nav_save);
    NAMED(sk_orbit);
    NAMED(sk_predict);
    NAMED(sk_probe);
    NAMED(sk_seek);
    NAMED(sk_separation);
    NAMED(sk_wander);
    NAMED(sk_wander_spot);
    (void)sizeof(SkAction *);
    (void)sizeof(SkBrainLibrary *);
    (void)sizeof(SkHost *);
    (void)sizeof(SkMethod *);
    (void)sizeof(SkPlugin *);
    (void)sizeof(SkSense *);
    (void)SK_BLEND_FIRST;
    (void)SK_BLEND_WEIGHTS;
    (void)SK_OWN_BRAIN;
    (void)SK_PLUGIN_VERSION;
    (void)offsetof(SkCrowdSteering, seek);
    (void)offsetof(SkCrowdSteering, flee);
    (void)offsetof(SkCrowdSteering, arrive);
    (void)offsetof(SkCrowdSteering, arrive_braking);
    (void)offsetof(SkCrowdSteering, pursue);
    (void)offsetof(SkCrowdSteering, evade);
    (void)offsetof(SkCrowdSteering, face);
    (void)offsetof(SkCrowdSteering, face_motion);
    (void)offsetof(SkCrowdSteering, wander);
    (void)offsetof(SkCrowdSteering, orbit);
    (void)offsetof(SkCrowdSteering, avoid_agents);
    (void)offsetof(SkCrowdSteering, follow_corridor);
    (void)offsetof(SkCrowdSteering, follow_leader);
}

int main(void) {
    env();
    paths();
    one_agent();
    flock();
    names();
    return 0;
}
