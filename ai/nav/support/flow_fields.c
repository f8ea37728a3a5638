#include "ai/nav/support/flow_fields.h"

typedef struct {
    int number;
    uint8_t *field;
} Slot;

typedef struct {
    SkFlood flood;
    size_t slot_count;
    Slot slots[];
} Fields;

static Fields *create_fields(const SkNav *nav, size_t count) {
    const size_t room = nav->def.field_bytes / (size_t)nav->board.size;
    const size_t slot_count = room == 0 ? 1 : room < count ? room : count;
    Fields *fields = sk_alloc(1, sizeof(Fields) + slot_count * sizeof(Slot));
    fields->flood = sk_flood_create(&nav->board);
    fields->slot_count = slot_count;
    return fields;
}

void sk_fields_release(void *own) {
    Fields *fields = own;
    for (size_t i = 0; i < fields->slot_count; i++) {
        free(fields->slots[i].field);
    }
    sk_flood_destroy(&fields->flood);
    free(fields);
}

const uint8_t *sk_fields_get(SkNavSearch *search, int number, int count, SkFieldSources *sources,
                             SkCell from) {
    const SkNav *nav = search->nav;
    Fields *fields = search->own = search->own ? search->own : create_fields(nav, (size_t)count);
    Slot *slot = &fields->slots[(size_t)number % fields->slot_count];
    const SkNode start = sk_board_node(&nav->board, from);
    if (!slot->field) {
        slot->field = sk_alloc((size_t)nav->board.size, 1);
    }
    if (slot->number != number || !slot->field[start]) {
        slot->number = number;
        sk_flood_start(&fields->flood, slot->field);
        sources(nav, number, &fields->flood);
        sk_flood_run(&fields->flood, start);
    }
    return slot->field;
}

void sk_field_follow(const uint8_t *field, const SkBoard *board, SkTrail *trail) {
    for (SkNode node = sk_board_node(board, trail->end); field[node] != SK_FIELD_SOURCE;) {
        const int way = field[node], direction = way - SK_FIELD_FIRST_DIRECTION;
        int steps = 0;
        for (; field[node] == way; steps++) {
            node += board->step[direction];
        }
        sk_trail_line(trail, sk_cell_ahead(trail->end, direction, steps));
    }
}
