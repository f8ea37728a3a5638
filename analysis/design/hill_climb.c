// Hill climbing: in each generation, mutants of a champion race it, and the best winner takes its
// place. On a suite, most generations aim at one mission. Several climbers start, the weaker half
// stops at times, and the last champion is pruned.
#include "analysis/design/hill_climb.h"

#include "analysis/design/grammars/mutation.h"
#include "analysis/design/grammars/naming.h"
#include "analysis/design/race.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    MOST_CLIMBERS = 4,
    GAMES_PER_CLIMBER = 3000, // of the budget, at least
    CHILDREN = 16,            // in a generation
    RANDOM_GENERATIONS = 2,   // whose children are grown from nothing
    MOST_ATTEMPTS = 400,      // at a generation's children, or at a first brain
    REMEMBERED = 1024,        // children that lost, so that they aren't tried again
    LEAST_WINDOW = 12,
    MOST_WINDOW = 800,
    WINDOW_SLICES = 12 // one of which is renewed in each generation
};

// Shares of the budget: after which half of the climbers stop, and which is kept for pruning.
static const double HALVINGS[] = {0.12, 0.24}, PRUNING = 0.06;

// In place of a mission: a generation whose mutants may change them all.
static const size_t WHOLE_SUITE = MOST_MISSIONS;
// The share of games that go to such generations, once missions have their own.
static const double WHOLE_SUITE_SHARE = 0.3;
// What a mission weighs once the champion always wins; a sure loss adds 1.
static const double LEAST_NEED = 0.08;

typedef struct {
    Champion champion;
    int64_t games, generations;
    int64_t games_in_company;               // while there were other climbers
    int64_t aimed_games[MOST_MISSIONS + 1]; // by the aim of their generation
    size_t aim;                             // a mission, or WHOLE_SUITE
    uint64_t retries[CHILDREN];             // mutations that won, but not by most
    size_t retry_count;
} Climber;

typedef struct {
    Search *search;
    Mutator mutator;
    SkPcg rng;
    Climber climbers[MOST_CLIMBERS];
    size_t climber_count;
    uint64_t tried[REMEMBERED];
    SkError *error;
} Climb;

static uint64_t next_seed(Climb *climb) {
    const uint64_t high = sk_pcg_next(&climb->rng);
    return high << 32 | sk_pcg_next(&climb->rng);
}

static cJSON *draw_brain(Climb *climb, const cJSON *parent, uint64_t seed) {
    Mutator *mutator = &climb->mutator;
    mutator->drawer.rng = sk_pcg_seed(seed, 0);
    cJSON *brain = parent ? mutate_brain(mutator, parent) : grow_brain(mutator);
    sk_arena_free(&mutator->drawer.arena);
    return brain;
}

static bool is_sound(const Climb *climb, const Candidate *child, const Candidate *champion) {
    return child->size.nodes > 0 && child->size.nodes <= climb->search->max_nodes &&
           child->size.warnings <= champion->size.warnings;
}

// Whether the brain changes what its generation aims at, in a way that hasn't lost already.
static bool is_worth_trying(Climb *climb, const Climber *climber, const cJSON *brain) {
    const Missions *missions = &climb->search->missions;
    const LiveParts live = live_parts_of(missions, brain);
    const MissionSet changed = live_parts_differ(&live, &climber->champion.candidate.live);
    const int parts = count_simplifications(brain);
    if (climber->aim != WHOLE_SUITE ? changed != 1u << climber->aim
                                    : !changed && parts >= climber->champion.candidate.parts) {
        return false;
    }
    const uint64_t hash = climber->aim != WHOLE_SUITE
                              ? live.hashes[climber->aim]
                              : XXH3_64bits_withSeed(&live, sizeof live, (uint64_t)parts);
    const bool untried = climb->tried[hash % REMEMBERED] != hash;
    climb->tried[hash % REMEMBERED] = hash;
    return untried;
}

static bool start_climber(Climb *climb, Climber *climber) {
    Search *search = climb->search;
    Candidate *champion = &climber->champion.candidate;
    climber->aim = WHOLE_SUITE;
    if (search->start) {
        *champion = candidate_of(search, adopt_brain(&climb->mutator, search->start));
        climber->generations = RANDOM_GENERATIONS;
        return is_sound(climb, champion, champion) ||
               sk_reject(climb->error, "--from: it doesn't fit in a %s brain of %d nodes",
                         climb->mutator.method, search->max_nodes);
    }
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        *champion = candidate_of(search, draw_brain(climb, NULL, next_seed(climb)));
        if (is_sound(climb, champion, &(Candidate){0})) {
            return true;
        }
        candidate_free(champion);
    }
    return sk_reject(climb->error, "no %s brain fits in %d nodes; raise --max-nodes",
                     climb->mutator.method, search->max_nodes);
}

