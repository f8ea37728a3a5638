// One path on its map, as SVG.
#pragma once

#include "ai/nav/nav.h"
#include "lab/output/output.h"
#include "sim/map/map.h"

bool cli_draw_path(LabOutput output, const char *file, const SkMap *map, SkCell from, SkCell to,
                   SkPath path, SkError *error);
