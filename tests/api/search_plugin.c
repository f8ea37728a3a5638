// A plug-in that searches: a method that plays its healthiest child, and a sense of the future. Its
// method has the name of the built-in one, which it hides.
#include <skirmish/plugin.h>

enum {
    TICKS_AHEAD = 30
};

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    (void)node;
    sk_add_children(builder, source, "options", NULL);
}

static float lead_after(SkForwardModel *model, const SkBrain *own) {
    SkError error = {0};
    const SkBrain *rival = sk_forward_action(model, "attack(nearest_enemy)", &error);
    sk_forward_sample(model, 1);
    for (int agent = 0; agent < sk_forward_agent_count(model); agent++) {
        const bool is_own = sk_forward_agent(model, agent).squad == sk_forward_squad(model);
        sk_forward_give(model, agent, is_own ? own : rival);
    }
    sk_forward_play(model, TICKS_AHEAD);
    return sk_forward_score(model).health[0] - sk_forward_score(model).health[1];
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    SkForwardModel *model = sk_run_forward_model(run);
    int best = 0;
    float best_lead = 0;
    for (int child = 0; model && child < node->child_count; child++) {
        const float lead = lead_after(model, sk_forward_subtree(model, run, node->children[child]));
        if (child == 0 || lead > best_lead) {
            best = child;
            best_lead = lead;
        }
    }
    return sk_try(node->children[best], run);
}

static SkValue read_lead_if_idle(void *host, const SkValue *arguments, uint32_t data) {
    (void)arguments;
    (void)data;
    SkError error = {0};
    SkForwardModel *model = sk_agent_forward_model(host);
    return (SkValue){.number =
                         model ? lead_after(model, sk_forward_action(model, "idle", &error)) : 0};
}

static const SkKey KEYS[] = {
    {"options", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED, "what it picks among", NULL}, {0}};
static const SkMethod METHODS[] = {
    {"search", "picks by one playout each", KEYS, .build = build, .tick = tick}, {0}};
static const SkSense SENSES[] = {{"lead_if_idle", "", SK_NUMBER, read_lead_if_idle, 0, 0,
                                  "lead_if_idle", "its lead in health after standing for 3 s"},
                                 {0}};

const SkPlugin SKIRMISH_PLUGIN = {SK_PLUGIN_VERSION, METHODS, SENSES, NULL};
