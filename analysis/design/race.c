// The sequential test of a race, and the windows of fixtures on which it is run.
#include "analysis/design/race.h"

#include "analysis/design/grammars/mutation.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEAR_DELAY = 24, // places by which a dear fixture moves back, so that few candidates reach it
    LEAST_SAME_GAMES = 16,
    OPPONENT_PRIOR = 4 // games' worth of belief that an opponent is like the others
};

// In standard deviations of one game's fitness.
static const double HEAD_START = 1.2, COST_PER_GAME = 0.015;
// In standard errors over all of a candidate's fixtures: the lead that it needs.
static const double LEAD_IF_LARGER = 1.3, LEAD_IF_AS_LARGE = 1.05, LEAD_IF_SMALLER = 0.3,
                    LEAD_TO_SIMPLIFY = -0.3;
static const double LEAST_DEVIATION = 0.02;
// Between the fitness of two brains that share their luck but play differently.
static const double LUCK_CORRELATION = 0.25;

Candidate candidate_of(const Search *search, cJSON *brain) {
    return (Candidate){.brain = brain,
                       .lineup = lineup_of_brain("candidate", brain),
                       .size = search_measure(search, brain),
                       .live = live_parts_of(&search->missions, brain),
                       .parts = count_simplifications(brain)};
}

void candidate_free(Candidate *candidate) {
    cJSON_Delete(candidate->brain);
    free(candidate->lineup);
    for (size_t i = 0; i < MOST_MISSIONS; i++) {
        free(candidate->outcomes[i]);
    }
    *candidate = (Candidate){0};
}

bool slide_window(Champion *champion, Search *search, size_t mission, size_t fresh, size_t size,
                  int64_t most_games, SkError *error) {
    Window *window = &champion->windows[mission];
    Outcome **old = &champion->candidate.outcomes[mission];
    fresh = window->count + fresh < size ? size - window->count : fresh;
    fresh = (int64_t)fresh > most_games ? (size_t)(most_games > 0 ? most_games : 0) : fresh;
    const size_t kept = window->count + fresh > size ? size - fresh : window->count;
    Fixture *fixtures = sk_alloc(fresh + kept, sizeof *fixtures);
    Outcome *outcomes = sk_alloc(fresh + kept, sizeof *outcomes);
    Playout *games = sk_alloc(fresh, sizeof *games);
    for (size_t i = 0; i < fresh + kept; i++) {
        if (i < fresh) {
            fixtures[i] = schedule_next_in(&search->schedule, 1u << mission);
            games[i] = (Playout){champion->candidate.lineup, fixtures[i], &outcomes[i]};
        } else {
            fixtures[i] = window->fixtures[i - fresh];
            outcomes[i] = (*old)[i - fresh];
        }
    }
    const bool ok = search_play(search, games, fresh, error);
    for (size_t i = 0; ok && i < fresh; i++) {
        schedule_record(&search->schedule, &fixtures[i], &outcomes[i]);
    }
    free(games);
    free(window->fixtures);
    free(*old);
    *window = (Window){fixtures, fresh + kept};
    *old = outcomes;
    return ok;
}

double champion_fitness(const Champion *champion, const Search *search) {
    double sum = 0;
    for (size_t mission = 0; mission < search->missions.count; mission++) {
        const Window *window = &champion->windows[mission];
        for (size_t i = 0; i < window->count; i++) {
            sum += search->missions.items[mission].share / (double)window->count *
                   search_fitness(search, &window->fixtures[i],
                                  &champion->candidate.outcomes[mission][i]);
        }
    }
    return champion->windows->count ? sum : -(double)INFINITY;
}

double champion_score(const Champion *champion, size_t mission) {
    const size_t count = champion->windows[mission].count;
    double score = 0;
    for (size_t i = 0; i < count; i++) {
        score += (double)champion->candidate.outcomes[mission][i].result / (double)count;
    }
    return score;
}

void champion_free(Champion *champion) {
    candidate_free(&champion->candidate);
    for (size_t i = 0; i < MOST_MISSIONS; i++) {
        free(champion->windows[i].fixtures);
    }
    *champion = (Champion){0};
}

// One of the champion's games.
typedef struct {
    const Fixture *fixture;
    size_t mission, index;
    uint64_t hash;
    double fitness;
    double luck; // its fitness, less the mean on that scenario and side and against that opponent
    double freedom; // its share of the degrees of freedom that those means leave
    double turn;    // by which the games are ordered, so that missions take turns
} Heat;

