// Each steering formula against its definition, worked out with angles and in double precision.
#include "ai/steer/batch.h"
#include "tests/unit/support/plane.h"

enum {
    ROUNDS = 20000
};

static void targets(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(1, 1);
    for (int round = 0; round < ROUNDS; round++) {
        const SkVec2 own = within(&pcg, 20), other = within(&pcg, 20), drift = within(&pcg, 5);
        const Point offset = point(other) - point(own);
        const double distance = cabs(offset), bearing = carg(offset);
        assert_at(sk_seek(own, other, 3), polar(3, bearing), 1e-5);
        assert_at(sk_flee(own, other, any_heading(&pcg), 3), polar(3, bearing + M_PI), 1e-5);
        assert_at(sk_arrive(own, other, 3, 15), polar(fmin(3, 3 * distance / 15), bearing), 1e-5);
        assert_at(sk_predict(own, 4, other, drift, 5),
                  point(other) + point(drift) * fmin(distance / 4, 5), 1e-4);
        assert_at(sk_steer(own, other, 10), point(own) + polar(fmin(distance, 10), bearing), 1e-4);
        assert_at(sk_separation(sk_sub(other, own), 25, drift),
                  distance < 25 ? polar(-25 / distance, bearing) : 0, 1e-3);
        const double off_axis = fabs(carg(offset / point(drift))) * 180 / M_PI;
        const float opening = between(&pcg, 0, 400);
        if (fabs(off_axis - (double)opening / 2) > 0.1) {
            assert_int_equal(
                sk_in_view(sk_sub(other, own), sk_with_length(drift, 1), sk_view(opening)),
                off_axis < (double)opening / 2);
        }
    }
}

static void facing(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(2, 1);
    for (int round = 0; round < ROUNDS; round++) {
        const SkVec2 heading = any_heading(&pcg), direction = within(&pcg, 20);
        const float degrees = round % 10 ? between(&pcg, 1, 179) : 180;
        const double most = (double)degrees * M_PI / 180,
                     wanted = carg(point(direction) / point(heading));
        assert_at(sk_face(heading, direction, sk_heading(degrees)),
                  point(heading) * polar(1, fmax(-most, fmin(wanted, most))), 1e-3);
    }
    const SkVec2 east = {1, 0}, west = {-1, 0};
    assert_at(sk_face(east, (SkVec2){0, 0}, sk_heading(30)), 1, 0);
    assert_at(sk_face(east, west, sk_heading(30)), polar(1, M_PI / 6), 1e-6);
    assert_at(sk_face(east, west, sk_heading(-30)), polar(1, -M_PI / 6), 1e-6);
    SkVec2 spinning = east;
    for (int step = 0; step < 1000000; step++) {
        spinning = sk_face(spinning, sk_right_of(spinning), sk_heading(7));
    }
    assert_between(sk_length(spinning), 1 - 1e-6, 1 + 1e-6);
}

static void avoidance_pushes_away_from_the_nearest_approach(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(3, 1);
    int threats = 0;
    for (int round = 0; round < 2000; round++) {
        const SkVec2 offset = within(&pcg, 5), closing = sk_scale(any_heading(&pcg), 3);
        double when = 0;
        for (int step = 1; step <= 2000; step++) {
            const double time = step / 1000.0;
            if (cabs(point(offset) - point(closing) * time) <
                cabs(point(offset) - point(closing) * when)) {
                when = time;
            }
        }
        const Point then = point(offset) - point(closing) * when;
        const double strength = (1 - when / 2) * fmax(1 - cabs(then) / 2, 0);
        if (sk_dot(offset, closing) <= 0) {
            assert_at(sk_avoidance(offset, closing, 2, 2, 1), 0, 0);
        } else if (cabs(then) > 0.2) {
            assert_at(sk_avoidance(offset, closing, 2, 2, 1), polar(-strength, carg(then)), 0.01);
            threats += strength > 0.1;
        }
    }
    assert_true(threats > 100);
    assert_at(sk_avoidance((SkVec2){2, 0}, (SkVec2){2, 0}, 1, 2, 1), polar(0.5, M_PI / 2), 1e-6);
    assert_at(sk_avoidance((SkVec2){2, 0}, (SkVec2){2, 0}, 1, 2, -1), polar(0.5, -M_PI / 2), 1e-6);
}

static void formations(void **state) {
    (void)state;
    static const SkVec2 PLACES[SK_FORMATION_COUNT][5] = {
        [SK_FORMATION_COLUMN] = {{-1, 0}, {-2, 0}, {-3, 0}, {-4, 0}, {-5, 0}},
        [SK_FORMATION_LINE] = {{0, 1}, {0, -1}, {0, 2}, {0, -2}, {0, 3}},
        [SK_FORMATION_WEDGE] = {{-1, 1}, {-1, -1}, {-2, 2}, {-2, -2}, {-3, 3}},
        [SK_FORMATION_BLOCK] = {{-1, 0}, {-1, 1}, {-1, -1}, {-2, 0}, {-2, 1}}};
    for (int formation = 0; formation < SK_FORMATION_COUNT; formation++) {
        for (int rank = 0; rank < 5; rank++) {
            assert_at(
                sk_formation_slot((SkFormation)formation, rank, 2, (SkVec2){7, 0}, sk_heading(30)),
                7 + point(PLACES[formation][rank]) * polar(2, M_PI / 6), 1e-5);
        }
    }
}

