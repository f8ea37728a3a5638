// Think rate: reads a brain's `think` key, which says when an agent decides.
#include "ai/brain/run/think_rate.h"

#include "ai/brain/compiled_brain.h"

// In the order of SkThinkEvent's bits.
static const SkKey EVENTS[] = {
    {"enemy_seen", 0, "it knows of more enemies than on the tick before", NULL},
    {"hit", 0, "it lost health", NULL},
    {"action_ended", 0, "its action succeeded or failed", NULL},
    {"message", 0, "a message reached it", NULL},
    {0},
};

const SkKey SK_THINK_KEYS[] = {
    {"every", SK_KEY_NUMBER,
     "seconds between decisions, staggered over the squad; by default every tick, or never if "
     "`on` is given",
     NULL},
    {"on", SK_KEY_CHOICE | SK_KEY_OR_LIST, "events that make the agent think at once", EVENTS},
    {"budget", SK_KEY_NUMBER,
     "the most decisions a tick among the squad's agents that have a budget; who has waited "
     "longest goes first",
     NULL},
    {0},
};

static bool read_event(const SkJson *name, uint32_t *events, SkError *error) {
    int row = 0;
    const bool ok =
        sk_json_choice(name, "event", EVENTS, SK_COUNT(EVENTS) - 1, sizeof *EVENTS, &row, error);
    *events |= ok && name->node ? 1u << row : 0;
    return ok;
}

bool sk_think_read(const SkJson *source, SkThink *think, SkError *error) {
    if (!source->node) {
        return true;
    }
    const char *const keys[] = {SK_THINK_KEYS[0].name, SK_THINK_KEYS[1].name, SK_THINK_KEYS[2].name,
                                "note", NULL};
    const bool full = cJSON_IsObject(source->node);
    const SkJson every = full ? sk_json_get(source, "every") : *source;
    const SkJson on = sk_json_get(source, "on"), budget = sk_json_get(source, "budget");
    float seconds = 0;
    *think = (SkThink){0};
    bool ok = !full || sk_json_keys(source, keys, error);
    ok &= sk_json_float(&every, 0, 1e6f, &seconds, error);
    ok &= sk_json_int(&budget, 1, 1000000, &think->budget, error);
    if (cJSON_IsArray(on.node)) {
        for (SkJson item = sk_json_first(&on); item.node; item = sk_json_next(&item)) {
            ok &= read_event(&item, &think->events, error);
        }
    } else {
        ok &= read_event(&on, &think->events, error);
    }
    think->ticks = seconds > 0 ? sk_ticks(seconds) : !every.node && think->events ? SK_FOREVER : 1;
    return ok;
}

SkThink sk_brain_think(const SkBrain *brain) {
    return brain->think;
}
