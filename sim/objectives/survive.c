// The `survive` objective: be alive at the time limit.
#include "sim/objectives/common.h"
#include "sim/objectives/wording.h"

// With `or_waiting`, those that will respawn count too.
static int survivors(const SkWorld *world, SkSquad squad, bool or_waiting) {
    const SkSquadDef *def = &world->model->scenario->squads[squad];
    if (sk_objective(world)->who.count == 0 || (int32_t)squad == sk_objective(world)->attacker) {
        return world->progress->alive[squad] + or_waiting * world->rules->totals->waiting[squad];
    }
    int count = 0;
    for (int agent = def->first; agent < def->first + def->count; agent++) {
        count += (sk_alive(sk_body(world, agent)) ||
                  (or_waiting && world->rules->agent_states[agent].returns_at)) &&
                 sk_takes_part(world, agent);
    }
    return count;
}

static float state_score(const SkWorld *world, SkSquad squad) {
    return (float)survivors(world, squad, false);
}

// A squad with nobody that `who` names has nobody to lose.
static bool has_lost(const SkWorld *world, SkSquad squad) {
    const SkSquadDef *def = &world->model->scenario->squads[squad];
    if (survivors(world, squad, true) > 0) {
        return false;
    }
    bool had_any = false;
    for (int agent = def->first; agent < def->first + def->count; agent++) {
        had_any |= sk_takes_part(world, agent);
    }
    return had_any;
}

static SkVerdict judge(const SkWorld *world, bool time_is_up) {
    const int32_t attacker = sk_objective(world)->attacker;
    const SkWinner winner = sk_winner_of(has_lost(world, SK_BLUE), has_lost(world, SK_RED));
    if (winner != SK_UNDECIDED || !time_is_up) {
        return (SkVerdict){winner, SK_BY_ELIMINATION};
    }
    return (SkVerdict){attacker == SK_NONE ? sk_leader(world)
                                           : (SkWinner)sk_rival((SkSquad)attacker),
                       SK_BY_SURVIVAL};
}

static SkPlace place(const SkWorld *world, int agent) {
    const SkSquad squad = sk_squad_of(world, agent);
    return sk_base_place(world,
                         (int32_t)squad == sk_objective(world)->attacker ? sk_rival(squad) : squad);
}

static const char *task(const SkObjectiveTerms *terms, SkSquad squad, SkArena *arena) {
    if ((int32_t)squad == terms->attacker) {
        return terms->who ? sk_arena_format(arena, "kill every enemy tagged %s", terms->who)
                          : "kill every enemy";
    }
    return terms->attacker == SK_NONE && !terms->one_squad
               ? "have the most alive when time runs out"
               : "stay alive until time runs out";
}

static bool keeps_score(const SkObjectiveTerms *terms, SkSquad squad) {
    return (int32_t)squad != terms->attacker;
}

static const char *ending_text(const SkObjectiveTerms *terms, const SkEnding *ending,
                               SkArena *arena) {
    if (ending->verdict.reason == SK_BY_ELIMINATION && terms->who) {
        return sk_arena_format(arena, "%s has nobody left that it had to keep alive",
                               sk_loser_text(ending));
    }
    return NULL;
}

static const SkWording WORDING = {.unit = "survivor",
                                  .units = "survivors",
                                  .scored = "kept",
                                  .task = task,
                                  .keeps_score = keeps_score,
                                  .ending = ending_text};

const SkObjective SK_SURVIVE = {
    .keys = SK_OBJECTIVE_KEYS("who", "attacker"),
    .attacker = SK_NONE,
    .place_tag = SK_NONE,
    .place = place,
    .judge = judge,
    .hunters = SK_ATTACKER_HUNTS,
    .state_score = state_score,
    .wording = &WORDING,
};