static void blending(void **state) {
    (void)state;
    static const SkVec2 TERMS[] = {{0, 0}, {0, 1.5f}, {4, 0}, {-1, 0}};
    const SkVec2 expected[] = {[SK_BLEND_WEIGHTS] = {5 * 2 / sqrtf(5), 5 * 1 / sqrtf(5)},
                               [SK_BLEND_PRIORITY] = {2, 3},
                               [SK_BLEND_FIRST] = {0, 3}};
    for (size_t rule = 0; rule < SK_COUNT(expected); rule++) {
        SkBlend blend = {0};
        for (size_t at = 0; at < SK_COUNT(TERMS); at++) {
            blend = sk_blend_add(blend, (SkBlendRule)rule, TERMS[at], 2, 5);
        }
        assert_at(sk_blended(blend, 5), point(expected[rule]), 1e-5);
    }
}

static double gap_to_wall(Point place, const void *shape) {
    const SkWall *wall = shape;
    const Point from = point(wall->from), span = point(wall->to) - from;
    const double along = cabs(span) > 0 ? creal((place - from) / span) : 0;
    return cabs(place - from - span * fmax(0, fmin(along, 1)));
}

static double gap_to_circle(Point place, const void *shape) {
    const SkCircle *circle = shape;
    return cabs(place - point(circle->centre)) - (double)circle->radius;
}

static double gap_to_cells(Point place, const void *shape) {
    const SkGrid *grid = shape;
    double gap = (double)INFINITY;
    for (int y = -1; y <= grid->height; y++) {
        for (int x = -1; x <= grid->width; x++) {
            if (!sk_grid_open(grid, x, y)) {
                gap = fmin(gap, hypot(fmax(fabs(creal(place) - x - 0.5) - 0.5, 0),
                                      fmax(fabs(cimag(place) - y - 0.5) - 0.5, 0)));
            }
        }
    }
    return gap;
}

// The way is free up to the threat, the body touches there, and the normal leads straight off.
// Returns whether there was a threat.
static bool check_threat(SkThreat threat, SkProbe probe, double (*gap)(Point, const void *),
                         const void *shape) {
    const Point start = point(probe.position),
                travel = point(probe.course) * (double)threat.distance;
    const double radius = (double)probe.radius;
    if (gap(start, shape) <= radius) {
        return false;
    }
    for (int step = 0; step <= 60; step++) {
        assert_between(gap(start + travel * step / 60, shape), radius - 1e-3, INFINITY);
    }
    if (threat.distance == probe.reach) {
        assert_at(sk_swerve(threat, probe), 0, 0);
        return false;
    }
    assert_between(gap(start + travel, shape), 0, radius + 1e-3);
    const Point foot = start + travel - polar(radius, carg(point(threat.normal)));
    assert_between(gap(foot, shape), -2e-3, 2e-3);
    assert_between(sk_dot(sk_swerve(threat, probe), probe.course), -1, 1e-5);
    assert_between(sk_dot(sk_swerve(threat, probe), threat.normal), 0, INFINITY);
    return true;
}

static void threats_are_first_contacts(void **state) {
    (void)state;
    SkPcg pcg = sk_pcg_seed(4, 1);
    uint8_t open[9 * 8];
    const SkGrid grid = {9, 8, open};
    int circles = 0, walls = 0, cells = 0;
    for (int round = 0; round < 5000; round++) {
        const SkVec2 course =
            round % 4 ? any_heading(&pcg) : sk_heading((float)(round / 4 % 8 * 45));
        SkProbe probe = {within(&pcg, 4), course, 0, 0};
        probe.radius = between(&pcg, 0.1f, 1.3f);
        probe.reach = between(&pcg, 0, 9);
        const SkCircle circle = {within(&pcg, 4), 1.5f};
        const SkWall wall = {circle.centre, round % 20 ? within(&pcg, 4) : circle.centre};
        const SkThreat none = sk_no_threat(probe);
        circles +=
            check_threat(sk_circle_threat(none, probe, circle), probe, gap_to_circle, &circle);
        walls += check_threat(sk_wall_threat(none, probe, wall), probe, gap_to_wall, &wall);
        for (size_t cell = 0; cell < sizeof open; cell++) {
            open[cell] = sk_pcg_below(&pcg, 10) != 0;
        }
        probe.position = sk_add(probe.position, (SkVec2){4, 4});
        cells += check_threat(sk_grid_threat(none, probe, &grid), probe, gap_to_cells, &grid);
    }
    assert_true(circles > 300 && walls > 300 && cells > 300);
}

static void overlaps_push_out(void **state) {
    (void)state;
    const SkGrid grid = {9, 3, (uint8_t[]){0, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1,
                                           1, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1}};
    const SkObstacles kinds[] = {{.grid = &grid},
                                 {.circles = &(SkCircle){{0, 1.5f}, 1}, .circle_count = 1},
                                 {.walls = &(SkWall){{1, 0}, {1, 3}}, .wall_count = 1}};
    const SkProbe leaving = {{1.35f, 1.5f}, {1, 0}, 0.4f, 2},
                  entering = {{1.35f, 1.5f}, {-1, 0}, 0.4f, 2};
    for (size_t kind = 0; kind < SK_COUNT(kinds); kind++) {
        assert_at(sk_avoid_obstacles(leaving, &kinds[kind]), 0.5, 1e-5);
        assert_at(sk_avoid_obstacles(entering, &kinds[kind]), polar(1, -M_PI / 4), 1e-5);
    }
    const SkProbe buried = {{0.5f, 1.5f}, {1, 0}, 0.4f, 2};
    assert_at(sk_avoid_obstacles(buried, &kinds[0]), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(targets),
        cmocka_unit_test(facing),
        cmocka_unit_test(avoidance_pushes_away_from_the_nearest_approach),
        cmocka_unit_test(formations),
        cmocka_unit_test(blending),
        cmocka_unit_test(threats_are_first_contacts),
        cmocka_unit_test(overlaps_push_out)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