// The mission that has had the fewest games for the share that the champion loses there. Missions
// wait until one climber is left, since what they have in common is learned faster together.
static size_t choose_aim(const Climb *climb, const Climber *climber) {
    const Missions *missions = &climb->search->missions;
    size_t aim = WHOLE_SUITE;
    double least = HUGE_VAL;
    if (climb->climber_count > 1 || climber->generations < RANDOM_GENERATIONS ||
        (double)(climber->aimed_games[WHOLE_SUITE] - climber->games_in_company) <=
            WHOLE_SUITE_SHARE * (double)(climber->games - climber->games_in_company)) {
        return aim;
    }
    for (size_t i = 0; i < missions->count; i++) {
        const double need = sqrt(missions->items[i].share) *
                            (LEAST_NEED + 1 - champion_score(&climber->champion, i));
        const double served = (double)(climber->aimed_games[i] + CHILDREN) / need;
        if (missions->items[i].condition && served < least) {
            aim = i;
            least = served;
        }
    }
    return aim;
}

// A mutation's seed makes much the same change to a new champion, so runners-up get another try.
static size_t breed(Climb *climb, Climber *climber, Candidate children[CHILDREN]) {
    const Search *search = climb->search;
    const Candidate *champion = &climber->champion.candidate;
    const Mission *mission =
        climber->aim == WHOLE_SUITE ? NULL : &search->missions.items[climber->aim];
    climb->mutator.aim = mission;
    climb->mutator.drawer.vocabulary = mission ? &mission->vocabulary : search->vocabulary;
    const cJSON *parent = climber->generations++ < RANDOM_GENERATIONS ? NULL : champion->brain;
    size_t count = 0;
    for (int attempt = 0; count < CHILDREN && attempt < MOST_ATTEMPTS; attempt++) {
        const uint64_t seed =
            climber->retry_count ? climber->retries[--climber->retry_count] : next_seed(climb);
        cJSON *brain = draw_brain(climb, parent, seed);
        if (!is_worth_trying(climb, climber, brain)) {
            cJSON_Delete(brain);
            continue;
        }
        Candidate *child = &children[count];
        *child = candidate_of(search, brain);
        child->mutation = seed;
        if (is_sound(climb, child, champion)) {
            count++;
        } else {
            candidate_free(child);
        }
    }
    return count;
}

static void crown(Champion *champion, Candidate *winner) {
    candidate_free(&champion->candidate);
    champion->candidate = *winner;
    *winner = (Candidate){0};
}

// Gains get smaller as the search goes on, and take more games to show. A user's brain is far on.
static size_t window_size(const Climb *climb, const Climber *climber, size_t index) {
    const Search *search = climb->search;
    const Mission *mission = &search->missions.items[index];
    const double scenarios = (double)mission->scenarios;
    const double shared = (double)climber->aimed_games[WHOLE_SUITE] +
                          (search->start ? (double)search->budget / 2 : 0);
    const double games = (double)climber->aimed_games[index] + mission->share * shared;
    const double least =
        LEAST_WINDOW * (climber->aimed_games[index] || climber->aim == index ? 1 : mission->share) +
        2 * scenarios;
    return (size_t)fmin(fmax(sqrt(games * (0.75 + scenarios / 4)), least), MOST_WINDOW);
}

static bool slide_windows(Climb *climb, Climber *climber, int64_t last_game) {
    Search *search = climb->search;
    bool ok = true;
    for (size_t i = 0; ok && i < search->missions.count; i++) {
        if (climber->aim == WHOLE_SUITE || climber->aim == i) {
            const size_t size = window_size(climb, climber, i);
            ok = slide_window(&climber->champion, search, i, 1 + size / WINDOW_SLICES, size,
                              last_game - search->games, climb->error);
        }
    }
    return ok;
}

static bool run_generation(Climb *climb, Climber *climber, int64_t last_game) {
    Search *search = climb->search;
    const int64_t before = search->games;
    if (climber->retry_count == 0) {
        climber->aim = choose_aim(climb, climber);
    }
    Candidate children[CHILDREN];
    const size_t count = breed(climb, climber, children);
    const bool ok = slide_windows(climb, climber, last_game) &&
                    race(&climber->champion, search, RACE_TO_IMPROVE, children, count,
                         last_game - search->games, climb->error);
    Candidate *best = NULL;
    for (Candidate *child = children; child < children + count; child++) {
        best = child->won && (!best || child->merit > best->merit) ? child : best;
    }
    for (Candidate *child = children; child < children + count; child++) {
        if (child == best) {
            crown(&climber->champion, child);
        } else if (child->won && climber->generations > RANDOM_GENERATIONS) {
            climber->retries[climber->retry_count++] = child->mutation;
        }
        candidate_free(child);
    }
    climber->games += search->games - before;
    climber->games_in_company =
        climb->climber_count > 1 ? climber->games : climber->games_in_company;
    climber->aimed_games[climber->aim] += search->games - before;
    return ok;
}

