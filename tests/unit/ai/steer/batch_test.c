// The batch loops give the very bits of the single-agent functions, on every instruction set that
// this processor has, and never a NaN.
#include "ai/steer/batch.h"
#include "tests/unit/support/plane.h"

#include "tests/unit/support/each_isa.h"

typedef struct {
    SkArena arena;
    const SkCrowdSteering *batch;
    SkCrowd crowd;
    SkMovers others;
    SkVec2s out;
    SkNeighbourhood near;
    float size; // of radii and horizons
} Scene;

typedef struct {
    SkVec2 position, velocity, heading, other, other_velocity;
    float speed;
} Agent;

static Agent agent_of(const Scene *scene, int i) {
    return (Agent){sk_get(scene->crowd.position, i),  sk_get(scene->crowd.velocity, i),
                   sk_get(scene->crowd.heading, i),   sk_get(scene->others.position, i),
                   sk_get(scene->others.velocity, i), scene->crowd.speed[i]};
}

// A quarter are zero, so that many agents share a spot, are on their target, or are at rest.
static SkVec2 often_zero(SkPcg *pcg, float size) {
    return sk_pcg_below(pcg, 4) ? within(pcg, size) : (SkVec2){0, 0};
}

static Scene scene_of(SkIsa isa, int count, float size) {
    SkPcg pcg = sk_pcg_seed((uint64_t)count, 1);
    Scene scene = {.batch = sk_batch(isa), .size = size};
    scene.crowd = sk_crowd_make(&scene.arena, count, 0, 0);
    scene.others =
        (SkMovers){sk_vec2s_make(&scene.arena, count), sk_vec2s_make(&scene.arena, count), size};
    scene.out = sk_vec2s_make(&scene.arena, count);
    scene.near = sk_neighbourhood_make(&scene.arena, count);
    for (int i = 0; i < count; i++) {
        sk_put(scene.crowd.position, i, often_zero(&pcg, 20));
        sk_put(scene.crowd.velocity, i, often_zero(&pcg, 3));
        sk_put(scene.crowd.heading, i, any_heading(&pcg));
        sk_put(scene.others.position, i, often_zero(&pcg, 20));
        sk_put(scene.others.velocity, i, often_zero(&pcg, 3));
        scene.crowd.speed[i] = fabsf(often_zero(&pcg, 5).x);
        scene.crowd.acceleration[i] = fabsf(often_zero(&pcg, 9).x);
    }
    sk_neighbourhood_sort(&scene.near, &scene.crowd, size);
    return scene;
}

static void in_every_scene(void (*check)(Scene *scene)) {
    static const int COUNTS[] = {0, 1, 7, 16, 256, 777};
    for (size_t at = 0; at < 2 * SK_COUNT(COUNTS); at++) {
        Scene scene = scene_of(sk_isa(), COUNTS[at / 2], at % 2 ? 4.0f : 0);
        check(&scene);
        sk_arena_free(&scene.arena);
    }
}

// `expected` may use the agent `a` and its index `i`.
#define assert_each(scene, vectors, expected)                                                      \
    for (int i = 0; i < (scene)->crowd.count; i++) {                                               \
        const Agent a = agent_of(scene, i);                                                        \
        const SkVec2 got = sk_get(vectors, i), wanted = (expected);                                \
        assert_true(isfinite(got.x + got.y + a.speed));                                            \
        assert_memory_equal(&got, &wanted, sizeof got);                                            \
    }

