// A thought, for people and for programs.
#pragma once

#include "analysis/inspect/rerun.h"

#include <stdio.h>

// A step's value in words: "0.25", "true", "blue.tank1", "(3.5, 8)", "nothing", "unknown".
const char *thought_value_text(const SkMatch *match, const SkTraceStep *step, SkArena *arena);
// Lines that are not yet safe for a terminal.
void thought_write(FILE *out, const SkMatch *match, const Thought *thought);
// docs/guides/inside.md has the keys.
cJSON *thought_json(const SkMatch *match, const Thought *thought);
