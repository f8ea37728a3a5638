// Placing one body, which several phases share.
#include "sim/world/world.h"

void sk_place_body(SkWorld *world, SkBody body, SkVec2 at) {
    const SkCell cell = sk_cell_at(&world->terrain->floor, at, world->progress->mirrored);
    world->progress->perception_dirty = true;
    SK_NOW(body, x) = SK_FIELD(body, anchor_x) = at.x;
    SK_NOW(body, y) = SK_FIELD(body, anchor_y) = at.y;
    SK_FIELD(body, cell_x) = cell.x;
    SK_FIELD(body, cell_y) = cell.y;
}
