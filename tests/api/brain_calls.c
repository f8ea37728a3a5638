// Uses each call of base.h, host.h, brain.h and method.h, with a host and a method of its own.
#include "check.h"

enum {
    WORK,
    REST,
    NEEDS_ENERGY = 4
};

typedef struct {
    float energy;
    SkPcg random;
    int32_t tick;
    char note[64];
} Agent;

// The method: two children take turns, and `else` runs in their place while `unless` is true.
typedef struct {
    int32_t turn_ticks;
    uint32_t ticks_run_at;
    const SkExpr *unless, *bonus;
} Rota;

static const SkKey ORDERS[] = {{"forward", 0, "", NULL}, {"backward", 0, "", NULL}, {0}};
static const SkKey LABEL_KEYS[] = {{"size", SK_KEY_NUMBER, "", NULL}, {0}};
static const SkKey KEYS[] = {{"turns", SK_KEY_NODE | SK_KEY_LIST, "", NULL},
                             {"else", SK_KEY_NODE, "", NULL},
                             {"turn", SK_KEY_NUMBER, "", NULL},
                             {"unless", SK_KEY_EXPRESSION, "", NULL},
                             {"bonus", SK_KEY_EXPRESSION, "", NULL},
                             {"order", SK_KEY_CHOICE, "", ORDERS},
                             {"loud", SK_KEY_FLAG, "", NULL},
                             {"labels", SK_KEY_RECORD | SK_KEY_TABLE, "", LABEL_KEYS},
                             {"label", SK_KEY_TEXT, "", NULL},
                             {"spares", SK_KEY_NODE | SK_KEY_LIST, "", NULL},
                             {0}};

static void read_labels(SkBuilder *builder, const SkJson *source) {
    int count = 0;
    const SkJson labels = sk_read_table(builder, source, "labels", 9, &count);
    const SkJson first = sk_item_by_name(builder, &labels, 0), name = sk_json_get(source, "label");
    CHECK(count == 2 && strcmp(first.key, "a") == 0 && sk_read_record(builder, &first, LABEL_KEYS));
    CHECK(sk_read_number(builder, &first, "size", 0, 9, 0) == 3);
    CHECK(sk_read_count(builder, &first, "size", 0, 9, 0) == 3);
    const int place_of_b = strcmp(sk_json_first(&labels).key, "b") == 0 ? 0 : 1;
    CHECK(sk_read_reference(builder, &name, &labels, "label") == place_of_b);
    CHECK(sk_read_choice(builder, source, "order", ORDERS) == 1);
    const int32_t part = sk_open_part(builder, &first, "label");
    sk_describe(builder, "the first");
    sk_close_part(builder);
    sk_describe_link(builder, part, part, "again");
}

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    if (sk_add_children(builder, source, "turns", NULL) != 2) {
        sk_build_error(builder, source, "it takes %d turns", 2);
        return;
    }
    sk_describe_edge(builder, sk_add_keyed_child(builder, source, "else")->id, "otherwise");
    int count = 0;
    const SkJson spares = sk_read_list(builder, source, "spares", 1, &count);
    const SkJson spare = sk_json_first(&spares);
    CHECK(count == 1 && !sk_json_next(&spare).node);
    CHECK(sk_add_child(builder, &spare, NULL)->child_count == 0);
    if (sk_read_flag(builder, source, "loud", false)) {
        sk_build_warning(builder, source, "too loud");
    }
    read_labels(builder, source);
    Rota *rota = SK_KEEP(builder, Rota, 1);
    *rota = (Rota){sk_read_ticks(builder, source, "turn", 1),
                   sk_reserve_persistent_state(builder, sizeof(int)),
                   sk_keep_condition(builder, source, "unless"),
                   sk_keep_score(builder, source, "bonus", 0)};
    CHECK(!sk_keep_condition(builder, source, "absent"));
    node->settings = rota;
    node->state_size = sizeof(int);
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const Rota *rota = node->settings;
    int *ticks_run = sk_persistent_state(run, rota->ticks_run_at), *age = sk_state(node, run);
    CHECK(++*ticks_run == sk_this_tick(run) + 1 && (*age)++ == sk_age(node, run));
    SK_NOTE(run, node->id, "bonus %g, luck %u", (double)sk_number(rota->bonus, run),
            sk_pcg_below(sk_dice(run), 256));
    const int running = sk_running_child(node, run);
    if (running >= 0 && sk_is_held(node->children[running], run)) {
        return sk_try(node->children[running], run);
    }
    const SkNode *child = node->children[sk_this_tick(run) / rota->turn_ticks % 2];
    if (!sk_is_true(rota->unless, run) && sk_is_allowed(child, run)) {
        return sk_try_chosen(child, run);
    }
    CHECK(sk_is_running(child, run));
    sk_halt(child, run);
    CHECK(!sk_is_running(child, run));
    return sk_try(node->children[2], run);
}

