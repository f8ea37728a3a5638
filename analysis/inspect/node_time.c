// Sums the logged ticks of an epoch by brain node.
#include "analysis/inspect/node_time.h"

#include "ai/brain/outline.h"
#include "game/loop/game.h"
#include "lab/store/definitions.h"
#include "lab/store/sql.h"
#include "lab/store/write/legend.h"
#include "sim/load/files/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char TICKS_BY_NODE[] =
    "SELECT code, name, ticks FROM ("
    " SELECT legend, deed >> 12 & 0x3fffffff AS code, sum(span >> 38) AS ticks"
    " FROM logs CROSS JOIN action_rows ON id BETWEEN first_action AND last_action"
    " WHERE epoch = ? GROUP BY 1, 2) JOIN nodes USING (legend, code)";

static const SkMatchBrain *find_brain(SkMatch *match, const char *name, SkError *error) {
    const size_t count = (size_t)match->brain_count;
    int row = sk_find_row(name, match->brains, count, sizeof(SkMatchBrain));
    if (row < 0) {
        row = sk_find_row(sk_path_stem(name, &match->arena), match->brains, count,
                          sizeof(SkMatchBrain));
    }
    if (row < 0) {
        SkHint hint = {.typed = name};
        sk_hint_offer_rows(&hint, match->brains, count, sizeof(SkMatchBrain));
        sk_reject(error, "--epoch: no brain \"%s\" played in it%s", name, sk_hint_text(&hint));
    }
    return row < 0 ? NULL : &match->brains[row];
}

// False if the log numbers its nodes otherwise than this engine does.
static bool add_ticks(NodeTimeShares *shares, const int64_t *codes, const LabQuery *row) {
    const SkBrain *brain = shares->brain->brain;
    const SkOutline *outline = sk_brain_outline(brain);
    for (int i = 0; i < shares->match->brain_count; i++) {
        const int64_t node = lab_int_at(row, 0) - codes[i];
        if (shares->match->brains[i].brain != brain || node < SK_BLUNDER_NODE ||
            node >= outline->node_count) {
            continue;
        }
        if (node >= 0 && strcmp(lab_text_at(row, 1), outline->nodes[node].name) != 0) {
            return false;
        }
        shares->ticks += lab_int_at(row, 2);
        for (int64_t above = node; above >= 0; above = outline->nodes[above].parent) {
            shares->shares[above] += lab_real_at(row, 2);
        }
    }
    return true;
}

static bool count_ticks(NodeTimeShares *shares, LabStore *store, int64_t epoch, SkError *error) {
    const int32_t nodes = sk_brain_node_count(shares->brain->brain);
    int64_t *codes = lab_node_codes(shares->match);
    shares->shares = SK_NEW(&shares->match->arena, double, nodes);
    bool fits = true;
    LabQuery *row = lab_query(store, TICKS_BY_NODE, LAB_VALUES(lab_int(epoch)));
    while (fits && lab_next(row)) {
        fits = add_ticks(shares, codes, row);
    }
    lab_end(row);
    free(codes);
    if (!lab_check(store, error)) {
        return false;
    }
    if (!fits || shares->ticks == 0) {
        return sk_reject(error, "%s: epoch %" PRId64 " %s; play it again with --log all",
                         lab_path(store), epoch,
                         fits ? "has no log of this brain" : "was logged by another engine");
    }
    for (int32_t node = 0; node < nodes; node++) {
        shares->shares[node] /= (double)shares->ticks;
    }
    return true;
}

bool node_time_read(NodeTimeShares *shares, LabStore *store, int64_t epoch, const char *name,
                    const SkExtensions *extensions, SkError *error) {
    *shares = (NodeTimeShares){0};
    LabQuery *row = lab_query(store, "SELECT definition FROM epoch_rows WHERE epoch = ?",
                              LAB_VALUES(lab_int(epoch)));
    if (lab_next(row)) {
        shares->match = lab_restore_match(store, extensions, lab_text_at(row, 0), error);
    } else if (lab_check(store, error)) {
        sk_reject(error, "%s: no epoch %" PRId64 "; `skirmish list epochs` names them",
                  lab_path(store), epoch);
    }
    lab_end(row);
    shares->brain = shares->match ? find_brain(shares->match, name, error) : NULL;
    return shares->brain && count_ticks(shares, store, epoch, error);
}
