// The report on a database, from the database alone.
#pragma once

#include "analysis/document/document.h"
#include "analysis/report/scope.h"
#include "lab/store/store.h"

// Close the store before the document is released.
bool report_build(Document *document, LabStore *store, const ReportScope *scope, SkError *error);
