// Long ways across a huge map, against plain shortest routes and a cache that holds nothing.
#include "tests/unit/support/playing.h"

#include <math.h>

static Play play_caves(int width, int height) {
    return play_text("{'map': {'generate': 'caves', 'size': [%d, %d]}, 'time_limit': 900,"
                     "'red': {'base': [20, 130], 'ai': <<{'do': 'move_to(point(%d, 130))'}>>,"
                     "'agents': [{'type': 'soldier', 'count': 3}]},"
                     "'blue': {'base': [%d, 130], 'ai': <<{'do': 'idle'}>>,"
                     "'agents': [{'type': 'soldier'}]}}",
                     width, height, width - 20, width - 20);
}

typedef struct {
    SkRouteCache *cache;
    SkNavLayer *layer;
} Router;

static Router router_of(const Play *play) {
    SkRouteCache *cache = sk_route_cache_create(play->match->shared);
    return (Router){cache,
                    sk_route_cache_layer(cache, play->world->terrain, 1, sk_pathfinder("jps"))};
}

static SkCell open_near(const Router *router, float x, float y) {
    SkCell cell = {0};
    assert_true(sk_nearest_open(&router->layer->walkable, (SkVec2){x, y}, false, &cell));
    return cell;
}

// Moves `at` to the last of the points, and gives the metres walked.
static double walk(const Router *router, SkCell *at, const SkCell *points, int count) {
    double length = 0;
    for (int i = 0; i < count; *at = points[i++]) {
        assert_true(sk_line_open(&router->layer->walkable, SK_BODY, *at, points[i]));
        length += hypot(points[i].x - at->x, points[i].y - at->y);
    }
    return length;
}

static void a_trunk_route_arrives_by_a_short_way_whatever_is_cached(void **state) {
    (void)state;
    Play play = play_caves(4096, 264);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        const Router warm = router_of(&play);
        const SkCell start = open_near(&warm, 20, 130), goal = open_near(&warm, 4076, 130);
        SkTrunkProgress trunk = {0};
        SkCell at = start, origin = {0};
        double length = 0;
        for (int part = 0; !sk_same_cell(at, goal); part++) {
            assert_true(part < 500);
            SkTrunkProgress restored = trunk;
            const SkCell target =
                sk_trunk_target(&trunk, warm.cache, warm.layer, at, goal, mirrored);
            if (part == 0) {
                assert_false(sk_same_cell(target, goal));
                origin = trunk.from;
            } else if (part == 9) {
                const Router cold = router_of(&play);
                assert_true(sk_same_cell(target, sk_trunk_target(&restored, cold.cache, cold.layer,
                                                                 at, goal, mirrored)));
                assert_memory_equal(&restored, &trunk, sizeof trunk);
                assert_true(sk_same_cell(trunk.from, origin));
                sk_route_cache_destroy(cold.cache);
            }
            uint64_t watched;
            const SkRoute *route =
                sk_route_cache_route(warm.cache, warm.layer, at, target, mirrored, &watched);
            length += walk(&warm, &at, route->points, route->count);
        }
        const SkWholeRoute *best =
            sk_route_cache_whole_route(warm.cache, warm.layer, start, goal, mirrored);
        at = start;
        assert_true(length < 1.01 * walk(&warm, &at, best->points, best->count));
        sk_route_cache_destroy(warm.cache);
    }
    play_close(&play);
}

static void only_huge_maps_have_trunk_routes(void **state) {
    (void)state;
    for (int height = 256; height <= 264; height += 8) {
        Play play = play_caves(4096, height);
        play_ticks(&play, 20, SK_EVENT_OPEN);
        for (int agent = 0; agent < 3; agent++) {
            assert_int_equal(play.game->ai_states[agent].path.trunk.leash > 0, height > 256);
        }
        play_close(&play);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trunk_route_arrives_by_a_short_way_whatever_is_cached),
        cmocka_unit_test(only_huge_maps_have_trunk_routes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