// No brain here writes to a channel.
static void post(void *host, int32_t channel, SkValue value) {
    (void)host, (void)channel, (void)value;
    abort();
}

static const SkMethod ROTA = {"rota", "", KEYS, SK_TIMED | SK_HANDLES_HOLDS, build, .tick = tick};
static const SkMethod *const METHODS[] = {&ROTA};
static const SkSense SENSES[] = {
    {"energy", "", SK_NUMBER, .data = offsetof(Agent, energy), .needs = NEEDS_ENERGY}};
static const SkAction ACTIONS[] = {{.name = "work", .parameters = ""},
                                   {.name = "rest", .parameters = ""}};
static const SkHost HOST = {.vocabulary = {.senses = SENSES, .sense_count = 1},
                            .actions = ACTIONS,
                            .action_count = 2,
                            .post = post,
                            .methods = METHODS,
                            .method_count = 1};

static void keep_note(void *context, const SkTraceStep *step) {
    Agent *agent = context;
    if (step->kind == SK_TRACE_NOTE) {
        snprintf(agent->note, sizeof agent->note, "%s", step->text);
    }
}

static SkDecision decide(const SkBrain *brain, void *state, Agent *agent) {
    const SkTracer tracer = {agent, keep_note};
    const SkThinker thinker = {{agent, agent, &agent->random}, state, agent->tick++, &tracer};
    SkDecision decision;
    sk_brain_decide(brain, &thinker, &decision);
    return decision;
}

static void own_method(SkArena *arena) {
    SkError error = {0}, findings = {0};
    cJSON *json = sk_json_parse(
        "{\"method\": \"rota\", \"turn\": 0.1, \"unless\": \"energy < 1\", \"bonus\": \"2 * "
        "energy\","
        " \"turns\": [{\"do\": \"work\", \"hold\": 0.2, \"name\": \"shift\"}, {\"do\": \"rest\"}],"
        " \"else\": {\"do\": \"work\"}, \"spares\": [{\"do\": \"rest\"}], \"order\": \"backward\","
        " \"loud\": true, \"labels\": {\"b\": {}, \"a\": {\"size\": 3}}, \"label\": \"b\"}",
        "rota", &error);
    const SkBrainDef def = {sk_json_root(json, "rota"), .host = &HOST, .findings = &findings};
    const SkBrain *brain = sk_brain_compile(&def, arena, &error);
    CHECK(brain && strstr(findings.text, "too loud"));
    cJSON *flat = sk_brain_flatten(&def, &error);
    const SkBrain *same =
        sk_brain_compile(&(SkBrainDef){sk_json_root(flat, "flat"), .host = &HOST}, arena, &error);
    CHECK(same && sk_brain_state_size(same) == sk_brain_state_size(brain));
    CHECK(!sk_json_reject(&def.source, &error, "no") && !sk_reject(&error, "never"));
    CHECK(error.kind == SK_BAD_INPUT && strstr(error.text, "rota: no\nnever"));
    cJSON_Delete(flat);
    cJSON_Delete(json);
    CHECK_TEXT(sk_brain_method(brain), "rota");
    CHECK(sk_brain_needs(brain) == NEEDS_ENERGY && sk_brain_node_count(brain) >= 5);

    void *state = sk_arena_alloc(arena, sk_brain_state_size(brain), 1);
    Agent agent = {.energy = 4, .random = sk_pcg_seed(42, 54)};
    const SkDecision first = decide(brain, state, &agent);
    CHECK_TEXT(sk_brain_node_name(brain, first.node), "shift");
    CHECK_TEXT(sk_brain_node_method(brain, first.node), "rota");
    CHECK_TEXT(agent.note, "bonus 8, luck 161");
    CHECK(decide(brain, state, &agent).action == WORK); // held
    CHECK(decide(brain, state, &agent).action == WORK);
    CHECK(decide(brain, state, &agent).action == REST);
    CHECK(decide(brain, state, &agent).action == WORK);
    CHECK(decide(brain, state, &agent).action == WORK);
    agent.energy = 0;
    CHECK(decide(brain, state, &agent).node != first.node);
}

