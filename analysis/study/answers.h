// The study's answers, as sentences that are made from its figures.
#pragma once

#include "analysis/document/document.h"
#include "analysis/study/measures.h"

// Each adds the paragraphs for one of the four questions.
void say_strongest(Document *document, const Study *study);
void say_costs(Document *document, const Study *study);
void say_objectives_and_mixing(Document *document, const Study *study);
void say_thinking(Document *document, const Study *study);

// Whether no earlier test scenario has this one's objective.
bool is_first_of_objective(const Study *study, size_t scenario);
size_t objective_count(const Study *study);
