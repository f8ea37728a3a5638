// The map generators, and games on generated maps.
#include "game/loop/game.h"
#include "tests/unit/support/loading.h"

#include <stdlib.h>
#include <xxhash.h>

static bool square_is_floor(const SkMap *map, int left, int top, int side) {
    bool floor = left >= 0 && top >= 0 && left + side <= map->width && top + side <= map->height;
    for (int cell = 0; floor && cell < side * side; cell++) {
        floor = map->cells[(top + cell / side) * map->width + left + cell % side] == SK_FLOOR;
    }
    return floor;
}

// How many separate parts of the map a square body can stand in.
static int count_parts(const SkMap *map, int side) {
    const int cells = map->width * map->height;
    bool *seen = sk_alloc((size_t)cells, sizeof *seen);
    SkCell *stack = sk_alloc(4 * (size_t)cells + 1, sizeof *stack);
    int parts = 0;
    for (int first = 0; first < cells; first++) {
        stack[0] = sk_cell(first % map->width, first / map->width);
        parts += !seen[first] && square_is_floor(map, stack[0].x, stack[0].y, side);
        for (int count = 1; count > 0;) {
            const SkCell at = stack[--count];
            if (square_is_floor(map, at.x, at.y, side) && !seen[at.y * map->width + at.x]) {
                seen[at.y * map->width + at.x] = true;
                stack[count++] = sk_cell(at.x + 1, at.y);
                stack[count++] = sk_cell(at.x - 1, at.y);
                stack[count++] = sk_cell(at.x, at.y + 1);
                stack[count++] = sk_cell(at.x, at.y - 1);
            }
        }
    }
    free(stack);
    free(seen);
    return parts;
}

static int pick(SkPcg *rng, int low, int high) {
    return low + (int)sk_pcg_below(rng, (uint32_t)(high - low + 1));
}

static void check_cells(const SkMapRecipe *recipe, const SkMap *map) {
    const int cells = map->width * map->height;
    for (int cell = 0; cell < cells; cell++) {
        const SkCell at = sk_cell(cell % map->width, cell / map->width);
        const SkVec2 centre = {(float)at.x + 0.5f, (float)at.y + 0.5f};
        assert_true(!recipe->symmetric || map->cells[cell] == map->cells[cells - 1 - cell]);
        for (int i = 0; i < recipe->clearing_count; i++) {
            assert_true(map->cells[cell] == SK_FLOOR ||
                        sk_distance(centre, recipe->clearings[i].centre) >=
                            recipe->clearings[i].radius);
        }
    }
}

static void any_recipe_gives_a_connected_map_with_its_clearings(void **state) {
    (void)state;
    SkPcg rng = sk_pcg_seed(5, 5);
    for (int trial = 0; trial < 1200; trial++) {
        SkClearing clearings[3];
        SkMapRecipe recipe = {.generator = trial % (int)SK_GENERATOR_COUNT, .clearings = clearings};
        recipe.width = pick(&rng, SK_MIN_GENERATED_SIDE, 70);
        recipe.height = pick(&rng, SK_MIN_GENERATED_SIDE, 50);
        recipe.symmetric = pick(&rng, 0, 1);
        recipe.density = (float)pick(&rng, 0, 4) / 4;
        recipe.passage = pick(&rng, 1, trial % 3 ? 3 : SK_MAX_PASSAGE);
        recipe.clearing_count = pick(&rng, 1, SK_COUNT(clearings));
        for (int i = 0; i < recipe.clearing_count; i++) {
            clearings[i].centre.x = (float)recipe.width * sk_pcg_unit(&rng);
            clearings[i].centre.y = (float)recipe.height * sk_pcg_unit(&rng);
            clearings[i].radius = (float)pick(&rng, 0, 5);
        }
        SkArena arena = {0};
        const SkMap map = sk_generate_map(&recipe, trial + 1, &arena);
        assert_int_equal(count_parts(&map, 1), 1);
        assert_int_equal(count_parts(&map, recipe.passage), 1);
        check_cells(&recipe, &map);
        sk_arena_free(&arena);
    }
}

static uint64_t hash_of(const SkMap *map) {
    return XXH3_64bits(map->cells, (size_t)map->width * (size_t)map->height);
}

static void a_seed_means_the_same_map_everywhere(void **state) {
    (void)state;
    static const uint64_t PINNED[] = {0xc6103e0d65402eb9, 0x114abdb305f6e6de, 0x3034854f63feb70e,
                                      0x3f3c3d98ad1cad42};
    assert_int_equal(SK_COUNT(PINNED), SK_GENERATOR_COUNT);
    for (size_t row = 0; row < SK_COUNT(PINNED); row++) {
        put_file("s.json", "{'extends': '" BASE "', 'map': {'generate': '%s', 'seed': 7}}",
                 SK_GENERATORS[row].name);
        assert_int_equal(hash_of(&LOAD(.scenario = "s.json")->scenario.map), PINNED[row]);
    }
}