static void texts_and_channels(SkArena *arena) {
    const SkBrainText texts[] = {
        {"main", "{\"think\": 0.5, \"squad_variables\": {\"alarm\": 0}, \"reactive_selector\":"
                 " [{\"if\": \"alarm\", \"do\": \"work\"}, {\"use\": \"idler\"}]}"},
        {"idler", "{\"do\": \"rest\"}"}};
    SkError error = {0};
    const SkBrain *brain = sk_brain_parse(texts, 2, &HOST, arena, &error);
    CHECK_TEXT(error.text, "");
    CHECK(sk_brain_think(brain).ticks == 5 && sk_brain_channel_count(brain) == 1);
    CHECK_TEXT(sk_brain_channel(brain, 0).name, "alarm");
    void *state = sk_arena_alloc(arena, sk_brain_state_size(brain), 1);
    Agent agent = {0};
    SkDecision decision = decide(brain, state, &agent);
    sk_brain_receive(brain, state, 0, (SkValue){.number = 1}, agent.tick);
    const SkThinker thinker = {{&agent, &agent, &agent.random}, state, agent.tick++, NULL};
    CHECK(!sk_brain_step(brain, &thinker, SK_CARRY_ON, &decision) && decision.action == REST);
    CHECK(decide(brain, state, &agent).action == WORK);
}

static void check_refused(const char *text, const char *cause, SkArena *arena) {
    SkError error = {0};
    CHECK(!sk_brain_parse(&(SkBrainText){"main", text}, 1, &HOST, arena, &error));
    CHECK(strstr(error.text, cause));
}

static void files(SkArena *arena) {
    FILE *file = fopen("lost.json", "w");
    CHECK(file && fputs("{\"use\": \"nowhere\"}", file) >= 0 && fclose(file) == 0);
    SkError error = {0};
    cJSON *json = sk_json_load("lost.json", &error);
    CHECK(cJSON_IsObject(json));
    cJSON_Delete(json);
    CHECK(!sk_brain_load("./lost.json", &HOST, arena, &error) &&
          strstr(error.text, "./nowhere.json"));
}

int main(void) {
    SkArena arena = {0};
    own_method(&arena);
    texts_and_channels(&arena);
    check_refused("{\"method\": \"rota\"}", "it takes 2 turns", &arena);
    check_refused("{\"use\": \"mian\"}", "did you mean \"main\"", &arena);
    check_refused("{\"use\": \"main\"}", "itself", &arena);
    check_refused("{", "main", &arena);
    files(&arena);
    CHECK(!sk_is_entity(sk_nothing()) && sk_point((SkVec2){1, 2}).id == SK_POINT);
    sk_arena_free(&arena);
    return 0;
}
