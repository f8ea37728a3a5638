// The table of pathfinders, and the calls that create, change and query a nav.
#include "ai/nav/pathfinder.h"

#include "sim/base/c_locale.h"

#include <math.h>
#include <string.h>

const SkPathfinder SK_PATHFINDERS[] = {
    {"hierarchy", "a contraction hierarchy over the corners of walls", true, &SK_HIERARCHY},
    {"subgoals", "A* with landmarks over the corners of walls", true, &SK_SUBGOALS},
    {"jps", "jump point search", true, &SK_JPS},
    {"alt", "A* with landmarks", true, &SK_ALT},
    {"flow", "one field for all who have the same goal", true, &SK_FLOW},
    {"regions", "a field to the goal's region, then A*; near-optimal", false, &SK_REGIONS},
    {"astar", "A* on 8 neighbours, with the octile heuristic", true, &SK_ASTAR_OCTILE},
    {"astar_euclidean", "A* on 8 neighbours, with the Euclidean heuristic", true,
     &SK_ASTAR_EUCLIDEAN},
    {"astar_manhattan", "A* on 4 neighbours, with the Manhattan heuristic", false,
     &SK_ASTAR_MANHATTAN},
};
const size_t SK_PATHFINDER_COUNT = SK_COUNT(SK_PATHFINDERS);

enum {
    DEFAULT_FIELD_BYTES = 48 * 1024 * 1024,
    MAX_CELLS_UPDATED = 64,
    SMALLEST_DEFAULT_REGION = 10,
    REGIONS_PER_SQUARE = 3 // allowed for, as walls split squares
};

int sk_pathfinder(const char *name) {
    SK_C_LOCALE_SCOPE;
    return sk_find_row(name, SK_PATHFINDERS, SK_PATHFINDER_COUNT, sizeof(SkPathfinder));
}

SkNavDef sk_nav_defaults(const SkGrid *grid) {
    // The side at which the fields of all regions take the default memory.
    const double side =
        (double)sk_grid_cells(grid) * sqrt((double)REGIONS_PER_SQUARE / DEFAULT_FIELD_BYTES);
    return (SkNavDef){.grid = grid,
                      .threads = 1,
                      .region_size = (int)fmax(side, SMALLEST_DEFAULT_REGION),
                      .field_bytes = DEFAULT_FIELD_BYTES};
}

void sk_nav_prepare(SkNav *nav) {
    const SkNavMethods *methods = SK_PATHFINDERS[nav->def.pathfinder].methods;
    if (methods->prepare) {
        methods->prepare(nav);
    }
}

SkNav *sk_nav_create_unprepared(const SkNavDef *def) {
    SkNav *nav = sk_alloc(1, sizeof *nav);
    nav->def = *def;
    nav->def.grid = &nav->grid;
    nav->grid = *def->grid;
    nav->grid.open = sk_alloc(sk_grid_cells(def->grid), 1);
    memcpy(nav->grid.open, def->grid->open, sk_grid_cells(def->grid));
    nav->search_grid = sk_search_grid_create(&nav->grid);
    nav->components = sk_components_create(&nav->grid, SK_MAX_GRID_SIDE);
    return nav;
}

SkNav *sk_nav_create(const SkNavDef *def) {
    SkNav *nav = sk_nav_create_unprepared(def);
    sk_nav_prepare(nav);
    return nav;
}

void sk_nav_destroy(SkNav *nav) {
    if (nav) {
        sk_tables_free(&nav->tables);
        sk_components_destroy(&nav->components);
        sk_search_grid_destroy(&nav->search_grid);
        free(nav->grid.open);
        free(nav);
    }
}

size_t sk_nav_bytes(const SkNav *nav) {
    return sk_grid_cells(&nav->grid) + 2 * (size_t)nav->search_grid.size +
           sk_components_bytes(&nav->components) + sk_tables_bytes(&nav->tables);
}

void sk_nav_change(SkNav *nav, const SkCellChange *changes, size_t count) {
    const SkNavMethods *methods = SK_PATHFINDERS[nav->def.pathfinder].methods;
    // Updating the components shifts their runs, so for many cells rebuilding them is quicker.
    bool changed = false, updated = methods->update && count <= MAX_CELLS_UPDATED;
    for (const SkCellChange *change = changes; change < changes + count; change++) {
        const SkCell cell = change->cell;
        if (sk_grid_holds(&nav->grid, cell.x, cell.y) &&
            sk_grid_open(&nav->grid, cell.x, cell.y) != change->open) {
            changed = true;
            nav->grid.open[sk_grid_index(&nav->grid, cell.x, cell.y)] = change->open;
            sk_search_grid_set(&nav->search_grid, cell, change->open);
            updated = updated && sk_components_update(&nav->components, &nav->grid, cell);
            if (methods->update) {
                methods->update(nav, cell);
            }
        }
    }
    if (changed && !updated) {
        sk_components_destroy(&nav->components);
        nav->components = sk_components_create(&nav->grid, SK_MAX_GRID_SIDE);
    }
    if (changed && !methods->update) {
        sk_tables_free(&nav->tables);
        sk_nav_prepare(nav);
        nav->revision++;
    }
}

SkNavSearch *sk_nav_search_create(const SkNav *nav) {
    SkNavSearch *search = sk_alloc(1, sizeof *search);
    search->nav = nav;
    search->revision = nav->revision;
    search->methods = SK_PATHFINDERS[nav->def.pathfinder].methods;
    return search;
}

static void drop_cached_state(SkNavSearch *search) {
    if (search->scratch) {
        search->methods->release(search->scratch);
        search->scratch = NULL;
    }
    sk_open_list_destroy(&search->open_list);
    search->open_list = (SkOpenList){0};
}

void sk_nav_search_destroy(SkNavSearch *search) {
    if (search) {
        drop_cached_state(search);
        free(search->path.waypoints);
        free(search);
    }
}

SkPath sk_nav_find(SkNavSearch *search, SkCell from, SkCell to, bool allow_partial) {
    const SkNav *nav = search->nav;
    if (search->revision != nav->revision) {
        drop_cached_state(search);
        search->revision = nav->revision;
    }
    if (!sk_grid_open(&nav->grid, from.x, from.y)) {
        return (SkPath){.status = SK_PATH_BLOCKED_START};
    }
    const bool reachable =
        sk_grid_open(&nav->grid, to.x, to.y) &&
        sk_component_at(&nav->components, from) == sk_component_at(&nav->components, to);
    if (!reachable && !allow_partial) {
        return (SkPath){.status = SK_PATH_UNREACHABLE};
    }
    const SkCell end = reachable ? to : sk_component_nearest(&nav->components, from, to);
    SkWaypointList *path = &search->path;
    sk_waypoints_start(path, from);
    if (!sk_same_cell(from, end)) {
        search->methods->find(search, from, end);
    }
    sk_waypoints_finish(path);
    return (SkPath){.status = reachable ? SK_PATH_FOUND : SK_PATH_PARTIAL,
                    .length = sk_waypoints_length(path),
                    .waypoints = path->waypoints,
                    .waypoint_count = (int)path->count};
}
