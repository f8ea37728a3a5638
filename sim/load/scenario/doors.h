// Reads, checks and writes a scenario's `doors`.
#pragma once

#include "sim/load/files/layered_json.h"
#include "sim/world/scenario.h"

void sk_read_doors(SkReader *reader, const SkJson *at, SkList *doors);
void sk_check_doors(SkReader *reader, const SkList *doors, const SkMap *map);
cJSON *sk_write_doors(const SkList *doors);
const SkDoorDef *sk_copy_doors(const SkList *doors, SkArena *arena);
// The keys that a door shares with props.
const SkLayered *sk_door_as_prop(const SkList *doors, int door);
