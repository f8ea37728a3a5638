// The `neural` method: reads its keys and its weights, and runs the network for each choice.
#include "game/policy/neural.h"

#include "ai/brain/compile/data_files.h"
#include "ai/brain/methods/choice.h"

_Static_assert((int)SK_MAX_OBSERVATION_SIZE <= SK_MAX_LAYER_INPUTS &&
                   (int)SK_MAX_POLICY_ACTIONS <= SK_MAX_LAYER_WIDTH,
               "a network must fit any spaces");

static const SkKey ACTIVATIONS[] = {
    [SK_RELU] = {"relu", 0, "the sum, or 0 if that is negative", NULL},
    [SK_TANH] = {"tanh", 0, "its hyperbolic tangent", NULL},
    {0},
};

static const SkKey PICKS[] = {
    {"best", 0, "the allowed action with the highest output; the first of equals", NULL},
    {"draw", 0, "an allowed action, drawn by the softmax of the outputs", NULL},
    {0},
};

static const SkKey KEYS[] = {
    {"weights", SK_KEY_TEXT | SK_KEY_REQUIRED,
     "a safetensors file, with tensors named as in a PyTorch state dict", NULL},
    {"layers", SK_KEY_TEXT | SK_KEY_LIST,
     "the names of the layers to run, in order; by default all, in the order of their names", NULL},
    {"activation", SK_KEY_CHOICE, "follows each dense layer but the last; needed if there is one",
     ACTIVATIONS},
    {"pick", SK_KEY_CHOICE, "how the outputs become an action; `best` by default", PICKS},
    {"temperature", SK_KEY_NUMBER, "divides the outputs before a draw; 1 by default", NULL},
    SK_SPACES_KEY,
    {0},
};

static void read_layer_names(SkBuilder *builder, const SkJson *source, SkNetworkDef *def) {
    const SkJson list = sk_read_list(builder, source, "layers", SK_MAX_LAYERS, &def->layer_count);
    const char **names = SK_NEW(&builder->scratch, const char *, SK_MAX_LAYERS);
    for (SkJson item = sk_json_first(&list); item.node; item = sk_json_next(&item)) {
        sk_json_string(&item, &names[item.index], builder->compiler.error);
    }
    def->layers = list.node ? names : NULL;
}

// The flattened brain keeps only the tensors that are used, so nothing else changes its identity.
static bool load_network(SkBuilder *builder, const SkJson *weights, SkNetworkDef *def,
                         SkNetwork *network) {
    SkError *error = builder->compiler.error;
    SkArena *scratch = &builder->scratch;
    SkDataFile file;
    SkTensors used;
    if (!sk_read_data_file(builder, weights, &file) ||
        !sk_safetensors_read(file.bytes, file.size, file.name, scratch, &def->tensors, error)) {
        return false;
    }
    def->file = file.name;
    if (!sk_network_load(def, builder->compiler.arena, scratch, network, &used, error)) {
        return false;
    }
    size_t size;
    const uint8_t *bytes = sk_safetensors_write(used, scratch, &size);
    sk_embed_data_file(builder, weights, bytes, size);
    return true;
}

static void describe(SkBuilder *builder, const SkNeural *neural) {
    SkArena *scratch = &builder->scratch;
    const char *text = sk_arena_format(scratch, "%d", neural->spaces->observation_size);
    for (int index = 0; index < neural->network.layer_count; index++) {
        const SkLayer *layer = &neural->network.layers[index];
        const char *kind = layer->recurrent.rows ? "GRU" : ACTIVATIONS[layer->activation].name;
        text = sk_arena_format(scratch, "%s > %d%s%s", text, layer->width, kind ? " " : "",
                               kind ? kind : "");
    }
    sk_describe(builder, "%s, %s", text, PICKS[neural->draws].name);
}

