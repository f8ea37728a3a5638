// One agent's trace of one tick, as text and as JSON.
#pragma once

#include "ai/brain/outline.h"
#include "analysis/inspect/rerun.h"

#include <stdio.h>

// A step's value in words: "0.25", "true", "blue.tank1", "(3.5, 8)", "nothing", "unknown".
const char *trace_value_text(const SkMatch *match, const SkTraceStep *step, SkArena *arena);
// A node on its own line: "back out: flee(nearest_enemy)".
const char *trace_node_title(const SkOutline *outline, int32_t id, SkArena *arena);
// A node before a value that its parent worked out for it, such as an option's score: "back out".
const char *trace_node_label(const SkOutline *outline, int32_t id);
// Lines that are not yet safe for a terminal.
void agent_trace_write(FILE *out, const SkMatch *match, const AgentTrace *trace);
// docs/guides/inside.md has the keys.
cJSON *agent_trace_json(const SkMatch *match, const AgentTrace *trace);
