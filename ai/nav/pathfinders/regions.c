// The region pathfinder. The grid is cut into squares, and each connected part of a square is a
// region. A path follows the flow field of its goal's region, and A* finishes it.
#include "ai/nav/support/flow_fields.h"

#include <pthread.h>

typedef struct {
    SkComponents parts;
    int ready;       // how many regions have their field here; searches compute the others
    uint8_t *fields; // one after another
} Regions;

typedef struct {
    const SkNav *nav;
    int first, stride;
    pthread_t thread;
    bool started;
} FieldJob;

static uint8_t *ready_field(const SkNav *nav, int region) {
    const Regions *regions = nav->tables.root;
    return &regions->fields[(size_t)region * (size_t)nav->search_grid.size];
}

static void add_region(const SkNav *nav, int region, SkDijkstra *dijkstra) {
    const SkComponents *parts = &((const Regions *)nav->tables.root)->parts;
    for (int i = parts->component_start[region]; i < parts->component_start[region + 1]; i++) {
        const SkRun run = parts->grouped[i];
        for (int x = run.first_x; x <= run.last_x; x++) {
            sk_dijkstra_add_source(dijkstra,
                                   sk_search_grid_node(&nav->search_grid, sk_cell(x, run.y)));
        }
    }
}

static void *compute_share_of_fields(void *context) {
    const FieldJob *share = context;
    const Regions *regions = share->nav->tables.root;
    SkDijkstra dijkstra = sk_dijkstra_create(&share->nav->search_grid);
    for (int region = share->first; region < regions->ready; region += share->stride) {
        sk_dijkstra_start(&dijkstra, ready_field(share->nav, region));
        add_region(share->nav, region, &dijkstra);
        sk_dijkstra_run(&dijkstra, SK_NO_NODE);
    }
    sk_dijkstra_destroy(&dijkstra);
    return NULL;
}

// The caller's thread takes the first share, and any for which no thread can be had.
static void compute_region_fields(const SkNav *nav, int threads) {
    FieldJob *shares = sk_alloc((size_t)threads, sizeof *shares);
    for (int i = 0; i < threads; i++) {
        shares[i] = (FieldJob){.nav = nav, .first = i, .stride = threads};
        shares[i].started =
            i && !pthread_create(&shares[i].thread, NULL, compute_share_of_fields, &shares[i]);
    }
    for (int i = 0; i < threads; i++) {
        if (shares[i].started) {
            pthread_join(shares[i].thread, NULL);
        } else {
            compute_share_of_fields(&shares[i]);
        }
    }
    free(shares);
}

static void prepare(SkNav *nav) {
    SkTables *tables = &nav->tables;
    Regions *regions = sk_tables_root(tables, sizeof *regions);
    SkComponents *parts = &regions->parts;
    *parts = sk_components_create(&nav->grid, nav->def.region_size);
    SK_KEEP(tables, parts->runs, parts->run_count);
    SK_KEEP(tables, parts->row_start, nav->grid.height + 1);
    SK_KEEP(tables, parts->component_of, parts->run_count);
    SK_KEEP(tables, parts->grouped, parts->run_count);
    SK_KEEP(tables, parts->component_start, parts->count + 1);

    const size_t room = nav->def.field_bytes / (size_t)nav->search_grid.size;
    regions->ready = room < (size_t)parts->count ? (int)room : parts->count;
    SK_TABLE(tables, regions->fields, (size_t)regions->ready * (size_t)nav->search_grid.size);
    const int threads = nav->def.threads > 1 ? nav->def.threads : 1;
    compute_region_fields(nav, threads < regions->ready ? threads : regions->ready);
}

static void find(SkNavSearch *search, SkCell from, SkCell to) {
    const SkNav *nav = search->nav;
    const Regions *regions = nav->tables.root;
    const int region = sk_component_at(&regions->parts, to);
    sk_field_follow(region < regions->ready
                        ? ready_field(nav, region)
                        : sk_fields_get(search, region, regions->parts.count, add_region, from),
                    &nav->search_grid, &search->path);
    if (!sk_same_cell(search->path.end, to)) {
        SK_ASTAR_OCTILE.find(search, search->path.end, to);
    }
}

const SkNavMethods SK_REGIONS = {.prepare = prepare, .find = find, .release = sk_fields_release};
