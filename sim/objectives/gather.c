// The `gather` objective: score by carrying ore from mines to the base.
#include "sim/objectives/common.h"
#include "sim/objectives/wording.h"

static void deliver_or_drop(SkWorld *world, int agent) {
    float *load = sk_carrying(world, agent);
    const SkBody body = sk_body(world, agent);
    const SkPlace home = sk_own_base(world, agent);
    if (!sk_alive(body)) {
        sk_log_rule_event(world, SK_EVENT_DROP, agent, SK_NOBODY, *load, 0);
        *load = 0;
    } else if (sk_is_at(body, home.thing.at, home.radius)) {
        sk_award(world, sk_squad_of(world, agent), *load);
        sk_log_rule_event(world, SK_EVENT_SCORE, agent, SK_NOBODY, *load, 0);
        *load = 0;
    }
}

static bool offers(const SkWorld *world, __attribute__((unused)) int agent, int mine) {
    return world->rules->props[mine].amount > 0;
}

static void dig(SkWorld *world, int mine) {
    const SkObjectiveDef *def = sk_objective(world);
    const int32_t tick = world->progress->tick;
    int32_t *diggers = world->rules->present;
    const int there = sk_participants_at(world, mine);
    int done = 0;
    for (int index = 0; index < there; index++) {
        SkAgentRuleState *agent_state = &world->rules->agent_states[diggers[index]];
        // Where mines overlap, it digs in one.
        if (*sk_carrying(world, diggers[index]) == 0 && agent_state->digging_until <= tick) {
            agent_state->digging =
                agent_state->digging_until == tick ? agent_state->digging + 1 : 1;
            agent_state->digging_until = tick + 1;
            diggers[done] = diggers[index];
            done += agent_state->digging >= def->takes;
        }
    }
    float *ore = &world->rules->props[mine].amount;
    const bool runs_out = def->load * (float)done >= *ore;
    const float share = runs_out ? *ore / (float)done : def->load;
    *ore = runs_out ? 0 : *ore - share * (float)done;
    for (int index = 0; index < done; index++) {
        *sk_carrying(world, diggers[index]) = share;
        world->rules->agent_states[diggers[index]].digging = 0;
        sk_log_rule_event(world, SK_EVENT_TAKE, diggers[index], SK_NOBODY, share,
                          sk_prop_subject(mine));
    }
}

static void play(SkWorld *world) {
    const SkObjectiveDef *def = sk_objective(world);
    for (int agent = 0; agent < world->model->scenario->agent_count; agent++) {
        if (*sk_carrying(world, agent) > 0) {
            deliver_or_drop(world, agent);
        }
    }
    for (int index = 0; index < def->place_count; index++) {
        if (offers(world, SK_NOBODY, def->places[index])) {
            dig(world, def->places[index]);
        }
    }
}

// A mine that is yet to appear, or may appear again, counts as having ore.
static bool is_ore_left(const SkWorld *world) {
    const SkObjectiveDef *def = sk_objective(world);
    for (int index = 0; index < def->place_count; index++) {
        const SkProp *mine = &world->rules->props[def->places[index]];
        const SkPropDef *definition = &world->rules->def->props[def->places[index]];
        if (mine->amount > 0 || definition->again != SK_FOREVER ||
            definition->appears_at == SK_FOREVER || (!mine->present && mine->due != SK_FOREVER)) {
            return true;
        }
    }
    for (int agent = 0; agent < world->model->scenario->agent_count; agent++) {
        if (*sk_carrying(world, agent) > 0) {
            return true;
        }
    }
    return false;
}

static SkVerdict judge(const SkWorld *world, bool time_is_up) {
    return is_ore_left(world) ? sk_judge_by_score(world, time_is_up)
                              : (SkVerdict){sk_leader(world), SK_BY_EXHAUSTION};
}

static SkPlace place(const SkWorld *world, int agent) {
    const int mine =
        *sk_carrying(world, agent) > 0 ? SK_NONE : sk_nearest_place(world, agent, offers);
    return mine == SK_NONE ? sk_own_base(world, agent) : sk_prop_place(world, mine);
}

static const char *task(const SkObjectiveTerms *terms, __attribute__((unused)) SkSquad squad,
                        SkArena *arena) {
    return sk_scoring_task("bring home", "bring home the most ore", terms, arena);
}

static const char *ending_text(const SkObjectiveTerms *terms, const SkEnding *ending,
                               SkArena *arena) {
    return ending->verdict.reason == SK_BY_EXHAUSTION
               ? sk_scores_after("the ore ran out", terms, ending, arena)
               : NULL;
}

static const SkWording WORDING = {
    .unit = "ore", .units = "ore", .scored = "brought home", .task = task, .ending = ending_text};

const SkObjective SK_GATHER = {
    .keys = SK_OBJECTIVE_KEYS("win_at", "who", "load", "takes", "base_radius"),
    .attacker = SK_NONE,
    .place_tag = SK_TAG_MINE,
    .place = place,
    .judge = judge,
    .play = play,
    .offers = offers,
    .wording = &WORDING,
};
