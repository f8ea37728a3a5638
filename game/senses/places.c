// Lists the places round a point, and measures routes.
#include "game/senses/places.h"

#include "game/movement/cover.h"
#include "game/movement/nodes.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_SIDE = 2 * SK_MAX_PLACE_RADIUS + 1,
    CACHE_BITS = 11,
    MOST_ROUTE_PARTS = 64 // bounds the searches for one distance
};

// The offsets within SK_MAX_PLACE_RADIUS that have x >= y >= 0, nearest first.
static const SkCell OCTANT[] = {
    {0, 0}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {2, 2}, {3, 0}, {3, 1}, {3, 2}, {4, 0},
    {4, 1}, {3, 3}, {4, 2}, {4, 3}, {5, 0}, {5, 1}, {5, 2}, {4, 4}, {5, 3}, {6, 0},
    {6, 1}, {6, 2}, {5, 4}, {6, 3}, {7, 0}, {5, 5}, {7, 1}, {6, 4}, {7, 2}, {7, 3},
    {6, 5}, {8, 0}, {7, 4}, {8, 1}, {8, 2}, {6, 6}, {8, 3}, {7, 5}, {8, 4}, {9, 0},
    {9, 1}, {7, 6}, {9, 2}, {8, 5}, {9, 3}, {9, 4}, {7, 7}, {8, 6}, {10, 0}};

// A set of nodes round a centre, a bit for each. An empty row pads it above and below.
typedef struct {
    uint32_t rows[WINDOW_SIDE + 2];
} Window;

static int row_of(int dy) {
    return SK_MAX_PLACE_RADIUS + 1 + dy;
}

static uint32_t bit_of(int dx) {
    return 1u << (SK_MAX_PLACE_RADIUS + dx);
}

static Window open_within(const SkGrid *grid, SkCell centre, int radius2) {
    Window open = {0};
    const int reach = (int)sqrtf((float)radius2);
    const SkCellRect rect =
        sk_rect_expanded(grid, (SkCellRect){centre.x, centre.x, centre.y, centre.y}, reach, reach);
    for (int y = rect.top; y <= rect.bottom; y++) {
        const int dy = y - centre.y, half = (int)sqrtf((float)(radius2 - dy * dy));
        const uint8_t *cells = grid->open + sk_grid_index(grid, 0, y);
        uint32_t bits = 0;
        for (int x = rect.left; x <= rect.right; x++) {
            bits |= cells[x] ? bit_of(x - centre.x) : 0;
        }
        open.rows[row_of(dy)] = bits & (bit_of(half + 1) - bit_of(-half));
    }
    return open;
}

// Flood fill from the centre. No body cuts a corner, so four neighbours reach all that eight do.
static Window connected(const Window *open, int reach) {
    Window reached = {0};
    uint32_t *rows = reached.rows;
    rows[row_of(0)] = bit_of(0);
    for (uint32_t grown = 1, missing = 1; grown && missing;) {
        grown = missing = 0;
        for (int row = row_of(-reach); row <= row_of(reach); row++) {
            const uint32_t bits = rows[row];
            rows[row] =
                open->rows[row] & (bits | bits << 1 | bits >> 1 | rows[row - 1] | rows[row + 1]);
            grown |= rows[row] ^ bits;
            missing |= rows[row] ^ open->rows[row];
        }
    }
    return reached;
}

// The offsets of all places in order of preference, which a mirrored game turns by 180 degrees so
// that the order of equally near ones favours no side.
static struct {
    float x[64 * SK_PLACE_WORDS], y[64 * SK_PLACE_WORDS];
    int16_t sight_codes[64 * SK_PLACE_WORDS];
} offsets[2];                                   // by whether it is mirrored
static int16_t ranks[WINDOW_SIDE][WINDOW_SIDE]; // 1 + the index in `offsets`

static int16_t *rank_of(int dx, int dy) {
    return &ranks[SK_MAX_PLACE_RADIUS + dy][SK_MAX_PLACE_RADIUS + dx];
}

