// The sequential test of a race, and the window of fixtures on which it is run.
#include "analysis/design/race.h"

#include "analysis/design/grammars/mutation.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEAR_DELAY = 24, // places by which a dear fixture moves back, so that few candidates reach it
    LEAST_SAME_GAMES = 16
};

// In standard deviations of one game's fitness.
static const double HEAD_START = 1.2, COST_PER_GAME = 0.015;
// In standard errors over the whole window: the lead that a candidate needs.
static const double LEAD_IF_LARGER = 1.3, LEAD_IF_AS_LARGE = 1.05, LEAD_IF_SMALLER = 0.3,
                    LEAD_TO_SIMPLIFY = -0.3;
static const double LEAST_DEVIATION = 0.02;
// Between the fitness of two brains that share their luck but play differently.
static const double LUCK_CORRELATION = 0.25;

Candidate candidate_of(const Search *search, cJSON *brain) {
    return (Candidate){.brain = brain,
                       .lineup = lineup_of_brain("candidate", brain),
                       .size = search_measure(search, brain),
                       .parts = count_simplifications(brain)};
}

void candidate_free(Candidate *candidate) {
    cJSON_Delete(candidate->brain);
    free(candidate->lineup);
    free(candidate->outcomes);
    *candidate = (Candidate){0};
}

bool window_slide(Window *window, Search *search, size_t fresh, size_t size, int64_t most_games,
                  SkError *error) {
    fresh = window->count + fresh < size ? size - window->count : fresh;
    fresh = (int64_t)fresh > most_games ? (size_t)(most_games > 0 ? most_games : 0) : fresh;
    const size_t kept = window->count + fresh > size ? size - fresh : window->count;
    Fixture *fixtures = sk_alloc(fresh + kept, sizeof *fixtures);
    Outcome *outcomes = sk_alloc(fresh + kept, sizeof *outcomes);
    Playout *games = sk_alloc(fresh, sizeof *games);
    for (size_t i = 0; i < fresh + kept; i++) {
        if (i < fresh) {
            fixtures[i] = schedule_next(&search->schedule);
            games[i] = (Playout){window->champion.lineup, fixtures[i], &outcomes[i]};
        } else {
            fixtures[i] = window->fixtures[i - fresh];
            outcomes[i] = window->champion.outcomes[i - fresh];
        }
    }
    const bool ok = search_play(search, games, fresh, error);
    for (size_t i = 0; ok && i < fresh; i++) {
        schedule_record(&search->schedule, &fixtures[i], &outcomes[i]);
    }
    free(games);
    free(window->fixtures);
    free(window->champion.outcomes);
    window->fixtures = fixtures;
    window->champion.outcomes = outcomes;
    window->count = fresh + kept;
    return ok;
}

static double champion_fitness(const Window *window, const Search *search, size_t index) {
    return search_fitness(search, &window->fixtures[index], &window->champion.outcomes[index]);
}

double window_fitness(const Window *window, const Search *search) {
    double sum = 0;
    for (size_t i = 0; i < window->count; i++) {
        sum += champion_fitness(window, search, i);
    }
    return window->count ? sum / (double)window->count : 0;
}

void window_free(Window *window) {
    candidate_free(&window->champion);
    free(window->fixtures);
    *window = (Window){0};
}

typedef struct {
    const Window *window;
    Search *search;
    RaceGoal goal;
    size_t *order;    // in which fixtures are played
    double *luck;     // by fixture: the champion's fitness less its mean on that scenario and side
    double deviation; // of that luck
    SkArena arena;
} Race;

static void measure_luck(Race *contest) {
    const Window *window = contest->window;
    typedef struct {
        double sum, count;
    } Mean;
    Mean *means = SK_NEW(&contest->arena, Mean, 2 * contest->search->evaluator->scenarios.count);
    double squares = 0, freedom = 0;
    for (size_t i = 0; i < window->count; i++) {
        Mean *mean = &means[2 * window->fixtures[i].scenario + window->fixtures[i].side];
        mean->sum += contest->luck[i] = champion_fitness(window, contest->search, i);
        freedom += mean->count++ > 0;
    }
    for (size_t i = 0; i < window->count; i++) {
        const Mean *mean = &means[2 * window->fixtures[i].scenario + window->fixtures[i].side];
        contest->luck[i] -= mean->sum / mean->count;
        squares += contest->luck[i] * contest->luck[i];
    }
    contest->deviation = fmax(sqrt(squares / fmax(freedom, 1)), LEAST_DEVIATION);
}

