// Hashes, stores and copies legends: the names of the codes in games' logs.
#include "lab/store/write/legend.h"

#include "game/loop/game.h"
#include "lab/store/sql.h"
#include "lab/store/write/scenery.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const char FIND_LEGEND[] = "SELECT legend FROM legends WHERE hash = ?";
static const char ADD_LEGEND[] =
    "INSERT INTO legends (hash, scenery) VALUES (?, ?) RETURNING legend";
static const char ADD_NAME[] = "INSERT INTO names VALUES (?, ?, ?, ?)";
static const char ADD_NODE[] = "INSERT INTO nodes VALUES (?, ?, ?, ?, ?)";

// A legend is walked twice: for its hash, and if that is new, to store it.
typedef struct {
    LabStore *store;
    int64_t legend; // 0 on the first walk
    uint64_t hash;
} Walk;

int64_t *lab_node_codes(const SkMatch *match) {
    int64_t *codes = sk_alloc((size_t)match->brain_count, sizeof *codes);
    int64_t next = 0;
    for (int i = 0; i < match->brain_count; i++) {
        codes[i] = next - SK_BLUNDER_NODE;
        next = codes[i] + sk_brain_node_count(match->brains[i].brain);
    }
    return codes;
}

static void visit(Walk *walk, const char *insert, const LabValue *row) {
    if (walk->legend) {
        lab_run(walk->store, insert, row);
        return;
    }
    for (; row->type; row++) {
        if (row->type == SQLITE_TEXT && row->bytes) {
            walk->hash = XXH3_64bits_withSeed(row->bytes, strlen(row->bytes), walk->hash);
        }
    }
}

static void visit_names(Walk *walk, const char *kind, const void *rows, size_t count,
                        size_t row_size) {
    for (size_t code = 0; code < count; code++) {
        const char *name = *(const char *const *)((const char *)rows + code * row_size);
        visit(walk, ADD_NAME,
              LAB_VALUES(lab_int(walk->legend), lab_text(kind), lab_int((int64_t)code),
                         lab_text(name)));
    }
}

static void visit_nodes(Walk *walk, const SkMatchBrain *named, int64_t first_code) {
    const SkBrain *brain = named->brain;
    for (int32_t node = SK_BLUNDER_NODE; node < sk_brain_node_count(brain); node++) {
        const char *method = node < 0 ? sk_brain_method(brain) : sk_brain_node_method(brain, node);
        const char *name = node == SK_BLUNDER_NODE ? "(blunder)"
                           : node == SK_NO_NODE    ? NULL
                                                   : sk_brain_node_name(brain, node);
        visit(walk, ADD_NODE,
              LAB_VALUES(lab_int(walk->legend), lab_int(first_code + node), lab_text(named->name),
                         lab_text(method), lab_text(name)));
    }
}

static void visit_legend(Walk *walk, const SkMatch *match) {
    visit_names(walk, "action", match->host.actions, match->host.action_count, sizeof(SkAction));
    visit_names(walk, "outcome", SK_SPAN_END_NAMES, SK_SPAN_END_COUNT, sizeof(char *));
    visit_names(walk, "event", SK_EVENT_NAMES, SK_EVENT_KIND_COUNT, sizeof(char *));
    visit_names(walk, "brain", match->brains, (size_t)match->brain_count, sizeof(SkMatchBrain));
    const SkRulesDef *rules = &match->scenario.rules;
    visit_names(walk, "prop", rules->props, (size_t)rules->prop_count, sizeof(SkPropDef));
    visit_names(walk, "subject", rules->subjects, (size_t)rules->subject_count, sizeof(char *));
    int64_t *codes = lab_node_codes(match);
    for (int i = 0; i < match->brain_count; i++) {
        visit_nodes(walk, &match->brains[i], codes[i]);
    }
    free(codes);
}

int64_t lab_store_legend(LabStore *store, const SkMatch *match) {
    char *scenery = lab_scenery(&match->scenario);
    Walk walk = {.store = store, .hash = XXH3_64bits(scenery, strlen(scenery))};
    visit_legend(&walk, match);
    const LabHex hash = lab_hex(walk.hash);
    walk.legend = lab_run(store, FIND_LEGEND, LAB_VALUES(lab_text(hash.text)));
    if (!walk.legend) {
        walk.legend =
            lab_run(store, ADD_LEGEND, LAB_VALUES(lab_text(hash.text), lab_text(scenery)));
        visit_legend(&walk, match);
    }
    free(scenery);
    return walk.legend;
}

int64_t lab_copy_legend(LabStore *to, LabStore *from, int64_t legend) {
    LabQuery *source = lab_query(from, "SELECT hash, scenery FROM legends WHERE legend = ?",
                                 LAB_VALUES(lab_int(legend)));
    const bool found = lab_next(source);
    const LabValue hash = lab_text(found ? lab_text_at(source, 0) : NULL);
    int64_t copy = lab_run(to, FIND_LEGEND, LAB_VALUES(hash));
    if (!copy) {
        copy = lab_run(to, ADD_LEGEND,
                       LAB_VALUES(hash, lab_text(found ? lab_text_at(source, 1) : NULL)));
        const LabValue *ids = LAB_VALUES(lab_int(copy), lab_int(legend));
        lab_copy(to, ADD_NAME,
                 lab_query(from, "SELECT ?, kind, code, name FROM names WHERE legend = ?", ids));
        lab_copy(to, ADD_NODE,
                 lab_query(from, "SELECT ?, code, brain, method, name FROM nodes WHERE legend = ?",
                           ids));
    }
    lab_end(source);
    return copy;
}
