// A journal: the answers that a deterministic computation got, in order, so that it can run again
// without working them out. Wherever one is asked for, NULL is a journal that keeps nothing.
#pragma once

#include "sim/base/error.h"

typedef struct Journal Journal;

// Makes the file and its folder if they are missing. NULL on errors. While another process has the
// file, this journal keeps nothing.
Journal *journal_open(const char *path, SkError *error);
// Reads the next answer, if it is whole and is to the question with this key.
bool journal_recall(Journal *journal, uint64_t key, void *answer, size_t size);
// After a recall that failed: puts the answer in that place, and drops those after it.
bool journal_append(Journal *journal, uint64_t key, const void *answer, size_t size,
                    SkError *error);
void journal_close(Journal *journal);
