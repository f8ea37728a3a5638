// Computes flow fields on demand, caches them, and follows them.
#include "ai/nav/support/flow_fields.h"

typedef struct {
    int number;
    uint8_t *field;
} Slot;

typedef struct {
    SkDijkstra dijkstra;
    size_t slot_count;
    Slot slots[];
} Fields;

static Fields *create_fields(const SkNav *nav, size_t count) {
    const size_t room = nav->def.field_bytes / (size_t)nav->search_grid.size;
    const size_t slot_count = room == 0 ? 1 : room < count ? room : count;
    Fields *fields = sk_alloc(1, sizeof(Fields) + slot_count * sizeof(Slot));
    fields->dijkstra = sk_dijkstra_create(&nav->search_grid);
    fields->slot_count = slot_count;
    return fields;
}

void sk_fields_release(void *scratch) {
    Fields *fields = scratch;
    for (size_t i = 0; i < fields->slot_count; i++) {
        free(fields->slots[i].field);
    }
    sk_dijkstra_destroy(&fields->dijkstra);
    free(fields);
}

const uint8_t *sk_fields_get(SkNavSearch *search, int number, int count, SkFieldSources *sources,
                             SkCell from) {
    const SkNav *nav = search->nav;
    Fields *fields = search->scratch =
        search->scratch ? search->scratch : create_fields(nav, (size_t)count);
    Slot *slot = &fields->slots[(size_t)number % fields->slot_count];
    const SkNode start = sk_search_grid_node(&nav->search_grid, from);
    if (!slot->field) {
        slot->field = sk_alloc((size_t)nav->search_grid.size, 1);
    }
    if (slot->number != number || !slot->field[start]) {
        slot->number = number;
        sk_dijkstra_start(&fields->dijkstra, slot->field);
        sources(nav, number, &fields->dijkstra);
        sk_dijkstra_run(&fields->dijkstra, start);
    }
    return slot->field;
}

void sk_field_follow(const uint8_t *field, const SkSearchGrid *search_grid, SkWaypointList *path) {
    for (SkNode node = sk_search_grid_node(search_grid, path->end);
         field[node] != SK_FIELD_SOURCE;) {
        const int way = field[node], direction = way - SK_FIELD_FIRST_DIRECTION;
        int steps = 0;
        for (; field[node] == way; steps++) {
            node += search_grid->step[direction];
        }
        sk_waypoints_line(path, sk_cell_ahead(path->end, direction, steps));
    }
}
