// Canonical JSON, for hashing and storing: no notes, sorted keys, and numbers that read back
// exactly, which cJSON's own printing doesn't promise.
#pragma once

#include <skirmish/math.h>

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

// Release with free().
char *sk_canonical_text(const cJSON *document);
// The letter case of keys doesn't count.
uint64_t sk_canonical_hash(const cJSON *document);

bool sk_is_note(const cJSON *member);
// A short number that reads back as this float.
cJSON *sk_write_float(float value);
cJSON *sk_write_point(SkVec2 point);
cJSON *sk_write_ticks(int32_t ticks);
