// The result of `evolve`, as tables, a plot and the brain's graph.
#pragma once

#include "analysis/design/design.h"
#include "analysis/report/queries.h"

#define DESIGN_VOCABULARY_FILE "vocabulary.json"

// The design has been checked, and the source's store has those games.
void add_design(const ReportSource *source, const Design *design);
