// The table of map generators, and the steps that follow each: clearings, then tunnels.
#include "sim/map/generators/canvas.h"

const SkGenerator SK_GENERATORS[] = {
    {"open", "open ground with low cover, buildings and ponds", sk_draw_open_ground},
    {"rooms", "rooms and halls joined by doorways", sk_draw_rooms},
    {"caves", "winding caverns in rock", sk_draw_caves},
    {"maze", "corridors with dead ends and some loops", sk_draw_maze},
};
const size_t SK_GENERATOR_COUNT = SK_COUNT(SK_GENERATORS);

SkMapRecipe sk_map_recipe_defaults(void) {
    return (SkMapRecipe){.generator = -1,
                         .width = 48,
                         .height = 32,
                         .symmetric = true,
                         .density = 0.5f,
                         .passage = 2,
                         .clearing = 4};
}

// The first cell of a run of `length` around `centre`, kept within a side.
static int run_start(float centre, int length, int side) {
    return (int)sk_clamp(centre - (float)(length - 1) / 2, 0, (float)(side - length));
}

static void clear(SkCanvas *canvas, SkClearing clearing) {
    const SkMap *map = &canvas->map;
    const SkVec2 centre = clearing.centre;
    const int reach = (int)clearing.radius + 1, passage = canvas->recipe->passage;
    for (int y = (int)centre.y - reach; y <= (int)centre.y + reach; y++) {
        for (int x = (int)centre.x - reach; x <= (int)centre.x + reach; x++) {
            const SkVec2 cell = {(float)x + 0.5f, (float)y + 0.5f};
            if (sk_distance2(cell, centre) <= clearing.radius * clearing.radius) {
                sk_paint(canvas, (SkPatch){x, y, 1, 1}, SK_FLOOR);
            }
        }
    }
    // However small, it must hold a body that tunnels are dug for.
    sk_paint(canvas,
             (SkPatch){run_start(centre.x, passage, map->width),
                       run_start(centre.y, passage, map->height), passage, passage},
             SK_FLOOR);
}

SkMap sk_generate_map(const SkMapRecipe *recipe, int seed, SkArena *arena) {
    SkCanvas canvas = {.recipe = recipe,
                       .map = {recipe->width, recipe->height,
                               SK_NEW(arena, uint8_t, recipe->width * recipe->height)},
                       .rng = sk_pcg_stream((uint64_t)seed, 0, 0, 0)};
    SK_GENERATORS[recipe->generator].draw(&canvas);
    for (int index = 0; index < recipe->clearing_count; index++) {
        clear(&canvas, recipe->clearings[index]);
    }
    sk_connect_floor(&canvas);
    sk_arena_free(&canvas.scratch);
    return canvas.map;
}
