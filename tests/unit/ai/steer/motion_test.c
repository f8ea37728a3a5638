// What one agent does over time under each behaviour.
#include "ai/steer/batch.h"
#include "tests/unit/support/plane.h"

#include <string.h>

static const float STEP = 0.1f, SPEED = 4, ACCELERATION = 12, BODY = 0.3f;
static const SkVec2 ORIGIN = {0, 0}, EAST = {1, 0};

typedef struct {
    SkVec2 position, velocity;
} Body;

static void move_with(Body *body, SkVec2 desired, float acceleration) {
    body->velocity = sk_steer(body->velocity, desired, acceleration * STEP);
    body->position = sk_add(body->position, sk_scale(body->velocity, STEP));
}

static void move(Body *body, SkVec2 desired) {
    move_with(body, desired, ACCELERATION);
}

static void braking_stops_on_the_target_in_near_the_least_time(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(1, 1);
    for (int round = 0; round < 3000; round++) {
        const float distance = between(&pcg, 0, round % 2 ? 30 : 1), speed = between(&pcg, 1, 12);
        const float acceleration = between(&pcg, 1, 40);
        const float peak = fminf(speed, sqrtf(distance * acceleration));
        const float least_time = distance / peak + peak / acceleration;
        Body body = {{-distance, 0}, {0, 0}};
        for (int step = 0; (float)step < least_time / STEP + 3; step++) {
            move_with(&body, sk_arrive_braking(body.position, ORIGIN, speed, acceleration, STEP),
                      acceleration);
            assert_between(body.position.x, -distance, 1e-4);
        }
        assert_at(body.position, 0, 1e-4);
        assert_at(body.velocity, 0, 1e-3);
    }
}

static int steps_to_catch(float horizon) {
    Body hunter = {{0, -20}, {0, 0}}, quarry = {{-20, 0}, {3, 0}};
    int steps = 0;
    for (; steps < 1000 && sk_distance(hunter.position, quarry.position) > 0.5f; steps++) {
        const SkVec2 aim =
            sk_predict(hunter.position, SPEED, quarry.position, quarry.velocity, horizon);
        move(&hunter, sk_seek(hunter.position, aim, SPEED));
        move(&quarry, quarry.velocity);
    }
    return steps;
}

static void pursuit_catches_sooner_than_seeking(void **state) {
    (void)state;
    assert_between(steps_to_catch(10), 1, 0.85 * steps_to_catch(0));
}

static void orbits_settle_on_the_circle(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(2, 1);
    for (int round = 0; round < 100; round++) {
        const float way = round % 2 ? 1 : -1, radius = between(&pcg, 3, 15);
        Body body = {round < 2 ? ORIGIN : within(&pcg, 20), {0, 0}};
        for (int step = 0; step < 200; step++) {
            move(&body, sk_orbit(body.position, ORIGIN, EAST, radius, way, SPEED));
        }
        assert_between(sk_length(body.position) / radius, 0.97, 1.03);
        assert_between(way * sk_cross(sk_with_length(body.position, 1), body.velocity) / SPEED,
                       0.99, 1.001);
    }
}

static void wandering_is_smooth_and_favours_no_way(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(3, 1);
    SkVec2 velocity = EAST, spot = {0, 0};
    double last_turn = 0, total = 0, alike = 0, squares = 0;
    const int steps = 200000;
    for (int step = 0; step < steps; step++) {
        spot = sk_wander_spot(spot, sk_jitter(sk_pcg_next(&pcg), 0.3f));
        const SkVec2 next = sk_wander(velocity, spot, 0.5f, SPEED);
        const double turn = carg(point(next) / point(velocity));
        assert_between(turn, -M_PI / 6 - 1e-5, M_PI / 6 + 1e-5);
        assert_between(sk_length(next) / SPEED, 0.9999, 1.0001);
        total += turn;
        alike += turn * last_turn;
        squares += turn * turn;
        last_turn = turn;
        velocity = next;
    }
    assert_between(total / steps, -0.03, 0.03);
    assert_between(sqrt(squares / steps), 0.3, 0.45);
    assert_between(alike / squares, 0.95, 1);
}

static void followers_take_their_slots_and_clear_the_way(void **state) {
    (void)state;
    for (int round = 0; round < SK_FORMATION_COUNT * 6; round++) {
        SkLeader leader = {ORIGIN, {2, 0}, EAST, (SkFormation)(round / 6), 1.5f, 1.5f};
        Body body = {{15, 0}, {0, 0}};
        for (int step = 0; step < 200; step++) {
            move(&body, sk_follow_leader(leader, round % 6, body.position, SPEED));
            leader.position.x += leader.velocity.x * STEP;
            assert_between(sk_distance(body.position, leader.position), 0.7, 20);
        }
        assert_at(
            body.position,
            point(sk_formation_slot(leader.formation, round % 6, 1.5f, leader.position, EAST)),
            0.01);
    }
}

static float off_corridor(const SkCorridor *corridor, SkVec2 place) {
    float least = INFINITY;
    for (int leg = 0; leg < corridor->count - !corridor->closed; leg++) {
        const SkVec2 from = corridor->points[leg];
        const SkVec2 span = sk_sub(corridor->points[(leg + 1) % corridor->count], from);
        const float along = sk_dot(sk_sub(place, from), span) / sk_max(sk_dot(span, span), SK_TINY);
        least =
            sk_min(least, sk_distance(place, sk_add(from, sk_scale(span, sk_clamp(along, 0, 1)))));
    }
    return least;
}

