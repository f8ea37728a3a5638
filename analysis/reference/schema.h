// JSON Schemas (draft 7) for users' files, with a description of every key. They are for editors:
// only `check` reads expressions and follows names.
#pragma once

#include "sim/expr/vocabulary.h"
#include "sim/load/files/files.h"

// Of a brain, a scenario or a lineup. The host supplies the methods. NULL on errors. Release with
// cJSON_Delete().
cJSON *schema_of(SkFileKind kind, const SkHost *host, SkError *error);
