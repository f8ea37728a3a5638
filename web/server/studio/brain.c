// The brain editor's calls: checking a brain, sampling a curve, and laying out a graph.
#include "analysis/inspect/brain_graph.h"
#include "game/match/check.h"
#include "sim/expr/expr.h"
#include "web/server/studio/calls.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    CURVE_SAMPLES = 121,
    MOST_VALUES = 1024,
    MOST_BOXES = 2000,
    MOST_ARROWS = 4000,
    LARGEST_BOX = 100000,
    POINTS_AN_INCH = 72
};

static void check_as(SkLoader *loader, const char *path, SkFileKind kind, SkCheck *check) {
    *check = (SkCheck){.path = path, .identified = true, .kind = kind};
    sk_check_file(loader, check);
}

bool call_check(Call *call) {
    const char *brain = call_text(call, "brain"), *scenario = call_optional_text(call, "scenario");
    SkLoader *loader = brain ? call_loader(call, NULL) : NULL;
    if (!loader) {
        return false;
    }
    SkCheck check;
    if (scenario) {
        check_as(loader, scenario, SK_SCENARIO_FILE, &check); // for its types and tags
    }
    check_as(loader, brain, SK_BRAIN_FILE, &check);
    add_messages(call->reply, "errors", &check.errors);
    add_messages(call->reply, "warnings", &check.warnings);
    sk_loader_destroy(loader);
    return true;
}

// Each of `values` is a name in the expression. The first is the one that varies.
bool call_curve(Call *call) {
    const SkJson *request = &call->request;
    const SkJson values = sk_json_get(request, "values"), text = sk_json_get(request, "expression");
    const SkJson from_at = sk_json_get(request, "from"), to_at = sk_json_get(request, "to");
    float from = 0, to = 1, *facts = SK_NEW(&call->arena, float, MOST_VALUES);
    if (!call_text(call, "expression") || !sk_json_object(&values, call->error) ||
        !sk_json_float(&from_at, -1e9f, 1e9f, &from, call->error) ||
        !sk_json_float(&to_at, -1e9f, 1e9f, &to, call->error)) {
        return false;
    }
    SkSense *senses = SK_NEW(&call->arena, SkSense, MOST_VALUES);
    SkVocabulary vocabulary = {.senses = senses};
    for (SkJson value = sk_json_first(&values); value.node && value.index < MOST_VALUES;
         value = sk_json_next(&value)) {
        sk_json_float(&value, -1e9f, 1e9f, &facts[value.index], call->error);
        senses[vocabulary.sense_count++] =
            (SkSense){.name = value.key,
                      .parameters = "",
                      .result = SK_NUMBER,
                      .data = (uint32_t)((size_t)value.index * sizeof *facts)};
    }
    const SkExpr *expression = sk_expr_compile(&text, &vocabulary, &call->arena, call->error);
    SkPcg rng = {0};
    cJSON *samples = cJSON_AddArrayToObject(call->reply, "samples");
    for (int i = 0; expression && i < CURVE_SAMPLES; i++) {
        facts[0] = from + (to - from) * (float)i / (CURVE_SAMPLES - 1);
        const float sample = sk_expr_number(expression, &(SkSubject){NULL, facts, &rng});
        cJSON_AddItemToArray(samples, cJSON_CreateNumber((double)sample));
    }
    return call->error->count == 0;
}

static bool read_pair(const SkJson *at, int most, int pair[2], SkError *error) {
    if (!cJSON_IsArray(at->node) || cJSON_GetArraySize(at->node) != 2) {
        return sk_json_reject(at, error, "expected two numbers");
    }
    const SkJson first = sk_json_first(at), second = sk_json_next(&first);
    return sk_json_int(&first, 0, most, &pair[0], error) &&
           sk_json_int(&second, 0, most, &pair[1], error);
}

// Only numbers go to Graphviz: the page writes the texts itself.
static bool write_dot(Call *call, FILE *out) {
    const SkJson boxes = sk_json_get(&call->request, "boxes");
    const SkJson arrows = sk_json_get(&call->request, "arrows");
    const int count = cJSON_GetArraySize(boxes.node);
    if (count > MOST_BOXES || cJSON_GetArraySize(arrows.node) > MOST_ARROWS) {
        return sk_reject(call->error, "more than %d nodes or %d arrows; move some into a subtree",
                         MOST_BOXES, MOST_ARROWS);
    }
    // A tree keeps its children's order. Graphviz can crash on that where links join them too.
    const bool tree = cJSON_IsTrue(sk_json_get(&call->request, "tree").node);
    fprintf(out, "digraph { %s node [shape=box fixedsize=true label=\"\"] edge [arrowhead=none]\n",
            tree ? "rankdir=LR ordering=out nodesep=0.17 ranksep=0.6 edge [tailport=e headport=w]"
                 : "nodesep=0.35 ranksep=0.4");
    int pair[2] = {0};
    bool ok = true;
    for (SkJson box = sk_json_first(&boxes); ok && box.node; box = sk_json_next(&box)) {
        ok = read_pair(&box, LARGEST_BOX, pair, call->error);
        fprintf(out, "%d [width=%.4f height=%.4f]\n", box.index, (double)pair[0] / POINTS_AN_INCH,
                (double)pair[1] / POINTS_AN_INCH);
    }
    for (SkJson arrow = sk_json_first(&arrows); ok && arrow.node; arrow = sk_json_next(&arrow)) {
        ok = read_pair(&arrow, count - 1, pair, call->error);
        fprintf(out, "%d -> %d\n", pair[0], pair[1]);
    }
    fputs("}\n", out);
    return ok;
}

bool call_layout(Call *call) {
    char *dot = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&dot, &size));
    const bool written = write_dot(call, out);
    fclose(out);
    char *plain = written ? graph_lay_out(dot, "plain", call->error) : NULL;
    const bool ok = plain != NULL;
    if (ok) {
        cJSON_AddStringToObject(call->reply, "plain", plain);
    }
    free(plain);
    free(dot);
    return ok;
}
