// Triggers: effects that fire when a condition becomes true, or at fixed intervals.
#include "sim/rules/rules.h"

static bool fires(SkWorld *world, const SkTriggerDef *trigger, int32_t *state) {
    const int32_t tick = world->progress->tick;
    if (*state == SK_TRIGGER_SPENT || (trigger->every && (tick == 0 || tick % trigger->every))) {
        return false;
    }
    const bool holds = sk_condition_holds(world, trigger->condition);
    const bool due = holds && (trigger->every || *state == SK_TRIGGER_ARMED);
    *state = due && trigger->once ? SK_TRIGGER_SPENT
             : holds              ? SK_TRIGGER_HOLDING
                                  : SK_TRIGGER_ARMED;
    return due;
}

void sk_fire_triggers(SkWorld *world) {
    const SkRules *rules = world->rules;
    for (int index = 0; index < rules->def->trigger_count; index++) {
        const SkTriggerDef *trigger = &rules->def->triggers[index];
        if (fires(world, trigger, &rules->triggers[index])) {
            const SkEffectSource source = {SK_NOBODY, trigger->effect.squad, trigger->at,
                                           sk_trigger_subject(rules->def, index), 1};
            sk_log_rule_event(world, SK_EVENT_TRIGGER, SK_NOBODY, SK_NOBODY, 0, source.subject);
            sk_queue_effect(world, &trigger->effect, &source,
                            trigger->effect.radius > 0 ? sk_point(trigger->at) : sk_nothing());
        }
    }
}
