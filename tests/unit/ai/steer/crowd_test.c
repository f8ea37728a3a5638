// What crowds do over time.
#include "ai/steer/batch.h"
#include "tests/unit/support/plane.h"

static const float STEP = 0.1f;

typedef struct {
    SkArena arena;
    const SkCrowdSteering *batch;
    SkCrowd crowd;
    SkNeighbourhood near;
    SkVec2s desired;
} Scene;

static Scene scene_of(int count, float spread) {
    SkPcg pcg = sk_pcg_seed(1, 1);
    Scene scene = {.batch = sk_batch(sk_isa())};
    scene.crowd = sk_crowd_make(&scene.arena, count, 2, 8);
    scene.near = sk_neighbourhood_make(&scene.arena, count);
    scene.desired = sk_vec2s_make(&scene.arena, count);
    for (int i = 0; i < count && spread > 0; i++) {
        sk_put(scene.crowd.position, i, within(&pcg, spread));
        sk_put(scene.crowd.velocity, i, sk_scale(any_heading(&pcg), 2));
    }
    return scene;
}

static void flock(Scene *scene, SkFlocking flocking, int steps) {
    for (int step = 0; step < steps; step++) {
        sk_neighbourhood_sort(&scene->near, &scene->crowd, flocking.perception);
        scene->batch->flock(&scene->crowd, &scene->near, flocking, scene->desired);
        scene->batch->move(&scene->crowd, scene->desired, STEP);
    }
}

static float least_gap(const SkCrowd *crowd) {
    float least = INFINITY;
    for (int i = 0; i < crowd->count; i++) {
        for (int j = 0; j < i; j++) {
            least =
                sk_min(least, sk_distance(sk_get(crowd->position, i), sk_get(crowd->position, j)));
        }
    }
    return least;
}

static Point mean(SkVec2s vectors, int count) {
    Point sum = 0;
    for (int i = 0; i < count; i++) {
        sum += point(sk_get(vectors, i));
    }
    return sum / count;
}

static Point unit(Point p) {
    return cabs(p) > 0 ? p / cabs(p) : 0;
}

static void flocking_follows_the_three_rules(void **state) {
    (void)state;
    Scene s = scene_of(500, 30);
    sk_neighbourhood_sort(&s.near, &s.crowd, 6);
    s.batch->flock(&s.crowd, &s.near, (SkFlocking){3, 6, 270, {1.5f, 0.75f, 0.5f}}, s.desired);
    for (int i = 0; i < s.crowd.count; i++) {
        const Point own = point(sk_get(s.crowd.position, i)),
                    velocity = point(sk_get(s.crowd.velocity, i));
        Point apart = 0, centre = 0, flow = 0;
        int seen = 0;
        for (int j = 0; j < s.crowd.count; j++) {
            const Point other = point(sk_get(s.crowd.position, j));
            const double distance = cabs(other - own);
            if (j != i && distance < 6 && fabs(carg((other - own) / velocity)) < 0.75 * M_PI) {
                apart += distance < 3 ? unit(own - other) / distance : 0;
                centre += other;
                flow += point(sk_get(s.crowd.velocity, j));
                seen++;
            }
        }
        const Point social =
            seen ? 0.75 * unit(flow / seen - velocity) + 0.5 * unit(centre / seen - own) : 0;
        assert_at(sk_get(s.desired, i), 2 * unit(unit(velocity) + 1.5 * unit(apart) + social),
                  1e-3);
    }
    sk_arena_free(&s.arena);
}

static void a_flock_lines_up_and_stays_together_without_touching(void **state) {
    (void)state;
    Scene s = scene_of(60, 8);
    assert_between(cabs(mean(s.crowd.velocity, 60)) / 2, 0, 0.3);
    flock(&s, (SkFlocking){1.5f, 8, 360, {1.5f, 1, 1}}, 600);
    assert_between(cabs(mean(s.crowd.velocity, 60)) / 2, 0.7, 1);
    assert_between(least_gap(&s.crowd), 0.5, 3);
    for (int i = 0; i < 60; i++) {
        assert_at(sk_get(s.crowd.position, i), mean(s.crowd.position, 60), 15);
    }
    sk_arena_free(&s.arena);
}

static void agents_at_rest_on_one_spot_part(void **state) {
    (void)state;
    static const int COUNTS[] = {2, 3, 100};
    for (size_t at = 0; at < SK_COUNT(COUNTS); at++) {
        Scene s = scene_of(COUNTS[at], 0);
        flock(&s, (SkFlocking){1, 1, 360, {.separation = 2}}, 200);
        assert_between(least_gap(&s.crowd), 0.7, 1000);
        sk_arena_free(&s.arena);
    }
}

// Each crosses a circle to the opposite side. Returns the least gap on the way.
static float cross_over(int count, float avoidance) {
    Scene s = scene_of(count, 0);
    const SkVec2s goals = sk_vec2s_make(&s.arena, count);
    const SkTerms terms[] = {{sk_vec2s_make(&s.arena, count), avoidance},
                             {sk_vec2s_make(&s.arena, count), 1}};
    for (int i = 0; i < count; i++) {
        sk_put(goals, i, sk_scale(sk_heading(360 * (float)i / (float)count), 12));
        sk_put(s.crowd.position, i, sk_scale(sk_get(goals, i), -1));
    }
    float least = INFINITY;
    for (int step = 0; step < 250; step++) {
        sk_neighbourhood_sort(&s.near, &s.crowd, 8);
        s.batch->avoid_agents(&s.crowd, &s.near, (SkAvoiding){8, 1.5f, 2}, terms[0].term);
        s.batch->arrive(&s.crowd, goals, 1, terms[1].term);
        s.batch->blend(&s.crowd, SK_BLEND_PRIORITY, terms, 2, s.desired);
        s.batch->move(&s.crowd, s.desired, STEP);
        least = sk_min(least, least_gap(&s.crowd));
    }
    for (int i = 0; i < count; i++) {
        assert_at(sk_get(s.crowd.position, i), point(sk_get(goals, i)), 0.1);
    }
    sk_arena_free(&s.arena);
    return least;
}

static void agents_on_collision_courses_pass(void **state) {
    (void)state;
    for (int count = 2; count <= 16; count++) {
        assert_between(cross_over(count, 0), 0, 0.2);
        // Past six, they cannot all keep the clearance in the middle.
        assert_between(cross_over(count, 2), count <= 6 ? 1 : 0.4, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flocking_follows_the_three_rules),
        cmocka_unit_test(a_flock_lines_up_and_stays_together_without_touching),
        cmocka_unit_test(agents_at_rest_on_one_spot_part),
        cmocka_unit_test(agents_on_collision_courses_pass)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