static void rank_offsets(void) {
    int16_t count = 0;
    for (size_t index = 0; index < SK_COUNT(OCTANT); index++) {
        const int x = OCTANT[index].x, y = OCTANT[index].y;
        const int images[][2] = {{x, y},   {x, -y}, {y, x},   {-y, x},
                                 {-x, -y}, {-x, y}, {-y, -x}, {y, -x}};
        for (size_t image = 0; image < SK_COUNT(images); image++) {
            const int dx = images[image][0], dy = images[image][1];
            if (!*rank_of(dx, dy)) {
                offsets[true].x[count] = -(offsets[false].x[count] = (float)dx);
                offsets[true].y[count] = -(offsets[false].y[count] = (float)dy);
                offsets[false].sight_codes[count] = (int16_t)sk_sight_code(dx, dy);
                offsets[true].sight_codes[count] = (int16_t)sk_sight_code(-dx, -dy);
                *rank_of(dx, dy) = ++count;
            }
        }
    }
}

// The places round one node. An agent asks for the same ones until it leaves that node.
typedef struct SkPlaceSet {
    uint64_t key, doors;
    SkPlaceBits all, marked[SK_PLACE_MARKS]; // by index in `offsets`
} SkPlaceSet;

static void find_places(const SkPercept *percept, const SkNavLayer *layer, SkCell centre,
                        int radius2, int way, SkPlaceSet *set) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, rank_offsets);
    const int reach = (int)sqrtf((float)radius2);
    const Window open = open_within(&layer->walkable, centre, radius2),
                 reached = connected(&open, reach);
    const SkCell middle = sk_cell_of(percept, sk_node_centre(centre, layer->size));
    for (int dy = -reach; dy <= reach; dy++) {
        for (uint32_t left = reached.rows[row_of(dy)]; left; left &= left - 1) {
            const int dx = __builtin_ctz(left) - SK_MAX_PLACE_RADIUS;
            const int index = *rank_of(way * dx, way * dy) - 1;
            const SkCell cell = sk_cell(middle.x + dx, middle.y + dy);
            const uint64_t bit = UINT64_C(1) << index % 64;
            set->all.words[index / 64] |= bit;
            set->marked[SK_BESIDE_OBSTACLE].words[index / 64] |=
                sk_is_beside_obstacle(percept, cell) ? bit : 0;
            set->marked[SK_BESIDE_LOW_COVER].words[index / 64] |=
                sk_cover_sides(sk_terrain(percept), cell) ? bit : 0;
        }
    }
}

// Valid until the next call, which a nested `best_place` may make.
static const SkPlaceSet *places_round(const SkPercept *percept, SkNavLayer *layer, SkCell centre,
                                      int radius2, int way) {
    if (!layer->place_sets) {
        layer->place_sets = SK_NEW(&layer->arena, SkPlaceSet, 1 << CACHE_BITS);
    }
    const uint64_t key = (uint64_t)centre.x << 32 | (uint64_t)centre.y << 16 |
                         (uint64_t)radius2 << 2 | (way < 0 ? 2 : 1);
    SkPlaceSet *set = &layer->place_sets[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - CACHE_BITS)];
    if (set->key != key || set->doors != layer->doors) {
        *set = (SkPlaceSet){.key = key, .doors = layer->doors};
        find_places(percept, layer, centre, radius2, way, set);
    }
    return set;
}

// The index in `offsets` of a node, or -1 if it isn't one of the places.
static int index_of(const SkPlaceSet *set, SkCell centre, int way, SkCell node) {
    const int dx = node.x - centre.x, dy = node.y - centre.y;
    const int index = dx * dx + dy * dy <= SK_MAX_PLACE_RADIUS * SK_MAX_PLACE_RADIUS
                          ? *rank_of(way * dx, way * dy) - 1
                          : -1;
    return index >= 0 && sk_has_place(&set->all, index) ? index : -1;
}

// False unless it is walking to the centre of a node.
static bool find_goal(const SkController *controller, const SkNavLayer *layer, SkCell *goal) {
    const SkPathProgress *path = &controller->ai_state->path;
    if (!path->planned || path->followed_until < sk_now(&controller->percept)) {
        return false;
    }
    *goal = sk_node_at(controller, layer, path->last_goal);
    return sk_distance2(sk_node_centre(*goal, layer->size), path->last_goal) == 0;
}