static int obstacles(int generator, float density) {
    SkMapRecipe recipe = sk_map_recipe_defaults();
    recipe.generator = generator;
    recipe.density = density;
    recipe.clearings = &(SkClearing){{4, 16}, 3};
    recipe.clearing_count = 1;
    SkArena arena = {0};
    int count = 0;
    for (int seed = 1; seed <= 20; seed++) {
        const SkMap map = sk_generate_map(&recipe, seed, &arena);
        for (int cell = 0; cell < map.width * map.height; cell++) {
            count += map.cells[cell] != SK_FLOOR;
        }
    }
    sk_arena_free(&arena);
    return count;
}

static void density_adds_obstacles(void **state) {
    (void)state;
    for (int generator = 0; generator < (int)SK_GENERATOR_COUNT; generator++) {
        assert_true(obstacles(generator, 0) < obstacles(generator, 0.5f));
        assert_true(obstacles(generator, 0.5f) < obstacles(generator, 1));
    }
}

static uint64_t map_of_game(SkGame *game, uint64_t seed, uint64_t number) {
    sk_game_reset(game, seed, number);
    return hash_of(sk_game_map(game));
}

static uint64_t finish(SkGame *game) {
    while (sk_game_step(game)) {
    }
    return sk_game_result(game).hash;
}

static void each_pair_has_a_map_of_its_own(void **state) {
    (void)state;
    const char *file = variant("'map': {'generate': 'caves'}");
    SkGame *game = sk_game_create(LOAD(.scenario = file, .red = "bt", .blue = "fsm"), false);
    SkGame *swapped = sk_game_create(LOAD(.scenario = file, .red = "fsm", .blue = "bt"), false);
    const uint64_t map = map_of_game(game, 1, 2);
    assert_true(map == map_of_game(swapped, 1, 2));
    assert_true(map != map_of_game(game, 1, 3));
    assert_true(map != map_of_game(game, 2, 2));
    sk_game_destroy(swapped);
    sk_game_destroy(game);
}

static void earlier_maps_leave_no_trace_in_a_game(void **state) {
    (void)state;
    const SkMatch *match = LOAD(.scenario = variant("'map': {'generate': 'maze'}"));
    SkGame *used = sk_game_create(match, false);
    void *snapshot = sk_alloc(sk_game_snapshot_size(used), 1);
    for (uint64_t number = 1; number <= 10; number++) {
        SkGame *fresh = sk_game_create(match, false);
        sk_game_reset(fresh, 1, number);
        for (int tick = 0; tick < 5; tick++) {
            sk_game_step(fresh);
        }
        sk_game_snapshot(fresh, snapshot);
        const uint64_t hash = finish(fresh);
        if (number % 2) {
            sk_game_reset(used, 1, number);
        } else {
            sk_game_restore(used, snapshot);
        }
        assert_true(finish(used) == hash);
        sk_game_destroy(fresh);
    }
    free(snapshot);
    sk_game_destroy(used);
}

static void a_map_without_room_is_drawn_again(void **state) {
    (void)state;
    put_file("s.json", "{'map': {'generate': 'caves', 'size': [16, 16], 'density': 0.6, "
                       "'clearing': 0}, 'red': {'base': [2, 8], 'agents': [{'type': 'soldier'}]}, "
                       "'blue': {'base': [14, 8], 'agents': [{'type': 'soldier', 'count': 60}]}}");
    SkGame *game = sk_game_create(LOAD(.scenario = "s.json"), false);
    for (uint64_t number = 1; number <= 40; number++) {
        sk_game_reset(game, 1, number);
        const SkMap *map = sk_game_map(game);
        int floor = 0;
        for (int cell = 0; cell < map->width * map->height; cell++) {
            floor += map->cells[cell] == SK_FLOOR;
        }
        assert_true(floor >= 61);
    }
    sk_game_destroy(game);
}

static void recipes_merge_and_are_checked(void **state) {
    (void)state;
    const char *file = variant("'map': {'generate': 'rooms', 'size': [60, 40]}");
    const SkScenario *fixed = &LOAD(.scenario = file, .set = {"map.seed=3"})->scenario;
    assert_null(fixed->varied_maps);
    assert_int_equal(fixed->map.width, 60);
    check_contains(ERRORS(.scenario = file, .set = {"map.generate=cave"}), "\"caves\"?");
    check_contains(ERRORS(.scenario = file, .set = {"map.size=[4, 40]"}), "map.size[0]");
    check_contains(ERRORS(.scenario = file, .set = {"red.base=[70, 1]"}), "outside the map");
    check_contains(ERRORS(.set = {"map.seed=3"}), "\"generate\" is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_recipe_gives_a_connected_map_with_its_clearings),
        cmocka_unit_test(density_adds_obstacles),
        LOADING_TEST(a_seed_means_the_same_map_everywhere),
        LOADING_TEST(each_pair_has_a_map_of_its_own),
        LOADING_TEST(earlier_maps_leave_no_trace_in_a_game),
        LOADING_TEST(a_map_without_room_is_drawn_again),
        LOADING_TEST(recipes_merge_and_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