// The corridors cross themselves, double back and repeat points.
static void corridors_are_followed_in_order_to_the_end(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(4, 1);
    for (int round = 0; round < 400; round++) {
        SkVec2 points[8];
        float length = 0;
        for (int at = 0; at < 8; at++) {
            points[at] = at > 0 && sk_pcg_below(&pcg, 8) == 0 ? points[at - 1] : within(&pcg, 20);
            length += sk_distance(points[at], points[at > 0 ? at - 1 : 0]);
        }
        const SkCorridor corridor = {points, 8, .radius = 1, .horizon = 0.4f, .closed = round % 2};
        const SkVec2 goal = points[corridor.closed ? 0 : 7];
        length += sk_distance(points[7], goal);
        Body body = {points[0], {0, 0}};
        int32_t leg = 0;
        int visited = 0;
        for (int step = 0; (float)step * STEP < 1.1f * length / SPEED + 5; step++) {
            move(&body, sk_follow_corridor(&corridor, &leg, body.position, body.velocity, SPEED));
            assert_between(off_corridor(&corridor, body.position), 0, 1.3);
            while (visited < 9 &&
                   sk_distance(body.position, visited < 8 ? points[visited] : goal) < 3) {
                visited++;
            }
        }
        assert_int_equal(visited, 9);
        if (!corridor.closed) {
            assert_at(body.position, point(goal), 0.05);
        }
    }
}

static void move_avoiding(Body *body, const SkObstacles *obstacles, SkVec2 desired) {
    const SkProbe probe = sk_probe(body->position, body->velocity, EAST, BODY + SPEED * STEP, 0.8f);
    const SkVec2 push = sk_scale(sk_avoid_obstacles(probe, obstacles), SPEED);
    const SkBlend urgent = sk_blend_add((SkBlend){0}, SK_BLEND_PRIORITY, push, 1.5f, SPEED);
    move(body, sk_blended(sk_blend_add(urgent, SK_BLEND_PRIORITY, desired, 1, SPEED), SPEED));
}

static void seekers_get_through_a_wood_untouched(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(5, 1);
    for (int round = 0; round < 300; round++) {
        SkCircle trees[15];
        for (int at = 0; at < 15; at++) {
            const int column = at / 3 + 1, row = at % 3 - 1;
            const SkVec2 place = {7 * (float)column, 7 * (float)row};
            trees[at] = (SkCircle){sk_add(place, within(&pcg, round ? 1 : 0)), 1.5f};
        }
        Body body = {ORIGIN, {0, 0}};
        const SkVec2 goal = {45, 0};
        for (int step = 0; step < 250; step++) {
            move_avoiding(&body, &(SkObstacles){.circles = trees, .circle_count = 15},
                          sk_arrive(body.position, goal, SPEED, 2));
            for (int at = 0; at < 15; at++) {
                assert_between(sk_distance(body.position, trees[at].centre),
                               trees[at].radius + BODY, 100);
            }
        }
        assert_at(body.position, point(goal), 0.1);
    }
}

// Returns the mean speed, as a share of the greatest.
static float roam(const SkObstacles *room, SkPcg *pcg, SkVec2 heading, float strength, bool lured) {
    const SkVec2 centre = {6, 6}, outside = sk_add(centre, sk_scale(heading, 12));
    Body body = {centre, sk_scale(heading, SPEED)};
    SkVec2 spot = {0, 0};
    float speeds = 0;
    for (int step = 0; step < 1000; step++) {
        spot = sk_wander_spot(spot, sk_jitter(sk_pcg_next(pcg), 0.3f));
        const SkVec2 wander = sk_wander(sk_or_else(body.velocity, EAST), spot, strength, SPEED);
        move_avoiding(&body, room,
                      sk_either(lured, sk_seek(body.position, outside, SPEED), wander));
        speeds += sk_length(body.velocity) / SPEED;
        assert_between(fmaxf(fabsf(body.position.x - 6), fabsf(body.position.y - 6)), 0, 6 - BODY);
    }
    return speeds / 1000;
}

static void walls_hold_wanderers_and_seekers(void **state) {
    (void)state;
    static const SkWall WALLS[] = {
        {{0, 0}, {12, 0}}, {{12, 0}, {12, 12}}, {{12, 12}, {0, 12}}, {{0, 12}, {0, 0}}};
    uint8_t open[12 * 12];
    memset(open, 1, sizeof open);
    const SkObstacles rooms[] = {{.walls = WALLS, .wall_count = 4},
                                 {.grid = &(SkGrid){12, 12, open}}};
    SkPcg pcg = sk_pcg_seed(6, 1);
    for (int round = 0; round < 48; round++) {
        const SkObstacles *room = &rooms[round / 24];
        const SkVec2 heading = sk_heading((float)round * 15);
        assert_between(roam(room, &pcg, heading, 0, false), 0.6, 1);
        assert_between(roam(room, &pcg, heading, 0.3f, false), 0.6, 1);
        roam(room, &pcg, heading, 0, true);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(braking_stops_on_the_target_in_near_the_least_time),
        cmocka_unit_test(pursuit_catches_sooner_than_seeking),
        cmocka_unit_test(orbits_settle_on_the_circle),
        cmocka_unit_test(wandering_is_smooth_and_favours_no_way),
        cmocka_unit_test(followers_take_their_slots_and_clear_the_way),
        cmocka_unit_test(corridors_are_followed_in_order_to_the_end),
        cmocka_unit_test(seekers_get_through_a_wood_untouched),
        cmocka_unit_test(walls_hold_wanderers_and_seekers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
