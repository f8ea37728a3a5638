// The report on a database, from the database alone.
#pragma once

#include "analysis/document/document.h"
#include "analysis/report/queries.h"
#include "analysis/report/scope.h"

// Close the store before the document is released.
bool report_build(Document *document, LabStore *store, const ReportScope *scope,
                  WriteReplayPage *write_replay, SkError *error);
