// Connects a generated map's floor by digging the shortest tunnels (0-1 breadth-first search).
#include "sim/map/clearance.h"
#include "sim/map/generators/canvas.h"

enum {
    UNREACHED = -1,
    JOINED = -2
};

// A search over the cells of a rectangle at the top left of a grid.
typedef struct {
    SkGrid grid;
    int width, height;
    int32_t *from; // by index: that of the cell that each was reached from, UNREACHED or JOINED
    SkCell *open, *blocked;
    int open_count, blocked_count;
} Search;

static inline void reach(Search *search, int x, int y, int from) {
    const size_t cell = sk_grid_index(&search->grid, x, y);
    if ((unsigned)x < (unsigned)search->width && (unsigned)y < (unsigned)search->height &&
        search->from[cell] == UNREACHED) {
        search->from[cell] = from;
        if (search->grid.open[cell]) {
            search->open[search->open_count++] = sk_cell(x, y);
        } else {
            search->blocked[search->blocked_count++] = sk_cell(x, y);
        }
    }
}

static inline void reach_around(Search *search, SkCell at) {
    const int cell = (int)sk_grid_index(&search->grid, at.x, at.y);
    // Tracing back can stop at any cell that is already connected to the start.
    const int from = search->from[cell] == JOINED && search->grid.open[cell] ? JOINED : cell;
    reach(search, at.x - 1, at.y, from);
    reach(search, at.x + 1, at.y, from);
    reach(search, at.x, at.y - 1, from);
    reach(search, at.x, at.y + 1, from);
}

static void spread_in_the_open(Search *search) {
    while (search->open_count) {
        reach_around(search, search->open[--search->open_count]);
    }
}

static void dig_back(SkCanvas *canvas, Search *search, int node) {
    const SkGrid *fit = &search->grid;
    const int passage = canvas->recipe->passage;
    while (node != JOINED) {
        if (!fit->open[node]) {
            sk_paint(canvas, (SkPatch){node % fit->width, node / fit->width, passage, passage},
                     SK_FLOOR);
        }
        const int next = search->from[node];
        search->from[node] = JOINED;
        node = next;
    }
}

// Open nodes are taken before any blocked one, and blocked ones in order, so that the way back from
// each node crosses the fewest blocked ones.
static void dig_tunnels(SkCanvas *canvas, Search search, SkCell start) {
    const int cells = (int)sk_grid_cells(&search.grid);
    for (int node = 0; node < cells; node++) {
        search.from[node] = UNREACHED;
    }
    reach(&search, start.x, start.y, JOINED);
    spread_in_the_open(&search);
    for (int taken = 0; taken < search.blocked_count; taken++) {
        reach_around(&search, search.blocked[taken]);
        spread_in_the_open(&search);
    }
    for (int node = 0; node < cells; node++) {
        if (search.grid.open[node] & (search.from[node] != JOINED)) {
            dig_back(canvas, &search, node);
        }
    }
}

static bool is_joined(const Search *search, int x, int y) {
    return sk_grid_open(&search->grid, x, y) &&
           search->from[sk_grid_index(&search->grid, x, y)] == JOINED;
}

// The nodes of `fit` are joined by now, so only the rest of the floor is left UNREACHED to search.
static void wall_up_the_rest(const SkMap *map, Search search, const SkGrid *fit) {
    const size_t cells = sk_grid_cells(fit);
    for (size_t cell = 0; cell < cells; cell++) {
        search.from[cell] = (search.grid.open[cell] & !fit->open[cell]) ? UNREACHED : JOINED;
    }
    for (int y = 0; y < map->height; y++) {
        for (int x = 0; x < map->width; x++) {
            if (search.from[sk_grid_index(fit, x, y)] == UNREACHED &&
                (is_joined(&search, x - 1, y) || is_joined(&search, x + 1, y) ||
                 is_joined(&search, x, y - 1) || is_joined(&search, x, y + 1))) {
                reach(&search, x, y, JOINED);
                spread_in_the_open(&search);
            }
        }
    }
    uint8_t *ground = map->cells;
    for (size_t cell = 0; cell < cells; cell++) {
        ground[cell] = search.from[cell] == UNREACHED ? SK_WALL : ground[cell];
    }
}

void sk_connect_floor(SkCanvas *canvas) {
    const SkMap *map = &canvas->map;
    SkArena *scratch = &canvas->scratch;
    const int passage = canvas->recipe->passage;
    const SkGrid floor = sk_map_floor(map, scratch),
                 fit = sk_clearance_grid(&floor, passage, scratch);
    const size_t cells = sk_grid_cells(&fit);
    Search search = {.grid = fit,
                     .width = map->width - passage + 1,
                     .height = map->height - passage + 1,
                     .from = sk_arena_alloc_unset(scratch, cells, sizeof(int32_t)),
                     .open = sk_arena_alloc_unset(scratch, cells, sizeof(SkCell)),
                     .blocked = sk_arena_alloc_unset(scratch, cells, sizeof(SkCell))};
    SkCell start = {0};
    sk_nearest_open(&fit, (SkVec2){(float)map->width / 2, (float)map->height / 2}, false, &start);
    dig_tunnels(canvas, search, start);

    search.grid = sk_map_floor(map, scratch);
    search.width = map->width;
    search.height = map->height;
    wall_up_the_rest(map, search, &fit);
}