// A candidate, and the heats in which it may differ from the champion.
typedef struct {
    Candidate *candidate;
    const Heat **heats;
    size_t count, played, scenarios;
    double deviation; // of the champion's luck in them
} Runner;

typedef struct {
    const Champion *champion;
    Search *search;
    RaceGoal goal;
    Heat *heats;
    size_t heat_count;
    SkArena arena;
} Race;

static int compare_turns(const void *first, const void *second) {
    const Heat *one = first, *other = second;
    return one->turn != other->turn         ? (one->turn < other->turn ? -1 : 1)
           : one->mission != other->mission ? (one->mission < other->mission ? -1 : 1)
                                            : (one->index < other->index ? -1 : 1);
}

static void list_heats(Race *contest) {
    const Champion *champion = contest->champion;
    const Search *search = contest->search;
    size_t total = 0;
    for (size_t mission = 0; mission < search->missions.count; mission++) {
        total += champion->windows[mission].count;
    }
    contest->heats = SK_NEW(&contest->arena, Heat, total);
    for (size_t mission = 0; mission < search->missions.count; mission++) {
        const Window *window = &champion->windows[mission];
        for (size_t i = 0; i < window->count; i++) {
            const Fixture *fixture = &window->fixtures[i];
            const Outcome *outcome = &champion->candidate.outcomes[mission][i];
            const double delay =
                schedule_is_dear(&search->schedule, fixture->scenario) ? DEAR_DELAY : 0.5;
            contest->heats[contest->heat_count++] =
                (Heat){fixture,
                       mission,
                       i,
                       outcome->hash,
                       search_fitness(search, fixture, outcome),
                       .turn = ((double)i + delay) / (double)window->count};
        }
    }
    qsort(contest->heats, total, sizeof(Heat), compare_turns);
}

static void measure_luck(Race *contest) {
    typedef struct {
        double sum, count;
    } Mean;
    const Schedule *schedule = &contest->search->schedule;
    Mean *seats = SK_NEW(&contest->arena, Mean, 2 * contest->search->evaluator->scenarios.count);
    Mean *opponents = SK_NEW(&contest->arena, Mean, schedule->opponent_count);
    Heat *const end = contest->heats + contest->heat_count;
    for (const Heat *heat = contest->heats; heat < end; heat++) {
        Mean *seat = &seats[2 * heat->fixture->scenario + heat->fixture->side];
        *seat = (Mean){seat->sum + heat->fitness, seat->count + 1};
    }
    for (Heat *heat = contest->heats; heat < end; heat++) {
        const Mean *seat = &seats[2 * heat->fixture->scenario + heat->fixture->side];
        Mean *opponent = &opponents[schedule_opponent_of(schedule, heat->fixture)];
        heat->luck = heat->fitness - seat->sum / seat->count;
        heat->freedom = 1 - 1 / seat->count;
        *opponent = (Mean){opponent->sum + heat->luck, opponent->count + 1};
    }
    for (Heat *heat = contest->heats; heat < end; heat++) {
        const Mean *opponent = &opponents[schedule_opponent_of(schedule, heat->fixture)];
        heat->luck -= opponent->sum / (opponent->count + OPPONENT_PRIOR);
    }
}

// The candidate starts with the champion's outcomes, which stand wherever it doesn't play.
static Runner enter(Race *contest, Candidate *candidate) {
    const Champion *champion = contest->champion;
    const Missions *missions = &contest->search->missions;
    const MissionSet changed = live_parts_differ(&candidate->live, &champion->candidate.live);
    Runner runner = {candidate,
                     .heats = SK_NEW(&contest->arena, const Heat *, contest->heat_count)};
    for (size_t i = 0; i < missions->count; i++) {
        candidate->outcomes[i] = sk_alloc(champion->windows[i].count, sizeof(Outcome));
        runner.scenarios += has_mission(changed, i) ? missions->items[i].scenarios : 0;
    }
    double squares = 0, freedom = 0;
    for (const Heat *heat = contest->heats; heat < contest->heats + contest->heat_count; heat++) {
        candidate->outcomes[heat->mission][heat->index] =
            champion->candidate.outcomes[heat->mission][heat->index];
        if (has_mission(changed, heat->mission)) {
            runner.heats[runner.count++] = heat;
            squares += heat->luck * heat->luck;
            freedom += heat->freedom;
        }
    }
    runner.deviation = fmax(sqrt(squares / fmax(freedom, 1)), LEAST_DEVIATION);
    candidate->won = !changed && candidate->parts < champion->candidate.parts;
    return runner;
}

typedef enum {
    RUNS_ON,
    LOSES,
    WINS
} RaceStatus;