bool sk_find_places(void *host, SkVec2 centre, float radius, SkPlaces *out) {
    const SkController *controller = host;
    SkNavLayer *layer = sk_own_layer(controller);
    SkCell node;
    if (!sk_nearest_node(controller, layer, centre, &node)) {
        return false;
    }
    const int way = sk_mirrored(&controller->percept) ? -1 : 1;
    const SkPlaceSet *set =
        places_round(&controller->percept, layer, node, (int)(radius * radius), way);
    out->all = set->all;
    memcpy(out->marked, set->marked, sizeof set->marked);
    out->centre = sk_node_centre(node, layer->size);
    out->x = offsets[way < 0].x;
    out->y = offsets[way < 0].y;
    // Its goal wins ties, so that it doesn't turn back for an equal place as it walks round a wall.
    // Otherwise the centre is first.
    SkCell goal;
    const int first = find_goal(controller, layer, &goal) ? index_of(set, node, way, goal) : -1;
    // One that isn't walking has probably arrived.
    const int likely =
        first >= 0 ? first
                   : index_of(set, node, way, sk_node_at(controller, layer, sk_here(controller)));
    out->first = first >= 0 ? first : 0;
    out->likely = likely >= 0 ? likely : 0;
    return true;
}

int sk_list_places(void *host, SkVec2 centre, float radius, SkVec2 out[SK_MAX_PLACES]) {
    SkPlaces places;
    if (!sk_find_places(host, centre, radius, &places)) {
        return 0;
    }
    int count = 0;
    out[count++] = sk_place_at(&places, (size_t)places.first);
    places.all.words[places.first / 64] ^= UINT64_C(1) << places.first % 64;
    SK_EACH_PLACE(index, &places.all) {
        out[count++] = sk_place_at(&places, index);
    }
    return count;
}

void sk_keep_places_in_sight(const SkPercept *percept, SkVec2 viewer, const SkPlaces *places,
                             SkPlaceBits *bits) {
    SkSightCache *sight = &sk_terrain(percept)->sight;
    const SkCell from = sk_cell_of(percept, viewer), middle = sk_cell_of(percept, places->centre);
    const int dx = middle.x - from.x, dy = middle.y - from.y;
    if (!sk_grid_open(&sight->clear, from.x, from.y)) {
        return;
    }
    if (!sk_window_holds(abs(dx) + SK_MAX_PLACE_RADIUS, abs(dy) + SK_MAX_PLACE_RADIUS)) {
        SK_EACH_PLACE(index, bits) {
            bits->words[index / 64] ^=
                (uint64_t)!sk_in_sight(sight, from, sk_place_cell(places, middle, index))
                << index % 64;
        }
        return;
    }
    const SkSightWindow *window = sk_sight_window(sight, from.x, from.y);
    const int16_t *codes = offsets[sk_mirrored(percept)].sight_codes;
    for (size_t word = 0; word < SK_PLACE_WORDS; word++) {
        uint64_t hidden = 0;
        for (uint64_t left = bits->words[word]; left; left &= left - 1) {
            const int code =
                sk_sight_code(dx, dy) + codes[64 * word + (size_t)__builtin_ctzll(left)];
            hidden |= left & -left & -(uint64_t)sk_window_hides(window, code);
        }
        bits->words[word] ^= hidden;
    }
}

bool sk_is_walkable(const SkController *controller, SkVec2 at) {
    const SkNavLayer *layer = sk_own_layer(controller);
    const SkCell node = sk_node_at(controller, layer, at);
    return sk_is_on_map(&layer->walkable, sk_node_space(at, layer->size)) &&
           sk_grid_open(&layer->walkable, node.x, node.y);
}

float sk_path_distance(const SkController *controller, SkVec2 from, SkVec2 to) {
    SkNavLayer *layer = sk_own_layer(controller);
    const bool mirrored = sk_mirrored(&controller->percept);
    const SkCell goal = sk_node_at(controller, layer, to);
    SkCell node;
    if (!sk_nearest_node(controller, layer, from, &node)) {
        return INFINITY;
    }
    float length = 0;
    for (int part = 0; part < MOST_ROUTE_PARTS; part++) {
        uint64_t watched;
        const SkRoute *route =
            sk_route_cache_route(controller->route_cache, layer, node, goal, mirrored, &watched);
        const bool ends = route->end != SK_ROUTE_TRUNCATED;
        for (int index = 0; index < route->count - ends; index++) {
            const SkVec2 corner = sk_node_centre(route->points[index], layer->size);
            length += sk_distance(from, corner);
            from = corner;
        }
        node = route->points[route->count - 1];
        if (ends) {
            // As for `move_to`, a goal by a wall needs no node of its own.
            const bool arrives =
                sk_distance(sk_node_centre(node, layer->size), to) <= (float)layer->size;
            return arrives ? length + sk_distance(from, to) : INFINITY;
        }
    }
    return length + sk_distance(from, to);
}