static Climber *find_climber(Climb *climb, double sign) {
    Climber *found = climb->climbers;
    for (Climber *other = found + 1; other < climb->climbers + climb->climber_count; other++) {
        if (sign * champion_fitness(&other->champion, climb->search) >
            sign * champion_fitness(&found->champion, climb->search)) {
            found = other;
        }
    }
    return found;
}

// Those that stop lend their rules to the rest.
static void keep_best_climbers(Climb *climb, size_t count) {
    while (climb->climber_count > count) {
        Climber *worst = find_climber(climb, -1);
        cJSON_AddItemToArray(climb->mutator.donors, worst->champion.candidate.brain);
        worst->champion.candidate.brain = NULL;
        champion_free(&worst->champion);
        *worst = climb->climbers[--climb->climber_count];
    }
}

static bool offer_best(Climb *climb) {
    cJSON *named = name_brain(climb->mutator.grammar, climb->search->vocabulary,
                              find_climber(climb, 1)->champion.candidate.brain);
    const bool ok = search_offer(climb->search, named, climb->error);
    cJSON_Delete(named);
    return ok;
}

static bool climb_hills(Climb *climb) {
    Search *search = climb->search;
    const int64_t last_game = (int64_t)((1 - PRUNING) * (double)search->budget);
    bool ok = true;
    while (ok && search->games < last_game) {
        for (size_t i = 0; i < SK_COUNT(HALVINGS); i++) {
            if ((double)search->games >= HALVINGS[i] * (double)search->budget) {
                keep_best_climbers(climb, MOST_CLIMBERS >> (i + 1));
            }
        }
        Climber *behind = climb->climbers;
        for (size_t i = 1; i < climb->climber_count; i++) {
            behind = climb->climbers[i].games < behind->games ? &climb->climbers[i] : behind;
        }
        ok = run_generation(climb, behind, last_game) && offer_best(climb);
    }
    keep_best_climbers(climb, 1);
    return ok;
}

// Tries each simplification in turn. After one is made, the next has its number.
static bool prune(Climb *climb, RaceGoal goal) {
    Search *search = climb->search;
    Champion *champion = &climb->climbers->champion;
    const Candidate *held = &champion->candidate;
    bool ok = true;
    for (int way = 0; ok && way < held->parts;) {
        Candidate simpler = candidate_of(search, simplify_brain(&climb->mutator, held->brain, way));
        if (is_sound(climb, &simpler, held) && simpler.parts < held->parts) {
            ok = race(champion, search, goal, &simpler, 1, search_games_left(search), climb->error);
        }
        if (simpler.won) {
            crown(champion, &simpler);
        } else {
            way++;
        }
        candidate_free(&simpler);
    }
    return ok;
}

cJSON *hill_climb(const DesignMethod *method, Search *search, SkError *error) {
    Climb *climb = sk_alloc(1, sizeof *climb);
    climb->search = search;
    climb->mutator =
        (Mutator){method->name,        method->grammar,   {.vocabulary = search->vocabulary},
                  cJSON_CreateArray(), &search->missions, NULL};
    climb->rng = sk_pcg_seed(derive_seed(search->evaluator->pattern.seed, SEED_OF_RNG, 0), 0);
    climb->error = error;
    bool ok = true;
    do {
        ok = start_climber(climb, &climb->climbers[climb->climber_count++]);
    } while (ok && !search->start && climb->climber_count < MOST_CLIMBERS &&
             search->budget >= GAMES_PER_CLIMBER * (int64_t)(climb->climber_count + 1));
    ok = ok && climb_hills(climb) && prune(climb, RACE_TO_MATCH) && prune(climb, RACE_TO_SIMPLIFY);
    cJSON *brain = ok ? name_brain(climb->mutator.grammar, climb->search->vocabulary,
                                   climb->climbers->champion.candidate.brain)
                      : NULL;
    for (size_t i = 0; i < climb->climber_count; i++) {
        champion_free(&climb->climbers[i].champion);
    }
    cJSON_Delete(climb->mutator.donors);
    sk_arena_free(&climb->mutator.drawer.arena);
    free(climb);
    return brain;
}
