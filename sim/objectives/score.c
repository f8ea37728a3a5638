// The squads' scores: awarding points, and reading the total.
#include "sim/objectives/common.h"

void sk_award(SkWorld *world, SkSquad squad, float points) {
    world->rules->totals->tenths[squad] += points * SK_TICKS_PER_SECOND;
}

float sk_score(const SkWorld *world, SkSquad squad) {
    const SkObjective *objective = world->model->objective;
    return (world->rules ? world->rules->totals->tenths[squad] / SK_TICKS_PER_SECOND : 0) +
           (objective->state_score ? objective->state_score(world, squad) : 0);
}
