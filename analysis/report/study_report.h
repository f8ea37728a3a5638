// The study's report: what it shows and what it can't. Every figure comes from its games.
#pragma once

#include "analysis/document/document.h"
#include "analysis/experiments/study.h"

// What the study shows and what it can't. Every figure comes from its games.
void add_study(Document *document, const Study *study);
