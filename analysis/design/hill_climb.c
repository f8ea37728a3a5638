// Hill climbing: in each generation, mutants of a champion race it, and the best winner takes its
// place. Several climbers start, the weaker half stops at times, and the last champion is pruned.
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

typedef struct {
    Window window;
    int64_t games, generations;
    uint64_t retries[CHILDREN]; // mutations that won, but not by most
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

static Candidate make_child(Climb *climb, const cJSON *parent, uint64_t seed) {
    Mutator *mutator = &climb->mutator;
    mutator->drawer.rng = sk_pcg_seed(seed, 0);
    Candidate child =
        candidate_of(climb->search, parent ? mutate_brain(mutator, parent) : grow_brain(mutator));
    child.mutation = seed;
    sk_arena_free(&mutator->drawer.arena);
    return child;
}

static bool is_sound(const Climb *climb, const Candidate *child, const Candidate *champion) {
    return child->size.nodes > 0 && child->size.nodes <= climb->search->max_nodes &&
           child->size.warnings <= champion->size.warnings;
}

static bool is_untried(Climb *climb, const Candidate *child) {
    const uint64_t hash = XXH3_64bits(child->lineup, strlen(child->lineup));
    const bool untried = climb->tried[hash % REMEMBERED] != hash;
    climb->tried[hash % REMEMBERED] = hash;
    return untried;
}

static bool start_climber(Climb *climb, Climber *climber) {
    Search *search = climb->search;
    Candidate *champion = &climber->window.champion;
    if (search->start) {
        *champion = candidate_of(search, adopt_brain(&climb->mutator, search->start));
        climber->generations = RANDOM_GENERATIONS;
        return is_sound(climb, champion, champion) ||
               sk_reject(climb->error, "--from: it doesn't fit in a %s brain of %d nodes",
                         climb->mutator.method, search->max_nodes);
    }
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        *champion = make_child(climb, NULL, next_seed(climb));
        if (is_sound(climb, champion, &(Candidate){0})) {
            return true;
        }
        candidate_free(champion);
    }
    return sk_reject(climb->error, "no %s brain fits in %d nodes; raise --max-nodes",
                     climb->mutator.method, search->max_nodes);
}

// A mutation's seed makes much the same change to a new champion, so runners-up get another try.
static size_t breed(Climb *climb, Climber *climber, Candidate children[CHILDREN]) {
    const Candidate *champion = &climber->window.champion;
    const cJSON *parent = climber->generations++ < RANDOM_GENERATIONS ? NULL : champion->brain;
    size_t count = 0;
    for (int attempt = 0; count < CHILDREN && attempt < MOST_ATTEMPTS; attempt++) {
        Candidate *child = &children[count];
        *child = make_child(climb, parent,
                            climber->retry_count ? climber->retries[--climber->retry_count]
                                                 : next_seed(climb));
        if (is_sound(climb, child, champion) && strcmp(child->lineup, champion->lineup) != 0 &&
            is_untried(climb, child)) {
            count++;
        } else {
            candidate_free(child);
        }
    }
    return count;
}

static void crown(Window *window, Candidate *winner) {
    candidate_free(&window->champion);
    window->champion = *winner;
    *winner = (Candidate){0};
}

// Gains get smaller as the search goes on, and take more games to show. A user's brain is far on.
static size_t window_size(const Climb *climb, const Climber *climber) {
    const Search *search = climb->search;
    const double scenarios = (double)search->evaluator->scenarios.count;
    const double games = (double)climber->games + (search->start ? (double)search->budget / 2 : 0);
    const double size = sqrt(games * (0.75 + scenarios / 4));
    return (size_t)fmin(fmax(size, LEAST_WINDOW + 2 * scenarios), MOST_WINDOW);
}

static bool run_generation(Climb *climb, Climber *climber, int64_t last_game) {
    Search *search = climb->search;
    Window *window = &climber->window;
    const int64_t before = search->games;
    const size_t size = window_size(climb, climber);
    Candidate children[CHILDREN];
    const size_t count = breed(climb, climber, children);
    const bool ok = window_slide(window, search, 1 + size / WINDOW_SLICES, size,
                                 last_game - search->games, climb->error) &&
                    race(window, search, RACE_TO_IMPROVE, children, count,
                         last_game - search->games, climb->error);
    Candidate *best = NULL;
    for (Candidate *child = children; child < children + count; child++) {
        best = child->won && (!best || child->merit > best->merit) ? child : best;
    }
    for (Candidate *child = children; child < children + count; child++) {
        if (child == best) {
            crown(window, child);
        } else if (child->won && climber->generations > RANDOM_GENERATIONS) {
            climber->retries[climber->retry_count++] = child->mutation;
        }
        candidate_free(child);
    }
    climber->games += search->games - before;
    return ok;
}

static Climber *find_climber(Climb *climb, double sign) {
    Climber *found = climb->climbers;
    for (Climber *other = found + 1; other < climb->climbers + climb->climber_count; other++) {
        if (other->window.count > 0 && sign * window_fitness(&other->window, climb->search) >
                                           sign * window_fitness(&found->window, climb->search)) {
            found = other;
        }
    }
    return found;
}

// Those that stop lend their rules to the rest.
static void keep_best_climbers(Climb *climb, size_t count) {
    while (climb->climber_count > count) {
        Climber *worst = find_climber(climb, -1);
        cJSON_AddItemToArray(climb->mutator.donors, worst->window.champion.brain);
        worst->window.champion.brain = NULL;
        window_free(&worst->window);
        *worst = climb->climbers[--climb->climber_count];
    }
}

static bool offer_best(Climb *climb) {
    cJSON *named = name_brain(climb->mutator.grammar, climb->search->vocabulary,
                              find_climber(climb, 1)->window.champion.brain);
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
    Window *window = &climb->climbers->window;
    bool ok = true;
    for (int way = 0; ok && way < window->champion.parts;) {
        Candidate simpler =
            candidate_of(search, simplify_brain(&climb->mutator, window->champion.brain, way));
        if (is_sound(climb, &simpler, &window->champion) &&
            simpler.parts < window->champion.parts) {
            ok = race(window, search, goal, &simpler, 1, search_games_left(search), climb->error);
        }
        if (simpler.won) {
            crown(window, &simpler);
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
    climb->mutator = (Mutator){
        method->name, method->grammar, {.vocabulary = search->vocabulary}, cJSON_CreateArray()};
    climb->rng = sk_pcg_seed(derive_seed(search->evaluator->pattern.seed, SEED_OF_RNG, 0), 0);
    climb->error = error;
    bool ok = true;
    do {
        ok = start_climber(climb, &climb->climbers[climb->climber_count++]);
    } while (ok && !search->start && climb->climber_count < MOST_CLIMBERS &&
             search->budget >= GAMES_PER_CLIMBER * (int64_t)(climb->climber_count + 1));
    ok = ok && climb_hills(climb) && prune(climb, RACE_TO_MATCH) && prune(climb, RACE_TO_SIMPLIFY);
    cJSON *brain = ok ? name_brain(climb->mutator.grammar, climb->search->vocabulary,
                                   climb->climbers->window.champion.brain)
                      : NULL;
    for (size_t i = 0; i < climb->climber_count; i++) {
        window_free(&climb->climbers[i].window);
    }
    cJSON_Delete(climb->mutator.donors);
    sk_arena_free(&climb->mutator.drawer.arena);
    free(climb);
    return brain;
}