static void check_targets(Scene *s) {
    const SkVec2s targets = s->others.position;
    s->batch->seek(&s->crowd, targets, s->out);
    assert_each(s, s->out, sk_seek(a.position, a.other, a.speed));
    s->batch->flee(&s->crowd, targets, s->out);
    assert_each(s, s->out, sk_flee(a.position, a.other, a.heading, a.speed));
    s->batch->arrive(&s->crowd, targets, s->size, s->out);
    assert_each(s, s->out, sk_arrive(a.position, a.other, a.speed, s->size));
    s->batch->arrive_braking(&s->crowd, targets, 0.1f, s->out);
    assert_each(s, s->out,
                sk_arrive_braking(a.position, a.other, a.speed, s->crowd.acceleration[i], 0.1f));
    s->batch->pursue(&s->crowd, s->others, s->out);
    assert_each(s, s->out,
                sk_seek(a.position,
                        sk_predict(a.position, a.speed, a.other, a.other_velocity, s->size),
                        a.speed));
    s->batch->evade(&s->crowd, s->others, s->out);
    assert_each(s, s->out,
                sk_flee(a.position,
                        sk_predict(a.position, a.speed, a.other, a.other_velocity, s->size),
                        a.heading, a.speed));
    s->batch->orbit(&s->crowd, targets, s->size, -1, s->out);
    assert_each(s, s->out, sk_orbit(a.position, a.other, a.heading, s->size, -1, a.speed));
}

static void check_wandering(Scene *s) {
    SkPcg drawn = sk_pcg_seed(5, 5), again = drawn;
    const SkWandering wandering = {sk_vec2s_make(&s->arena, s->crowd.count), s->size, 0.5f};
    s->batch->wander(&s->crowd, wandering, &drawn, s->out);
    assert_each(s, wandering.spot,
                sk_wander_spot((SkVec2){0, 0}, sk_jitter(sk_pcg_next(&again), s->size)));
    assert_each(
        s, s->out,
        sk_wander(sk_or_else(a.velocity, a.heading), sk_get(wandering.spot, i), 0.5f, a.speed));
    assert_true(drawn.state == again.state);
}

static void check_following(Scene *s) {
    for (int formation = 0; formation < SK_FORMATION_COUNT; formation++) {
        const SkLeader leader = {{0, 0}, {1, 0}, {1, 0}, (SkFormation)formation, s->size, s->size};
        s->batch->follow_leader(&s->crowd, leader, s->out);
        assert_each(s, s->out, sk_follow_leader(leader, i, a.position, a.speed));
    }
    static const SkVec2 POINTS[] = {{0, 0}, {0, 0}, {9, 3}, {-4, 8}};
    for (int shape = 0; shape < 8; shape++) {
        const SkCorridor corridor = {POINTS, shape / 2 + 1, s->size, s->size, shape % 2};
        s->batch->follow_corridor(&s->crowd, &corridor, SK_NEW(&s->arena, int32_t, s->crowd.count),
                                  s->out);
        assert_each(s, s->out,
                    sk_follow_corridor(&corridor, &(int32_t){0}, a.position, a.velocity, a.speed));
    }
}

static SkVec2 swerve(Agent a, const SkObstacles *obstacles, float size) {
    const SkProbe probe = sk_probe(a.position, a.velocity, a.heading, size / 8, size);
    return sk_scale(sk_avoid_obstacles(probe, obstacles), a.speed);
}

static void check_obstacles(Scene *s) {
    static const SkCircle CIRCLES[] = {{{0, 0}, 0}, {{-9, 4}, 3}, {{5, -8}, 2}};
    static const SkWall WALLS[] = {{{0, 0}, {0, 0}}, {{-20, 0}, {0, 0}}, {{3, 15}, {14, -2}}};
    const SkGrid grid = {3, 2, (uint8_t[]){1, 1, 0, 1, 1, 1}};
    const SkObstacles obstacles = {CIRCLES, WALLS, 3, 3, &grid};
    s->batch->avoid_obstacles(&s->crowd, &obstacles, s->size / 8, s->size, s->out);
    assert_each(s, s->out, swerve(a, &obstacles, s->size));
}

// Both look at every other agent, in the bins' order.
static SkVec2 flock_alone(const Scene *s, int i, SkFlocking flocking) {
    const Agent a = agent_of(s, i);
    const SkVec2 course = sk_course(a.velocity, a.heading);
    SkFlockSums sums = {0};
    for (int at = 0; at < s->crowd.count; at++) {
        const int other = s->near.sorted->bins.order[at];
        const SkVec2 offset = sk_sub(sk_get(s->crowd.position, other), a.position);
        if (other == i || !sk_in_view(offset, course, sk_view(flocking.view_angle))) {
            continue;
        }
        const SkVec2 tie = sk_sub(sk_tie_point(i), sk_tie_point(other));
        sums.separation = sk_add(sums.separation, sk_separation(offset, flocking.separation, tie));
        if (sk_dot(offset, offset) < flocking.perception * flocking.perception) {
            sums.offset = sk_add(sums.offset, offset);
            sums.velocity = sk_add(sums.velocity, sk_get(s->crowd.velocity, other));
            sums.count++;
        }
    }
    return sk_flock(sums, flocking.weights, a.velocity, course, a.speed);
}

