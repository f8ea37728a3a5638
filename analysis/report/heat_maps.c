// Heat maps of movement and deaths, drawn over the terrain.
#include "analysis/report/sections.h"
#include "lab/store/write/epochs.h"

#include <string.h>

enum {
    MOST_TERRAIN_SQUARES = 128, // along a side; a larger map is sampled
    PLOTS = 2,
    LINEUPS_COLUMN = 6, // of maps.sql
    SCENARIOS_COLUMN
};

typedef struct {
    int width, height, heat_cell;
    const char *cells;
} Terrain;

static const char *terrain_name(char symbol) {
    return symbol == '#' ? "wall" : symbol == '~' ? "water" : symbol == '+' ? "cover" : NULL;
}

static void add_terrain(Plot *plot, const Terrain *ground) {
    const int longest = ground->width > ground->height ? ground->width : ground->height;
    const int step = (longest - 1) / MOST_TERRAIN_SQUARES + 1;
    plot_add_square(plot, "terrain", "map", 0, 0, ground->height, ground->width);
    for (int y = 0; y < ground->height; y += step) {
        const char *row = ground->cells + (size_t)y * (size_t)ground->width;
        for (int start = 0, end = 0; start < ground->width; start = end) {
            while (end < ground->width && row[end] == row[start]) {
                end += step;
            }
            if (terrain_name(row[start])) {
                plot_add_square(plot, "terrain", terrain_name(row[start]), start, y, step,
                                end - start);
            }
        }
    }
}

// Adds one lineup's panel to each plot. An image needs every square, also where nothing happened.
// Returns whether the query has more rows.
static bool add_panel(Plot *const plots[PLOTS], const Terrain *ground, LabQuery *query,
                      SkArena *arena) {
    const char *lineup = lab_keep_text_at(query, 0, arena);
    const char *title = sk_arena_format(arena, "%s, as %s", lineup, lab_text_at(query, 1));
    const int side = ground->heat_cell;
    bool more = true;
    // gnuplot draws no image that is one square wide, so there are at least two.
    for (int y = 0; y < ground->height || y <= side; y += side) {
        for (int x = 0; x < ground->width || x <= side; x += side) {
            const bool here = more && strcmp(lab_text_at(query, 0), lineup) == 0 &&
                              lab_int_at(query, 2) == x && lab_int_at(query, 3) == y;
            for (int i = 0; i < PLOTS; i++) {
                plot_add_square(plots[i], title, "map", x, y, side,
                                here ? source_number(query, 4 + i) : 0);
            }
            more = here ? source_next(query) : more;
        }
    }
    while (more && strcmp(lab_text_at(query, 0), lineup) == 0) {
        more = source_next(query); // off the map, which only a damaged database has
    }
    return more;
}

static Plot *add_map_plot(Document *document, const char *kind, int number, const char *title,
                          const char *unit, const Terrain *ground) {
    Plot *plot = document_plot(
        document,
        (PlotDef){.name = sk_arena_format(&document->arena, "%s-%d", kind, number),
                  .script = "maps",
                  .title = title,
                  .note = *ground->cells == LAB_VARIED_GROUND
                              ? "Each game has a map of its own, so no terrain is drawn."
                              : "Walls are dark grey, water is blue and low cover is green.",
                  .x_label = sk_arena_format(&document->arena, "%s, in a square of %d m", unit,
                                             ground->heat_cell)});
    add_terrain(plot, ground);
    return plot;
}

void add_heat_maps(const ReportSource *source) {
    Document *document = source->document;
    SkArena *arena = &document->arena;
    int number = 0;
    int64_t scenarios = 0;
    for (LabQuery *map = source_query(source, "maps"); source_next(map);) {
        const char *scenario = lab_text_at(map, 1);
        const Terrain ground = {(int)lab_int_at(map, 2), (int)lab_int_at(map, 3),
                                (int)lab_int_at(map, 4), lab_text_at(map, 5)};
        if (ground.heat_cell < 1 || ground.width < 1 || ground.height < 1 ||
            strlen(ground.cells) != (size_t)ground.width * (size_t)ground.height) {
            lab_damaged(source->store, "the map of epoch", lab_int_at(map, 0));
            continue;
        }
        number++;
        scenarios = lab_int_at(map, SCENARIOS_COLUMN);
        Plot *const plots[PLOTS] = {
            add_map_plot(document, "movement", number,
                         sk_arena_format(arena, "Where agents go in %s", scenario),
                         "agent-seconds a game", &ground),
            add_map_plot(document, "deaths", number,
                         sk_arena_format(arena, "Where agents die in %s", scenario),
                         "deaths in 100 games", &ground)};
        LabQuery *heat = source_query(source, "heat");
        sqlite3_bind_int64(heat->statement, 1, lab_int_at(map, 0));
        int64_t panels = 0;
        for (bool more = source_next(heat); more; panels++) {
            more = add_panel(plots, &ground, heat, arena);
        }
        if (panels < lab_int_at(map, LINEUPS_COLUMN)) {
            document_say(document,
                         "The heat maps of %s show %d of its %d lineups; --lineup chooses others.",
                         scenario, (int)panels, (int)lab_int_at(map, LINEUPS_COLUMN));
        }
    }
    if (number < scenarios) {
        document_say(document,
                     "Heat maps are drawn for the %d of %d scenarios that have the most logged "
                     "games; --epoch chooses others.",
                     number, (int)scenarios);
    }
}
