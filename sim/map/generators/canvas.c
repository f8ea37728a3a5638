// Paints and tests rectangles on a map that is being generated.
#include "sim/map/generators/canvas.h"

static SkPatch on_map(const SkMap *map, SkPatch patch) {
    const int right = patch.x + patch.width, bottom = patch.y + patch.height;
    const int x = patch.x > 0 ? patch.x : 0, y = patch.y > 0 ? patch.y : 0;
    return (SkPatch){x, y, (right < map->width ? right : map->width) - x,
                     (bottom < map->height ? bottom : map->height) - y};
}

void sk_paint(SkCanvas *canvas, SkPatch patch, SkGround ground) {
    const SkMap *map = &canvas->map;
    const int last = map->width * map->height - 1;
    patch = on_map(map, patch);
    for (int y = patch.y; y < patch.y + patch.height; y++) {
        for (int x = patch.x; x < patch.x + patch.width; x++) {
            const int cell = y * map->width + x;
            map->cells[cell] = (uint8_t)ground;
            map->cells[canvas->recipe->symmetric ? last - cell : cell] = (uint8_t)ground;
        }
    }
}

bool sk_is_all_floor(const SkCanvas *canvas, SkPatch patch, int margin) {
    const SkMap *map = &canvas->map;
    patch = on_map(map, (SkPatch){patch.x - margin, patch.y - margin, patch.width + 2 * margin,
                                  patch.height + 2 * margin});
    for (int y = patch.y; y < patch.y + patch.height; y++) {
        for (int x = patch.x; x < patch.x + patch.width; x++) {
            if (map->cells[y * map->width + x] != SK_FLOOR) {
                return false;
            }
        }
    }
    return true;
}
