// Props, such as pickups and traps: appearing, being touched or pushed, expiring and vanishing.
#include "sim/rules/rules.h"

// A pushed prop collides with walls as a body of this radius.
#define PROP_BODY 0.25f

// A prop that is nobody's takes the side of whoever touches it.
static int32_t side_of(const SkWorld *world, int agent, int prop) {
    const int32_t squad = world->rules->def->props[prop].squad;
    return squad == SK_NONE ? (int32_t)sk_squad_of(world, agent) : squad;
}

bool sk_may_touch(const SkWorld *world, int agent, int prop) {
    return sk_matches_filter(world->model->scenario,
                             world->rules->def->props[prop].touch->effect.affects, agent,
                             side_of(world, agent, prop));
}

static void activate(SkWorld *world, int prop, int32_t agent) {
    const SkRules *rules = world->rules;
    const SkEffectDef *effect = &rules->def->props[prop].touch->effect;
    const SkEffectSource source = {SK_NOBODY, side_of(world, agent, prop), rules->props[prop].at,
                                   sk_prop_subject(prop), 1};
    rules->agent_states[agent].touched_until = world->progress->tick + 1;
    rules->agent_states[agent].touched_prop = prop;
    sk_log_rule_event(world, SK_EVENT_TOUCH, agent, SK_NOBODY, 0, source.subject);
    sk_queue_effect(world, effect, &source,
                    effect->radius > 0 ? sk_prop_thing(world, prop) : (SkThing){.id = agent});
}

static void touch(SkWorld *world, int prop) {
    const SkRules *rules = world->rules;
    const SkPropDef *def = &rules->def->props[prop];
    SkProp *state = &rules->props[prop];
    int32_t *agents = rules->present;
    const int there = sk_agents_at(world, state->at, def->radius, agents);
    int count = 0;
    for (int index = 0; index < there; index++) {
        agents[count] = agents[index];
        count += sk_may_touch(world, agents[index], prop);
    }
    state->touched = count ? state->touched + 1 : 0;
    if (!count || state->touched < def->touch->takes) {
        return;
    }
    state->touched = 0;
    if (!def->touch->stays) {
        agents[0] = sk_nearest_agent(world, state->at, agents, count);
        count = 1;
        rules->pending_props[prop].hidden = true;
    }
    for (int index = 0; index < count; index++) {
        activate(world, prop, agents[index]);
    }
}

static void expire(SkWorld *world, int prop) {
    const SkRules *rules = world->rules;
    const SkPropDef *def = &rules->def->props[prop];
    const SkEffectSource source = {SK_NOBODY, def->squad, rules->props[prop].at,
                                   sk_prop_subject(prop), 1};
    rules->pending_props[prop].hidden = true;
    if (def->expire) {
        sk_log_rule_event(world, SK_EVENT_EXPIRE, SK_NOBODY, SK_NOBODY, 0, source.subject);
        sk_queue_effect(world, def->expire, &source, sk_prop_thing(world, prop));
    }
}

void sk_touch_props(SkWorld *world) {
    const SkRules *rules = world->rules;
    for (int prop = 0; prop < rules->def->prop_count; prop++) {
        const SkProp *state = &rules->props[prop];
        if (state->present && rules->def->props[prop].touch) {
            touch(world, prop);
        }
        if (state->present && world->progress->tick + 1 >= state->due) {
            expire(world, prop);
        }
    }
}

static int32_t after(int32_t tick, int32_t ticks) {
    return ticks == SK_FOREVER ? SK_FOREVER : tick + ticks;
}

// `tick` is the first on which it is there.
static void appear(SkWorld *world, int prop, int32_t tick) {
    const SkPropDef *def = &world->rules->def->props[prop];
    world->rules->props[prop] = (SkProp){.at = def->at,
                                         .amount = def->amount,
                                         .present = true,
                                         .due = after(tick, def->lasts),
                                         .holder = SK_NOBODY};
    if (tick > 0) {
        sk_log_rule_event(world, SK_EVENT_APPEAR, SK_NOBODY, SK_NOBODY, 0, sk_prop_subject(prop));
    }
}

static void vanish(SkWorld *world, int prop) {
    const SkRules *rules = world->rules;
    SkProp *state = &rules->props[prop];
    const SkPropDef *def = &rules->def->props[prop];
    if (state->holder != SK_NOBODY &&
        sk_lists_tag(def->tags, def->tag_count, rules->def->builtin_tags[SK_TAG_FLAG])) {
        *sk_carrying(world, state->holder) = 0;
    }
    *state = (SkProp){.due = after(world->progress->tick + 1, def->again), .holder = SK_NOBODY};
    sk_log_rule_event(world, SK_EVENT_VANISH, SK_NOBODY, SK_NOBODY, 0, sk_prop_subject(prop));
}

void sk_apply_pending_props(SkWorld *world) {
    const SkRules *rules = world->rules;
    for (int prop = 0; prop < rules->def->prop_count; prop++) {
        const SkPending pending = rules->pending_props[prop];
        SkProp *state = &rules->props[prop];
        if (pending.shown && (pending.hidden || !state->present)) {
            if (state->present) {
                vanish(world, prop);
            }
            appear(world, prop, world->progress->tick + 1);
        } else if (pending.hidden && state->present) {
            vanish(world, prop);
        } else if (pending.push.x != 0 || pending.push.y != 0) {
            state->at = sk_position_after_push(world, state->at, pending.push, PROP_BODY);
        }
        rules->pending_props[prop] = (SkPending){0};
    }
}

void sk_spawn_due_props(SkWorld *world) {
    const SkRules *rules = world->rules;
    const int32_t tick = world->progress->tick;
    bool any = false;
    // All conditions are evaluated before any prop appears, so that order doesn't matter.
    for (int prop = 0; prop < rules->def->prop_count; prop++) {
        if (!rules->props[prop].present && rules->props[prop].due <= tick &&
            sk_condition_holds(world, rules->def->props[prop].condition)) {
            any = rules->pending_props[prop].shown = true;
        }
    }
    for (int prop = 0; any && prop < rules->def->prop_count; prop++) {
        if (rules->pending_props[prop].shown) {
            rules->pending_props[prop].shown = false;
            appear(world, prop, tick);
        }
    }
}
