// A legend names the codes in a logged game's rows. It is stored beside them, so that they keep
// their meaning when actions are added or a brain's nodes are renamed.
#pragma once

#include "game/match/match.h"
#include "lab/store/store.h"

// For each brain, the code of its node 0; SK_NO_NODE and SK_BLUNDER_NODE lie just below.
// Release with free().
int64_t *lab_node_codes(const SkMatch *match);

// Both work within a transaction, and give the legend's id, old or new.
int64_t lab_store_legend(LabStore *store, const SkMatch *match);
int64_t lab_copy_legend(LabStore *to, LabStore *from, int64_t legend);