static SkVec2 avoid_alone(const Scene *s, Agent a, SkAvoiding avoiding) {
    SkVec2 sum = {0, 0};
    for (int at = 0; at < s->crowd.count; at++) {
        const Agent other = agent_of(s, s->near.sorted->bins.order[at]);
        const SkVec2 offset = sk_sub(other.position, a.position);
        if (sk_dot(offset, offset) < avoiding.range * avoiding.range) {
            sum = sk_add(sum, sk_avoidance(offset, sk_sub(a.velocity, other.velocity),
                                           avoiding.clearance, avoiding.horizon, 1));
        }
    }
    return sk_scale(sk_truncate(sum, 1), a.speed);
}

static void check_neighbours(Scene *s) {
    const SkFlocking flockings[] = {{s->size / 2, s->size, 360, {1.5f, 1, 1}},
                                    {s->size * 2, s->size, 250, {1, 2, 3}},
                                    {s->size, s->size, 90, {.separation = 1}},
                                    {s->size, s->size, 360, {.cohesion = 1}}};
    for (size_t at = 0; at < SK_COUNT(flockings); at++) {
        s->batch->flock(&s->crowd, &s->near, flockings[at], s->out);
        assert_each(s, s->out, flock_alone(s, i, flockings[at]));
    }
    const SkAvoiding avoiding = {4, s->size / 4, s->size};
    s->batch->avoid_agents(&s->crowd, &s->near, avoiding, s->out);
    assert_each(s, s->out, avoid_alone(s, a, avoiding));
}

static void check_blending(Scene *s) {
    const SkTerms terms[] = {{s->crowd.velocity, 0.5f}, {s->others.velocity, s->size}};
    for (SkBlendRule rule = SK_BLEND_WEIGHTS; rule <= SK_BLEND_FIRST; rule++) {
        s->batch->blend(&s->crowd, rule, terms, 2, s->out);
        assert_each(
            s, s->out,
            sk_blended(sk_blend_add(sk_blend_add((SkBlend){0}, rule, a.velocity, 0.5f, a.speed),
                                    rule, a.other_velocity, s->size, a.speed),
                       a.speed));
    }
}

static void check_moving(Scene *s) {
    Scene after = scene_of(SK_ISA_BASELINE, s->crowd.count, s->size);
    const SkVec2 turn = sk_heading(20 * s->size);
    s->batch->face(&after.crowd, s->others.position, turn);
    assert_each(s, after.crowd.heading, sk_face(a.heading, sk_sub(a.other, a.position), turn));
    s->batch->face(&s->crowd, s->others.position, turn);
    s->batch->face_motion(&after.crowd, turn);
    assert_each(s, after.crowd.heading, sk_face(a.heading, a.velocity, turn));
    s->batch->move(&after.crowd, s->others.velocity, 0.1f);
    assert_each(s, after.crowd.velocity,
                sk_steer(a.velocity, a.other_velocity, s->crowd.acceleration[i] * 0.1f));
    assert_each(s, after.crowd.position,
                sk_add(a.position, sk_scale(sk_get(after.crowd.velocity, i), 0.1f)));
    sk_arena_free(&after.arena);
}

static void batches_match_single_agents(void **state) {
    (void)state;
    in_every_scene(check_targets);
    in_every_scene(check_wandering);
    in_every_scene(check_following);
    in_every_scene(check_obstacles);
    in_every_scene(check_neighbours);
    in_every_scene(check_blending);
    in_every_scene(check_moving);
}
FOR_EACH_ISA(batches_match_single_agents)

int main(void) {
    const struct CMUnitTest tests[] = {ISA_TESTS(batches_match_single_agents)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
