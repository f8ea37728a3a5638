// `compare --json`. What has no value is null.
#pragma once

#include "analysis/experiments/compare/compare.h"

cJSON *comparison_json(const Comparison *comparison);
cJSON *measure_tests_json(const MeasureTest tests[MEASURE_COUNT]);

cJSON *json_append_object(cJSON *array);
// An object of "name", "typed" and "changes". `typed` is NULL for a scenario's own lineup.
cJSON *json_append_lineup(cJSON *array, const char *name, const char *typed, SquadChanges changes);
// As [low, high], or null.
void json_add_interval(cJSON *object, const char *key, Interval interval);
