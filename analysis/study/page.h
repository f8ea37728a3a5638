// The study's page: its answers, what it can't show, and the tables and plots behind them.
#pragma once

#include "analysis/document/document.h"
#include "analysis/study/study.h"

// The names of its tables and plots, for document_check().
#define STUDY_PART_NAMES                                                                           \
    "strength?(-and-cost)|methods|differences|learning|size|costs|brains|objectives|squads|"       \
    "thinking|paces|designs|files"

// The part for the terminal.
void add_study_answers(Document *document, const Study *study);
void add_study_evidence(Document *document, const Study *study);
