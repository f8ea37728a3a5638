// Finds a grid's connected components by union-find over runs, and updates them.
#include "ai/nav/support/components.h"

#include "sim/base/memory.h"

#include <stdlib.h>
#include <string.h>

static int clamp(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static void find_runs(SkComponents *components, const SkGrid *grid, int tile) {
    size_t capacity = 0;
    components->row_start = sk_alloc((size_t)grid->height + 1, sizeof(int32_t));
    for (int y = 0; y < grid->height; y++) {
        const uint8_t *row = &grid->open[sk_grid_index(grid, 0, y)], *first = NULL;
        for (int x = 0; (first = memchr(row + x, 1, (size_t)(grid->width - x)));) {
            const int first_x = (int)(first - row);
            const int edge = clamp((first_x / tile + 1) * tile, 0, grid->width);
            const uint8_t *wall = memchr(first, 0, (size_t)(edge - first_x));
            x = wall ? (int)(wall - row) : edge;
            components->runs = sk_reserve(components->runs, &capacity,
                                          (size_t)components->run_count + 1, sizeof(SkRun));
            components->runs[components->run_count++] =
                (SkRun){(int16_t)y, (int16_t)first_x, (int16_t)(x - 1)};
        }
        components->row_start[y + 1] = components->run_count;
    }
}

static int32_t find_root(int32_t *parent, int32_t run) {
    while (parent[run] != run) {
        run = parent[run] = parent[parent[run]];
    }
    return run;
}

// A diagonal step needs both side cells, so only runs that share a column connect.
static void join_to_row_above(const SkComponents *components, int32_t *parent, int y) {
    const SkRun *runs = components->runs;
    int32_t above = components->row_start[y - 1], below = components->row_start[y];
    while (above < components->row_start[y] && below < components->row_start[y + 1]) {
        if (runs[above].first_x <= runs[below].last_x &&
            runs[below].first_x <= runs[above].last_x) {
            const int32_t a = find_root(parent, above), b = find_root(parent, below);
            parent[a > b ? a : b] = a > b ? b : a;
        }
        if (runs[above].last_x < runs[below].last_x) {
            above++;
        } else {
            below++;
        }
    }
}

static void group_runs(SkComponents *components) {
    int32_t *start = components->component_start =
        sk_alloc((size_t)components->count + 1, sizeof(int32_t));
    components->grouped = sk_alloc((size_t)components->run_count, sizeof(SkRun));
    for (int run = 0; run < components->run_count; run++) {
        start[components->component_of[run]]++;
    }
    for (int component = 0; component < components->count; component++) {
        start[component + 1] += start[component];
    }
    for (int run = components->run_count - 1; run >= 0; run--) {
        components->grouped[--start[components->component_of[run]]] = components->runs[run];
    }
}

SkComponents sk_components_create(const SkGrid *grid, int tile) {
    SkComponents components = {0};
    find_runs(&components, grid, tile);
    int32_t *parent = components.component_of =
        sk_alloc((size_t)components.run_count, sizeof(int32_t));
    for (int32_t run = 0; run < components.run_count; run++) {
        parent[run] = run;
    }
    for (int y = 1; y < grid->height; y++) {
        if (y % tile) {
            join_to_row_above(&components, parent, y);
        }
    }
    // A parent comes before its children, so it already holds its component's number.
    for (int32_t run = 0; run < components.run_count; run++) {
        parent[run] = parent[run] == run ? components.count++ : parent[parent[run]];
    }
    group_runs(&components);
    return components;
}

void sk_components_destroy(SkComponents *components) {
    free(components->runs);
    free(components->row_start);
    free(components->component_of);
    free(components->grouped);
    free(components->component_start);
}

size_t sk_components_bytes(const SkComponents *components) {
    return (size_t)components->run_count * (2 * sizeof(SkRun) + sizeof(int32_t)) +
           (size_t)components->count * sizeof(int32_t);
}

// The last run that starts at or before the cell in reading order, or else the first.
static const SkRun *run_before(const SkRun *runs, int count, int x, int y) {
    const int key = y * SK_MAX_GRID_SIDE + clamp(x, 0, SK_MAX_GRID_SIDE - 1);
    while (count > 1) {
        const int half = count / 2;
        runs += runs[half].y * SK_MAX_GRID_SIDE + runs[half].first_x <= key ? half : 0;
        count -= half;
    }
    return runs;
}

int sk_component_at(const SkComponents *components, SkCell open_cell) {
    if (components->count == 1) {
        return 0;
    }
    const int32_t *row = &components->row_start[open_cell.y];
    const SkRun *run =
        run_before(components->runs + row[0], row[1] - row[0], open_cell.x, open_cell.y);
    return components->component_of[run - components->runs];
}

// Clockwise, with the four neighbours that share a side at even places.
static const SkCell RING[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};

// The one component that a changed cell's open neighbours are in, with and without it, or -1.
static int component_around(const SkComponents *components, const SkGrid *grid, SkCell cell) {
    bool open[SK_COUNT(RING)];
    for (size_t i = 0; i < SK_COUNT(RING); i++) {
        open[i] = sk_grid_open(grid, cell.x + RING[i].x, cell.y + RING[i].y);
    }
    int component = -1, arcs = 0;
    for (size_t i = 0; i < SK_COUNT(RING); i += 2) {
        if (open[i]) {
            const int own =
                sk_component_at(components, sk_cell(cell.x + RING[i].x, cell.y + RING[i].y));
            if (component >= 0 && own != component) {
                return -1;
            }
            component = own;
            arcs += !open[i + 1] || !open[(i + 2) % SK_COUNT(RING)];
        }
    }
    return sk_grid_open(grid, cell.x, cell.y) || arcs <= 1 ? component : -1;
}

// What takes the place of the runs of one row that touch a changed cell.
typedef struct {
    SkCell first; // of the runs that go, or where the new one belongs
    int removed, added;
    SkRun runs[2];
} Splice;

static Splice splice_for(const SkComponents *components, const SkGrid *grid, SkCell cell) {
    const bool left = sk_grid_open(grid, cell.x - 1, cell.y);
    const bool right = sk_grid_open(grid, cell.x + 1, cell.y);
    SkRun whole = {cell.y, cell.x, cell.x};
    if (left) {
        whole.first_x =
            run_before(components->runs, components->run_count, cell.x - 1, cell.y)->first_x;
    }
    if (right) {
        whole.last_x =
            run_before(components->runs, components->run_count, cell.x + 1, cell.y)->last_x;
    }
    const SkCell first = sk_cell(whole.first_x, cell.y);
    if (sk_grid_open(grid, cell.x, cell.y)) {
        return (Splice){first, left + right, 1, {whole}};
    }
    const SkRun before = {cell.y, whole.first_x, (int16_t)(cell.x - 1)};
    const SkRun after = {cell.y, (int16_t)(cell.x + 1), whole.last_x};
    return (Splice){first, 1, left + right, {left ? before : after, after}};
}

// Of the first run that starts at or after the cell.
static int place_among(const SkRun *runs, int count, SkCell cell) {
    const SkRun *run = run_before(runs, count, cell.x, cell.y);
    return (int)(run - runs) + (run->y < cell.y || (run->y == cell.y && run->first_x < cell.x));
}

static void *splice_array(void *array, int count, size_t size, int at, const Splice *splice,
                          const void *added) {
    char *items = sk_allocated(reallocarray(array, (size_t)count + 1, size));
    memmove(items + (size_t)(at + splice->added) * size,
            items + (size_t)(at + splice->removed) * size,
            (size_t)(count - at - splice->removed) * size);
    memcpy(items + (size_t)at * size, added, (size_t)splice->added * size);
    return items;
}

bool sk_components_update(SkComponents *components, const SkGrid *grid, SkCell changed) {
    const int32_t component = component_around(components, grid, changed);
    if (component < 0) {
        return false;
    }
    const Splice splice = splice_for(components, grid, changed);
    const int count = components->run_count, gain = splice.added - splice.removed;
    const int32_t *start = &components->component_start[component];
    const int at = place_among(components->runs, count, splice.first);
    const int grouped_at =
        start[0] + place_among(components->grouped + start[0], start[1] - start[0], splice.first);
    components->runs =
        splice_array(components->runs, count, sizeof(SkRun), at, &splice, splice.runs);
    components->component_of = splice_array(components->component_of, count, sizeof(int32_t), at,
                                            &splice, (int32_t[]){component, component});
    components->grouped =
        splice_array(components->grouped, count, sizeof(SkRun), grouped_at, &splice, splice.runs);
    components->run_count += gain;
    for (int y = changed.y + 1; y <= grid->height; y++) {
        components->row_start[y] += gain;
    }
    for (int later = component + 1; later <= components->count; later++) {
        components->component_start[later] += gain;
    }
    return true;
}

SkCell sk_largest_component_cell(const SkComponents *components) {
    SkCell cell = {0};
    for (int component = 0, most = 0; component < components->count; component++) {
        const SkRun *first = &components->grouped[components->component_start[component]];
        int cells = 0;
        for (const SkRun *run = first;
             run < &components->grouped[components->component_start[component + 1]]; run++) {
            cells += run->last_x - run->first_x + 1;
        }
        if (cells > most) {
            most = cells;
            cell = sk_cell(first->first_x, first->y);
        }
    }
    return cell;
}

static int64_t distance2(SkCell a, SkCell b) {
    const int64_t dx = a.x - b.x, dy = a.y - b.y;
    return dx * dx + dy * dy;
}

static SkCell nearer(SkCell best, const SkRun *run, SkCell from, SkCell goal) {
    const SkCell cell = sk_cell(clamp(goal.x, run->first_x, run->last_x), run->y);
    const int64_t gain = distance2(best, goal) - distance2(cell, goal);
    return gain > 0 || (gain == 0 && distance2(cell, from) < distance2(best, from)) ? cell : best;
}

SkCell sk_component_nearest(const SkComponents *components, SkCell from, SkCell goal) {
    const int32_t *start = &components->component_start[sk_component_at(components, from)];
    const int count = start[1] - start[0];
    const SkRun *runs = components->grouped + start[0], *last = runs + count - 1;
    const int middle = clamp(goal.y, runs->y, last->y);
    SkCell best = from;
    for (int step = -1; step <= 1; step += 2) {
        for (int y = middle; y >= runs->y && y <= last->y &&
                             distance2(sk_cell(goal.x, y), goal) <= distance2(best, goal);
             y += step) {
            const SkRun *run = run_before(runs, count, goal.x, y);
            best = nearer(best, run, from, goal);
            best = nearer(best, run < last ? run + 1 : run, from, goal);
        }
    }
    return best;
}
