// Paths on a grid: 8-connected, where a diagonal step needs both side cells open.
#pragma once

#include <skirmish/math.h>

SK_BEGIN_API

// What one algorithm knows of one grid. Immutable while searched, so threads share it.
typedef struct SkNav SkNav;
// One thread's working memory for searching one SkNav.
typedef struct SkNavSearch SkNavSearch;

// The number of the pathfinder with this name, such as "jps", in any letter case; or -1.
int sk_pathfinder(const char *name);

typedef struct {
    const SkGrid *grid; // copied; 1 to SK_MAX_GRID_SIDE cells along each side
    int pathfinder;     // from sk_pathfinder(); 0 is the default, the fastest exact one
    int threads;        // for preprocessing; never changes a path
    int region_size;    // cells along a side, for `regions`; 1 to SK_MAX_GRID_SIDE
    // For the fields of `flow` and `regions`, in the nav and in each search. Those that don't fit
    // are computed when needed, so it never changes a path.
    size_t field_bytes;
} SkNavDef;

typedef enum {
    SK_PATH_FOUND,
    SK_PATH_PARTIAL,     // leads to the reachable cell nearest to the goal
    SK_PATH_UNREACHABLE, // and no partial path was asked for
    SK_PATH_BLOCKED_START
} SkPathStatus;

typedef struct {
    SkPathStatus status;
    double length;
    // From the start to the end, both included; each lies straight or diagonally from the last.
    // They belong to the search, until its next query.
    const SkCell *waypoints;
    int waypoint_count;
} SkPath;

// A definition for the default pathfinder, to use as it is or to change.
SkNavDef sk_nav_defaults(const SkGrid *grid);
// Does the preprocessing.
SkNav *sk_nav_create(const SkNavDef *def);
// Releases it, after its searches.
void sk_nav_destroy(SkNav *nav);
// The size of what it knows.
size_t sk_nav_bytes(const SkNav *nav);

typedef struct {
    SkCell cell; // one outside the grid is ignored
    bool open;
} SkCellChange;

// Opens and closes cells, after which paths are those of a nav made from the changed grid. It costs
// as much as making one, or for `jps` at most a scan of the grid, so pass changes together. No
// query may run meanwhile; searches stay valid.
void sk_nav_change(SkNav *nav, const SkCellChange *changes, size_t count);

// The nav outlives the search.
SkNavSearch *sk_nav_search_create(const SkNav *nav);
// Releases the search, and the waypoints of its last path.
void sk_nav_search_destroy(SkNavSearch *search);
// The path depends on the definition and these arguments alone, never on earlier queries.
SkPath sk_nav_find(SkNavSearch *search, SkCell from, SkCell to, bool allow_partial);

typedef enum {
    SK_NAV_FILE_LOADED,
    SK_NAV_FILE_MISSING,
    SK_NAV_FILE_STALE, // made from another definition, or by another version
    SK_NAV_FILE_DAMAGED
} SkNavFile;

// Keeps the preprocessing in a file.
bool sk_nav_save(const SkNav *nav, const char *path, SkError *error);
// The same nav as sk_nav_create() makes: from the file if `found` says so, otherwise built anew.
SkNav *sk_nav_load(const SkNavDef *def, const char *path, SkNavFile *found);

SK_END_API
