// Crowding: which places other bodies take up, and where there is room for one more.
#include "sim/motion/crowding.h"

#include "sim/map/node_search.h"
#include "sim/motion/wall_collision.h"

#define TOUCHING_GAP 0.4f   // metres between the bodies' edges
#define STANDING_SPEED 0.5f // metres a second; one that is nudged still stands

static bool overlaps_another(const SkWorld *world, SkBody body, SkVec2 at) {
    for (int agent = 0; agent < world->model->scenario->agent_count; agent++) {
        const SkBody other = sk_body(world, agent);
        const float span = SK_STAT(body, radius) + SK_STAT(other, radius) - SK_WALL_SLACK;
        if (sk_distance2(at, sk_position(other)) < span * span && other != body &&
            sk_alive(other)) {
            return true;
        }
    }
    return false;
}

// The search goes round walls, so that nobody lands in a sealed room next door.
static SkVec2 free_position(const SkWorld *world, SkBody body, SkVec2 wanted) {
    const SkGrid *floor = &world->terrain->floor;
    const float radius = SK_STAT(body, radius);
    const bool mirrored = world->progress->mirrored;
    const SkVec2 at = sk_nearest_free_position(floor, wanted, radius, mirrored);
    if (!overlaps_another(world, body, at)) {
        return at;
    }
    SkNodeSearch search;
    sk_node_search_start(&search, floor, at, sk_body_size(radius), mirrored);
    for (const SkSearchedNode *found; (found = sk_node_search_next(&search));) {
        const SkVec2 centre = sk_node_centre(found->node, search.size);
        if (!overlaps_another(world, body, centre)) {
            return centre;
        }
        sk_node_search_expand(&search, found);
    }
    return at;
}

void sk_place_where_free(SkWorld *world, SkBody body, SkVec2 at) {
    sk_place_body(world, body, free_position(world, body, at));
}

int sk_count_squad_near(const SkWorld *world, int agent, SkVec2 at, float radius) {
    const SkSquad squad = world->model->scenario->agents[agent].squad;
    const int32_t *living = sk_living_of(world, squad);
    int count = 0;
    for (int index = 0; index < world->progress->alive[squad]; index++) {
        count += living[index] != agent &&
                 sk_distance2(sk_position(sk_body(world, living[index])), at) <= radius * radius;
    }
    return count;
}

// Contacts are sorted by this: by their squad's turn, and then by block.
static int order_of(const SkWorld *world, int block) {
    const SkSquad squad = (SkSquad)world->blocks[block].derived.squad[0];
    return (int)sk_squad_in_turn(world, squad) * world->model->block_count + block;
}

static const SkContact *first_contact(const SkWorld *world, int block) {
    const SkContact *first = world->contacts, *end = first + world->contact_count;
    while (first < end) {
        const SkContact *middle = first + (end - first) / 2;
        if (order_of(world, middle->block) < order_of(world, block)) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

bool sk_touches_occupant(const SkWorld *world, int agent, SkVec2 goal, float near) {
    const int block = world->slots[agent] / SK_BLOCK, lane = world->slots[agent] % SK_BLOCK;
    for (const SkContact *touch = first_contact(world, block);
         touch < world->contacts + world->contact_count && touch->block == block; touch++) {
        if (touch->in_contact[lane] && touch->gap[lane] < TOUCHING_GAP &&
            sk_length(sk_velocity(touch->other)) < STANDING_SPEED &&
            sk_distance(sk_position(touch->other), goal) + near < touch->span[lane]) {
            return true;
        }
    }
    return false;
}
