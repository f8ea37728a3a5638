// Counts a search's games, judges outcomes, keeps checkpoints and reviews the pool of opponents.
#include "analysis/design/search.h"

#include "ai/brain/outline.h"
#include "sim/objectives/objective.h"

#include <stdlib.h>

// In fortieths of the budget; the search's end is the last.
static const int CHECKPOINTS[MOST_CHECKPOINTS - 1] = {1, 2, 4, 6, 8, 12, 16, 20, 24, 28, 32, 36};

enum {
    CHECKPOINT_UNIT = 40,
    FIRST_REVIEW = 3, // earlier champions have little to teach
    REVIEW_GAMES = 10,
    LEAST_BUDGET_TO_REVIEW = 2000
};

// An opponent leaves the pool when the champion scores more than this, and returns when it doesn't.
static const double BEATEN = 0.75;

void search_count_games(Search *search, size_t count, bool recalled) {
    search->games += (int64_t)count;
    if (search->watch) {
        search->watch(search->context, (int64_t)count, recalled);
    }
}

bool search_play(Search *search, const Playout *games, size_t count, SkError *error) {
    bool recalled = false;
    if (count > 0 && !playouts_play(search->playouts, games, count, &recalled, error)) {
        return false;
    }
    search_count_games(search, count, recalled);
    return true;
}

// Its own health counts only in a win, or it would learn to hide and lose unhurt.
double search_fitness(const Search *search, const Fixture *fixture, const Outcome *outcome) {
    const int row = search->matches[fixture->scenario]->scenario.rules.objective.row;
    const bool by_kills = SK_OBJECTIVES[row].rules->hunters == SK_ALL_HUNT;
    const float health = outcome->result * outcome->health - outcome->enemy_health;
    return 0.3 * (double)outcome->result + (by_kills ? 0.4 : 0.15) * (double)health +
           (by_kills ? 0.03 : 0.2) * (double)outcome->points_lead;
}

// A sense can be constant in one scenario and not in the next, so the fewest warnings count.
BrainSize search_measure(const Search *search, const cJSON *brain) {
    BrainSize size = {0, INT32_MAX};
    for (size_t i = 0; size.warnings > 0 && i < search->evaluator->scenarios.count; i++) {
        SkArena arena = {0};
        SkError errors = {0}, findings = {0};
        const SkBrainDef def = {.source = sk_json_root(brain, "candidate"),
                                .host = &search->matches[i]->host,
                                .findings = &findings,
                                .compact = true};
        const SkBrain *compiled = sk_brain_compile(&def, &arena, &errors);
        size.nodes = compiled ? sk_brain_outline(compiled)->node_count : 0;
        size.warnings = !compiled                        ? 0
                        : findings.count < size.warnings ? findings.count
                                                         : size.warnings;
        sk_arena_free(&arena);
    }
    return size;
}

char *lineup_of_brain(const char *label, const cJSON *brain) {
    char *json = sk_allocated(cJSON_PrintUnformatted(brain));
    char *lineup = sk_format("%s:%s", label, json);
    free(json);
    return lineup;
}

static const Checkpoint *keep_checkpoint(Search *search, const cJSON *champion) {
    char *json = sk_allocated(cJSON_PrintUnformatted(champion));
    Checkpoint *checkpoint = &search->checkpoints[search->checkpoint_count++];
    *checkpoint = (Checkpoint){search->games, search_measure(search, champion).nodes,
                               sk_arena_text(&search->arena, json)};
    free(json);
    return checkpoint;
}

static bool retry_opponent(Search *search, const char *champion, Opponent *opponent,
                           SkError *error) {
    Playout games[REVIEW_GAMES];
    Outcome outcomes[REVIEW_GAMES];
    for (size_t i = 0; i < REVIEW_GAMES; i++) {
        games[i] = (Playout){champion, schedule_next(&search->schedule), &outcomes[i]};
        games[i].fixture.opponent = opponent->lineup;
    }
    if (!search_play(search, games, REVIEW_GAMES, error)) {
        return false;
    }
    opponent->score = 0;
    for (size_t i = 0; i < REVIEW_GAMES; i++) {
        opponent->score += (double)outcomes[i].result / REVIEW_GAMES;
    }
    return true;
}

// After Moraes et al. (2023): the pool keeps the opponents that still teach something, takes back
// any that the champion no longer beats, and gains the champion itself.
static bool review_pool(Search *search, const Checkpoint *checkpoint, SkError *error) {
    Schedule *schedule = &search->schedule;
    const char *name = sk_arena_format(&search->arena, "champion-%zu", search->checkpoint_count);
    const char *lineup = sk_arena_format(&search->arena, "%s:%s", name, checkpoint->brain);
    for (size_t i = 0; i < schedule->opponent_count; i++) {
        Opponent *opponent = &schedule->opponents[i];
        if (!opponent->in_pool && search_games_left(search) >= REVIEW_GAMES &&
            !retry_opponent(search, lineup, opponent, error)) {
            return false;
        }
        opponent->in_pool = opponent->given || opponent->score <= BEATEN;
    }
    schedule_add(schedule, (Opponent){lineup, name, false, true, 0.5});
    return true;
}

bool search_offer(Search *search, const cJSON *champion, SkError *error) {
    const size_t before = search->checkpoints_passed;
    while (search->checkpoints_passed < SK_COUNT(CHECKPOINTS) &&
           search->games * CHECKPOINT_UNIT >=
               search->budget * CHECKPOINTS[search->checkpoints_passed]) {
        search->checkpoints_passed++;
    }
    if (search->checkpoints_passed == before) {
        return true;
    }
    const Checkpoint *checkpoint = keep_checkpoint(search, champion);
    return !search->pool_grows || search->budget < LEAST_BUDGET_TO_REVIEW ||
           search->checkpoints_passed < FIRST_REVIEW ||
           search->checkpoints_passed == SK_COUNT(CHECKPOINTS) ||
           review_pool(search, checkpoint, error);
}

void search_finish(Search *search, const cJSON *champion) {
    if (search->checkpoint_count > 0 &&
        search->checkpoints[search->checkpoint_count - 1].games == search->games) {
        search->checkpoint_count--;
    }
    keep_checkpoint(search, champion);
}