static void order_fixtures(Race *contest) {
    const Window *window = contest->window;
    const Schedule *schedule = &contest->search->schedule;
    size_t count = 0;
    for (size_t i = 0; i < window->count + DEAR_DELAY; i++) {
        if (i < window->count && !schedule_is_dear(schedule, window->fixtures[i].scenario)) {
            contest->order[count++] = i;
        }
        if (i >= DEAR_DELAY &&
            schedule_is_dear(schedule, window->fixtures[i - DEAR_DELAY].scenario)) {
            contest->order[count++] = i - DEAR_DELAY;
        }
    }
}

typedef enum {
    RUNS_ON,
    LOSES,
    WINS
} RaceStatus;

// A candidate whose games have all had the champion's hashes: most mutations are of this kind.
static RaceStatus judge_unchanged(const Race *contest, Candidate *candidate, size_t played) {
    const Window *window = contest->window;
    const size_t scenarios = contest->search->evaluator->scenarios.count;
    if (contest->goal == RACE_TO_IMPROVE && candidate->parts >= window->champion.parts) {
        return played > scenarios || played == window->count ? LOSES : RUNS_ON;
    }
    if (played < LEAST_SAME_GAMES + 4 * scenarios && played < window->count) {
        return RUNS_ON;
    }
    memcpy(candidate->outcomes, window->champion.outcomes, window->count * sizeof(Outcome));
    return WINS;
}

static double lead_needed(const Race *contest, const Candidate *candidate) {
    const int growth = candidate->parts - contest->window->champion.parts;
    return contest->goal == RACE_TO_SIMPLIFY ? LEAD_TO_SIMPLIFY
           : growth > 0                      ? LEAD_IF_LARGER
           : growth == 0                     ? LEAD_IF_AS_LARGE
                                             : LEAD_IF_SMALLER;
}

// Wald's test, on the games that went differently. The champion's own luck is a control variate: it
// counts in full where the two play alike, and little where they don't.
static RaceStatus judge(const Race *contest, Candidate *candidate, size_t played) {
    const Window *window = contest->window;
    double lead = 0, luck = 0, changed = 0;
    for (const size_t *i = contest->order; i < contest->order + played; i++) {
        lead += search_fitness(contest->search, &window->fixtures[*i], &candidate->outcomes[*i]) -
                champion_fitness(window, contest->search, *i);
        luck += contest->luck[*i];
        changed += candidate->outcomes[*i].hash != window->champion.outcomes[*i].hash;
    }
    if (changed == 0) {
        return judge_unchanged(contest, candidate, played);
    }
    const double share = changed / (double)played;
    const double gain = (lead + (1 - LUCK_CORRELATION) * share * luck) / contest->deviation;
    const double needed =
        lead_needed(contest, candidate) * changed / sqrt(share * (double)window->count);
    const bool simplifying = contest->goal == RACE_TO_SIMPLIFY;
    const double slack =
        simplifying ? 2 * HEAD_START : HEAD_START - COST_PER_GAME * ((double)played - changed);
    if (contest->goal == RACE_TO_MATCH || gain < needed - slack) {
        return LOSES;
    }
    candidate->merit = gain - needed;
    return played < window->count ? RUNS_ON : gain >= needed ? WINS : LOSES;
}

bool race(const Window *window, Search *search, RaceGoal goal, Candidate *candidates, size_t count,
          int64_t most_games, SkError *error) {
    Race contest = {.window = window, .search = search, .goal = goal};
    contest.order = SK_NEW(&contest.arena, size_t, window->count);
    contest.luck = SK_NEW(&contest.arena, double, window->count);
    measure_luck(&contest);
    order_fixtures(&contest);
    Candidate **running = SK_NEW(&contest.arena, Candidate *, count);
    for (size_t i = 0; i < count; i++) {
        running[i] = &candidates[i];
        candidates[i].outcomes = sk_alloc(window->count, sizeof(Outcome));
    }
    bool ok = true;
    for (size_t played = 0, step; ok && count > 0 && played < window->count; played += step) {
        step = 1 + played / 4 < window->count - played ? 1 + played / 4 : window->count - played;
        const int64_t affordable = most_games > 0 ? most_games / (int64_t)step : 0;
        count = (int64_t)count < affordable ? count : (size_t)affordable;
        Playout *games = sk_alloc(count * step, sizeof *games);
        for (size_t i = 0; i < count * step; i++) {
            const size_t fixture = contest.order[played + i % step];
            games[i] = (Playout){running[i / step]->lineup, window->fixtures[fixture],
                                 &running[i / step]->outcomes[fixture]};
        }
        ok = search_play(search, games, count * step, error);
        most_games -= (int64_t)(count * step);
        free(games);
        size_t left = 0;
        for (size_t i = 0; ok && i < count; i++) {
            const RaceStatus status = judge(&contest, running[i], played + step);
            running[i]->won = status == WINS;
            running[left] = running[i];
            left += status == RUNS_ON;
        }
        count = left;
    }
    sk_arena_free(&contest.arena);
    return ok;
}
