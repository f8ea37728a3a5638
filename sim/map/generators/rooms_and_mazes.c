// The room and maze generators. Both start from a lattice of chambers, open walls in random order
// wherever that joins two parts (Kruskal's spanning tree), and open some more to make loops.
#include "sim/map/generators/canvas.h"

enum {
    CELLS_PER_COVER_TRY = 10
};

typedef struct {
    int pitch, jitter; // from one wall to the next, and how far each may be shifted
    int loops;         // the percentage of the other walls that are opened too
    int halls;         // the percentage of openings that take the whole wall away
} Style;

typedef struct {
    int count;  // of chambers
    int *walls; // before each chamber and after the last; the outer two lie off the map
} Axis;

// Between a chamber and the one to its right or below it.
typedef struct {
    int chamber;
    bool below;
} Wall;

typedef struct {
    Axis across, down;
    int *parts; // the union-find parent of each chamber
} Lattice;

static Axis divide(SkCanvas *canvas, int side, Style style) {
    const bool symmetric = canvas->recipe->symmetric;
    // With an odd number, a chamber lies on the centre and no wall is its own image.
    const int most = (side + 1) / style.pitch;
    const int chambers = most < 1 ? 1 : most - (symmetric && most % 2 == 0);
    int *walls = SK_NEW(&canvas->scratch, int, chambers + 1);
    for (int index = 0; index <= chambers; index++) {
        const int jitter = index > 0 && index < chambers ? style.jitter : 0;
        walls[index] =
            symmetric && 2 * index > chambers
                ? side - 1 - walls[chambers - index]
                : index * (side + 1) / chambers - 1 + sk_random_between(canvas, -jitter, jitter);
    }
    return (Axis){chambers, walls};
}

static int part_of(const Lattice *lattice, int chamber) {
    int *parts = lattice->parts;
    while (parts[chamber] != chamber) {
        chamber = parts[chamber] = parts[parts[chamber]];
    }
    return chamber;
}

// False if they were one part already.
static bool join(const Lattice *lattice, int chamber, int other) {
    const int part = part_of(lattice, chamber), other_part = part_of(lattice, other);
    lattice->parts[part] = other_part;
    return part != other_part;
}

static void open_wall(SkCanvas *canvas, const Lattice *lattice, Wall wall, Style style) {
    const int *xs = lattice->across.walls + wall.chamber % lattice->across.count;
    const int *ys = lattice->down.walls + wall.chamber / lattice->across.count;
    const int *ends = wall.below ? xs : ys, whole = ends[1] - ends[0] - 1;
    const int length = sk_chance(canvas, style.halls) ? whole : canvas->recipe->passage;
    const int start = ends[0] + 1 + sk_random_between(canvas, 0, whole - length);
    sk_paint(canvas,
             wall.below ? (SkPatch){start, ys[1], length, 1} : (SkPatch){xs[1], start, 1, length},
             SK_FLOOR);
}

static int beyond(const Lattice *lattice, Wall wall) {
    return wall.chamber + (wall.below ? lattice->across.count : 1);
}

// On a symmetric map, only one of a wall and its image is listed.
static int shuffle_walls(SkCanvas *canvas, const Lattice *lattice, Wall *walls) {
    const int columns = lattice->across.count, chambers = columns * lattice->down.count;
    int count = 0;
    for (int index = 0; index < 2 * chambers; index++) {
        const Wall wall = {index / 2, index % 2};
        const int other = beyond(lattice, wall);
        const bool is_inner = wall.below ? other < chambers : other % columns != 0;
        if (is_inner && !(canvas->recipe->symmetric && wall.chamber + other >= chambers)) {
            const int place = sk_random_between(canvas, 0, count);
            walls[count++] = walls[place];
            walls[place] = wall;
        }
    }
    return count;
}

static void draw_lattice(SkCanvas *canvas, Style style) {
    const SkMap *map = &canvas->map;
    Lattice lattice = {.across = divide(canvas, map->width, style)};
    lattice.down = divide(canvas, map->height, style);
    for (int index = 1; index < lattice.across.count; index++) {
        sk_paint(canvas, (SkPatch){lattice.across.walls[index], 0, 1, map->height}, SK_WALL);
    }
    for (int index = 1; index < lattice.down.count; index++) {
        sk_paint(canvas, (SkPatch){0, lattice.down.walls[index], map->width, 1}, SK_WALL);
    }
    const int chambers = lattice.across.count * lattice.down.count, last = chambers - 1;
    lattice.parts = SK_NEW(&canvas->scratch, int, chambers);
    for (int chamber = 0; chamber < chambers; chamber++) {
        lattice.parts[chamber] = chamber;
    }
    Wall *walls = SK_NEW(&canvas->scratch, Wall, 2 * chambers);
    for (int index = shuffle_walls(canvas, &lattice, walls); index-- > 0;) {
        const int chamber = walls[index].chamber, other = beyond(&lattice, walls[index]);
        if (join(&lattice, chamber, other) || sk_chance(canvas, style.loops)) {
            open_wall(canvas, &lattice, walls[index], style);
            if (canvas->recipe->symmetric) {
                join(&lattice, last - chamber, last - other);
            }
        }
    }
}

void sk_draw_rooms(SkCanvas *canvas) {
    draw_lattice(canvas, (Style){.pitch = canvas->recipe->passage + sk_by_density(canvas, 9, 5),
                                 .jitter = 2,
                                 .loops = sk_by_density(canvas, 100, 20),
                                 .halls = sk_by_density(canvas, 30, 0)});
    sk_scatter_cover(canvas, CELLS_PER_COVER_TRY);
}

void sk_draw_maze(SkCanvas *canvas) {
    draw_lattice(canvas, (Style){.pitch = canvas->recipe->passage + 1,
                                 .loops = sk_by_density(canvas, 50, 0),
                                 .halls = 100});
}
