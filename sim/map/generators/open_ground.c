// The open-ground generator: obstacles placed at random, a passage apart. C leaves the order of
// evaluation in an initializer open, so each random draw has a statement of its own.
#include "sim/map/generators/canvas.h"

// Each try on a symmetric map paints twice.
static int tries(const SkCanvas *canvas, int cells_per_try) {
    return canvas->map.width * canvas->map.height / (canvas->recipe->symmetric ? 2 : 1) /
           cells_per_try;
}

static bool find_spot(SkCanvas *canvas, int width, int height, SkPatch *patch) {
    *patch = (SkPatch){.width = width, .height = height};
    patch->x = sk_random_between(canvas, 0, canvas->map.width - width);
    patch->y = sk_random_between(canvas, 0, canvas->map.height - height);
    return sk_is_all_floor(canvas, *patch, canvas->recipe->passage);
}

void sk_scatter_cover(SkCanvas *canvas, int cells_per_try) {
    for (int left = tries(canvas, cells_per_try); left > 0; left--) {
        const int length = sk_random_between(canvas, 2, 4);
        const bool upright = sk_chance(canvas, 60);
        SkPatch patch;
        if (find_spot(canvas, upright ? 1 : length, upright ? length : 1, &patch)) {
            sk_paint(canvas, patch, SK_COVER);
        }
    }
}

static void add_building(SkCanvas *canvas) {
    const int width = sk_random_between(canvas, 2, 5), height = sk_random_between(canvas, 2, 5);
    SkPatch patch;
    if (find_spot(canvas, width, height, &patch)) {
        sk_paint(canvas, patch, SK_WALL);
    }
}

// A rectangle without its corners.
static void add_pond(SkCanvas *canvas) {
    const int width = sk_random_between(canvas, 4, 7), height = sk_random_between(canvas, 3, 5);
    SkPatch patch;
    if (find_spot(canvas, width, height, &patch)) {
        sk_paint(canvas, (SkPatch){patch.x + 1, patch.y, width - 2, height}, SK_WATER);
        sk_paint(canvas, (SkPatch){patch.x, patch.y + 1, width, height - 2}, SK_WATER);
    }
}

void sk_draw_open_ground(SkCanvas *canvas) {
    for (int left = tries(canvas, 10000 / sk_by_density(canvas, 10, 200)); left > 0; left--) {
        (sk_chance(canvas, 20) ? add_pond : add_building)(canvas);
    }
    sk_scatter_cover(canvas, 10000 / sk_by_density(canvas, 60, 500));
}