// A candidate whose games have all had the champion's hashes: many mutations are of this kind.
static RaceStatus judge_unchanged(const Race *contest, const Runner *runner) {
    const size_t played = runner->played;
    if (contest->goal == RACE_TO_IMPROVE &&
        runner->candidate->parts >= contest->champion->candidate.parts) {
        return played > 1 + runner->scenarios / 2 || played == runner->count ? LOSES : RUNS_ON;
    }
    return played < LEAST_SAME_GAMES + 4 * runner->scenarios && played < runner->count ? RUNS_ON
                                                                                       : WINS;
}

static double lead_needed(const Race *contest, const Candidate *candidate) {
    const int growth = candidate->parts - contest->champion->candidate.parts;
    return contest->goal == RACE_TO_SIMPLIFY ? LEAD_TO_SIMPLIFY
           : growth > 0                      ? LEAD_IF_LARGER
           : growth == 0                     ? LEAD_IF_AS_LARGE
                                             : LEAD_IF_SMALLER;
}

// Wald's test, on the games that went differently. The champion's own luck is a control variate: it
// counts in full where the two play alike, and little where they don't.
static RaceStatus judge(const Race *contest, const Runner *runner) {
    Candidate *candidate = runner->candidate;
    double lead = 0, luck = 0, changed = 0;
    for (size_t i = 0; i < runner->played; i++) {
        const Heat *heat = runner->heats[i];
        const Outcome *outcome = &candidate->outcomes[heat->mission][heat->index];
        lead += search_fitness(contest->search, heat->fixture, outcome) - heat->fitness;
        luck += heat->luck;
        changed += outcome->hash != heat->hash;
    }
    if (changed == 0) {
        return judge_unchanged(contest, runner);
    }
    const double played = (double)runner->played, share = changed / played;
    const double gain = (lead + (1 - LUCK_CORRELATION) * share * luck) / runner->deviation;
    const double needed =
        lead_needed(contest, candidate) * changed / sqrt(share * (double)runner->count);
    const bool simplifying = contest->goal == RACE_TO_SIMPLIFY;
    const double slack =
        simplifying ? 2 * HEAD_START : HEAD_START - COST_PER_GAME * (played - changed);
    if (contest->goal == RACE_TO_MATCH || gain < needed - slack) {
        return LOSES;
    }
    candidate->merit = (gain - needed) * runner->deviation;
    return runner->played < runner->count ? RUNS_ON : gain >= needed ? WINS : LOSES;
}

// Each runner plays a quarter more than it has so far. Those that can't be afforded are dropped.
static bool play_round(Race *contest, Runner *runners, size_t *count, int64_t *most_games,
                       SkError *error) {
    Playout *games = sk_alloc(*count * (1 + runners->played / 4), sizeof *games);
    size_t game_count = 0, playing = 0;
    for (; playing < *count; playing++) {
        Runner *runner = &runners[playing];
        const size_t goal = runner->played + 1 + runner->played / 4;
        const size_t end = goal < runner->count ? goal : runner->count;
        if ((int64_t)(game_count + end - runner->played) > *most_games) {
            break;
        }
        for (; runner->played < end; runner->played++) {
            const Heat *heat = runner->heats[runner->played];
            games[game_count++] =
                (Playout){runner->candidate->lineup, *heat->fixture,
                          &runner->candidate->outcomes[heat->mission][heat->index]};
        }
    }
    const bool ok = search_play(contest->search, games, game_count, error);
    free(games);
    *most_games -= (int64_t)game_count;
    *count = playing;
    return ok;
}

bool race(const Champion *champion, Search *search, RaceGoal goal, Candidate *candidates,
          size_t count, int64_t most_games, SkError *error) {
    Race contest = {.champion = champion, .search = search, .goal = goal};
    list_heats(&contest);
    measure_luck(&contest);
    Runner *runners = SK_NEW(&contest.arena, Runner, count);
    size_t running = 0;
    for (size_t i = 0; i < count; i++) {
        runners[running] = enter(&contest, &candidates[i]);
        running += runners[running].count > 0;
    }
    bool ok = true;
    while (ok && running > 0) {
        ok = play_round(&contest, runners, &running, &most_games, error);
        size_t left = 0;
        for (size_t i = 0; ok && i < running; i++) {
            const RaceStatus status = judge(&contest, &runners[i]);
            runners[i].candidate->won = status == WINS;
            runners[left] = runners[i];
            left += status == RUNS_ON;
        }
        running = left;
    }
    sk_arena_free(&contest.arena);
    return ok;
}
