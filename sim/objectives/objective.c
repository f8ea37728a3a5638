// The table of objectives, and the win conditions that all of them share.
#include "sim/objectives/common.h"

#define ROW(objective, name, meaning) {name, meaning, &(objective)},
const SkObjectiveRow SK_OBJECTIVES[] = {SK_EACH_OBJECTIVE(ROW)};
const size_t SK_OBJECTIVE_COUNT = SK_COUNT(SK_OBJECTIVES);

const char *const SK_REASON_NAMES[SK_REASON_COUNT] = {
    "eliminated", "time_limit", "score", "defended", "exhausted", "survived", "trigger"};

static bool is_wiped_out(const SkWorld *world, SkSquad squad) {
    return world->progress->alive[squad] == 0 && world->model->squads[squad].count > 0 &&
           !(world->rules && world->rules->totals->waiting[squad]);
}

SkVerdict sk_judge(const SkWorld *world) {
    const SkObjectiveDef *def = sk_objective(world);
    const bool time_is_up = world->progress->tick >= world->model->scenario->time_limit;
    const uint32_t winners = world->rules ? world->rules->totals->winners : 0;
    if (winners) {
        return (SkVerdict){sk_winner_of(winners >> SK_RED & 1, winners >> SK_BLUE & 1),
                           SK_BY_TRIGGER};
    }
    if (def->play_on && !time_is_up) {
        return (SkVerdict){.winner = SK_UNDECIDED};
    }
    if (def->win_at > 0 &&
        sk_max(sk_score(world, SK_RED), sk_score(world, SK_BLUE)) >= def->win_at) {
        return (SkVerdict){sk_leader(world), SK_BY_SCORE};
    }
    const SkWinner last_standing =
        sk_winner_of(is_wiped_out(world, SK_BLUE), is_wiped_out(world, SK_RED));
    return last_standing == SK_UNDECIDED ? world->model->objective->judge(world, time_is_up)
                                         : (SkVerdict){last_standing, SK_BY_ELIMINATION};
}

SkPlace sk_objective_place(const SkWorld *world, int agent) {
    return sk_squad_of(world, agent) == SK_NEUTRAL ? sk_own_base(world, agent)
                                                   : world->model->objective->place(world, agent);
}
