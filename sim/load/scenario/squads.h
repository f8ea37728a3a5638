// Reads and writes a scenario's squads: `red`, `blue` and `neutral`.
#pragma once

#include "sim/load/scenario/spec.h"

void sk_read_squad(SkReader *reader, const SkJson *at, SkScenarioSpec *spec, SkSquad side);
// NULL for a squad that the scenario lacks.
cJSON *sk_write_squad(const SkReader *reader, const SkSquadSpec *squad);