static void build_neural(SkBuilder *builder, SkNode *node, const SkJson *source) {
    const int errors = builder->compiler.error->count;
    SkNeural *neural = SK_KEEP(builder, SkNeural, 1);
    node->settings = neural;
    neural->spaces = sk_build_spaces(builder, node, source);
    neural->draws = sk_read_choice(builder, source, "pick", PICKS);
    neural->temperature = sk_read_number(builder, source, "temperature", 0.001f, 1000, 1);
    const SkJson weights = sk_json_get(source, "weights");
    const SkJson temperature = sk_json_get(source, "temperature");
    if (temperature.node && !neural->draws) {
        sk_build_warning(builder, &temperature, "has no effect without \"pick\": \"draw\"");
    }
    SkNetworkDef def = {
        .activation = (SkActivation)sk_read_choice(builder, source, "activation", ACTIVATIONS),
        .inputs = neural->spaces->observation_size,
        .outputs = neural->spaces->action_count};
    read_layer_names(builder, source, &def);
    if (builder->compiler.error->count > errors ||
        !load_network(builder, &weights, &def, &neural->network)) {
        return;
    }
    // The file doesn't tell, and a wrong guess would play badly without a word.
    const bool has_hidden = neural->network.layer_count > 1 + (neural->network.state_size > 0);
    if (has_hidden && !sk_json_get(source, "activation").node) {
        sk_build_error(builder, source,
                       "add \"activation\": \"relu\" or \"tanh\", as the network was trained");
    }
    neural->memory_at =
        sk_reserve_persistent_state(builder, (size_t)neural->network.state_size * sizeof(float));
    describe(builder, neural);
}

static int best_allowed(const float *outputs, const uint8_t *mask, int count) {
    int best = 0;
    float highest = -INFINITY;
    for (int action = 0; action < count; action++) {
        const float output = mask[action] ? outputs[action] : -INFINITY;
        best = output > highest ? action : best;
        highest = output > highest ? output : highest;
    }
    return best;
}

static void trace_outputs(const SkNode *node, const SkRun *run, const float *outputs,
                          const float *chances, uint8_t *mask) {
    const SkNeural *neural = node->settings;
    const int shown = 5, count = neural->spaces->action_count;
    for (int rank = 0, action; rank < shown && mask[action = best_allowed(outputs, mask, count)];
         rank++) {
        sk_trace_note(run, node->id, "%s has output %.3g, softmax %.0f%%",
                      neural->spaces->action_names[action], (double)outputs[action],
                      100 * (double)chances[action]);
        mask[action] = 0;
    }
}

__attribute__((noinline)) static void choose(const SkNode *node, SkRun *run) {
    const SkNeural *neural = node->settings;
    const SkIsa isa = neural->network.isa;
    const int count = neural->spaces->action_count;
    SkPolicyView view;
    float observation[SK_MAX_OBSERVATION_SIZE], outputs[SK_MAX_LAYER_WIDTH];
    float chances[SK_MAX_POLICY_ACTIONS];
    uint8_t mask[SK_MAX_POLICY_ACTIONS];
    sk_observe(neural->spaces, &run->frame, &view, observation, mask);
    SK_ISA_PICK(isa, sk_network_run)
    (&neural->network, observation, sk_persistent_state(run, neural->memory_at), outputs);
    if (neural->draws || sk_is_traced(run)) {
        SK_ISA_PICK(isa, sk_masked_softmax)(outputs, mask, count, neural->temperature, chances);
    }
    const int action =
        neural->draws ? sk_pick_by_weight(chances, count, run) : best_allowed(outputs, mask, count);
    if (sk_is_traced(run)) {
        trace_outputs(node, run, outputs, chances, mask);
    }
    sk_choose_action(neural->spaces, run, &view, action);
}

static SkStatus tick_neural(const SkNode *node, SkRun *run) {
    const SkSpaces *spaces = ((const SkNeural *)node->settings)->spaces;
    if (sk_policy_is_due(spaces, run)) {
        choose(node, run);
    }
    return sk_run_chosen_action(spaces, run);
}

const SkMethod SK_NEURAL = {.name = "neural",
                            .meaning = "a neural network chooses among actions; it never ends",
                            .keys = KEYS,
                            .traits = SK_EXCLUSIVE,
                            .build = build_neural,
                            .tick = tick_neural};
