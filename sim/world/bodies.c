// Operations on one body that several phases share: what it sees, and placing it.
#include "sim/world/world.h"

bool sk_sees(const SkWorld *world, SkBody body, SkVec2 at, SkCell cell) {
    const SkVec2 offset = sk_sub(at, sk_position(body));
    const float distance2 = sk_dot(offset, offset), ahead = sk_dot(offset, sk_facing(body));
    return distance2 <= SK_FIELD(body, derived.view2) &&
           SK_FIELD(body, derived.cone) * distance2 <= ahead * fabsf(ahead) &&
           sk_in_sight(&world->terrain->sight, sk_body_cell(body), cell);
}

void sk_place_body(SkWorld *world, SkBody body, SkVec2 at) {
    const SkCell cell = sk_cell_at(&world->terrain->floor, at, world->progress->mirrored);
    world->progress->perception_dirty = true;
    SK_NOW(body, x) = SK_FIELD(body, anchor_x) = at.x;
    SK_NOW(body, y) = SK_FIELD(body, anchor_y) = at.y;
    SK_FIELD(body, cell_x) = cell.x;
    SK_FIELD(body, cell_y) = cell.y;
}
