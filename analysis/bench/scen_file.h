// The queries of a Moving AI `.scen` file.
#pragma once

#include "ai/nav/nav.h"
#include "sim/map/map.h"

typedef struct {
    SkCell from, to;
    double length; // as the file has it; infinite where there is no path
    int line;
    size_t index; // among the file's queries
} ScenQuery;

// A loaded `.scen` file.
typedef struct {
    const char *path;
    const char *map; // the name of its file, without the folders
    int width, height;
    ScenQuery *queries;
    size_t count; // at least one, as loaded
} Scen;

bool scen_load(Scen *scen, const char *path, SkArena *arena, SkError *error);
// Rejects a map of another size than the rows state.
bool scen_fits(const Scen *scen, const SkMap *map, const char *map_path, SkError *error);
// Whether the rows name this map's file, in whatever folder.
bool scen_names(const Scen *scen, const char *map_path);

// Water is traversable, but not from land, so a path keeps to the one of these that it starts on.
static const SkGround SCEN_GROUNDS[] = {SK_FLOOR, SK_WATER};
// Floor, unless the query starts in water.
SkGround scen_ground(const ScenQuery *query, const SkMap *map);
// The queries on this ground, of which there may be none.
Scen scen_on_ground(const Scen *scen, const SkMap *map, SkGround ground, SkArena *arena);

// Whether the length equals the query's, up to the rounding of the files.
bool scen_agrees(const ScenQuery *query, double length);
// Infinite unless the path reaches its goal.
double length_to_goal(SkPath path);
