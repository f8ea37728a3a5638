// Plans a design, runs its method's optimiser, and checks the result, its curve and its parts.
#include "analysis/design/design.h"

#include "analysis/design/grammars/mutation.h"
#include "game/extensions/extensions.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    USUAL_MAX_NODES = 24,
    NODES_PER_MISSION = 5, // after the first
    ROOM_TO_GROW = 12      // nodes beyond those of the user's brain
};

static int64_t games_for(const Evaluator *evaluator, int64_t games) {
    return evaluator_samples(evaluator, games) * evaluator_seats(evaluator);
}

static bool read_start(Design *design, SkError *error) {
    const DesignDef *def = &design->def;
    const size_t name_length = strcspn(def->from, "(");
    if (def->from[name_length] && def->from[strlen(def->from) - 1] == ')') {
        return sk_reject(error, "--from: give the brain alone, as in --from %.*s", (int)name_length,
                         def->from);
    }
    SkFiles files = {0};
    SkJson source;
    SkMatch *match = evaluator_find_brain(def->evaluator, &files, def->from, &source, error)
                         ? evaluator_match(def->evaluator, 0, def->from, error)
                         : NULL;
    if (match && match->brain_count > 0) {
        design->start = evaluator_standalone_brain(def->evaluator, &source, match);
    }
    const bool is_program = match && strcmp(source.file, "--agent") == 0;
    sk_match_destroy(match);
    sk_files_free(&files);
    return design->start &&
           (!is_program || sk_reject(error, "--from: a program has no brain file to start from")) &&
           evaluator_check(def->evaluator, &(Trial){.lineup = def->from}, 1, error);
}

// Loads each scenario, and names the journal by all that decides the outcomes of games. A search
// with an outside program has none, as its games can't be repeated.
static bool load_scenarios(Design *design, SkError *error) {
    static const char IDLE[] = "{\"do\": \"idle\"}";
    const DesignDef *def = &design->def;
    const Evaluator *evaluator = def->evaluator;
    const Texts given = evaluator->opponents;
    if (!evaluator_check(evaluator, &(Trial){.lineup = IDLE}, 1, error)) {
        return false;
    }
    SkLoader *loader = evaluator_loader(evaluator, error);
    SkMatch **matches = design->search.matches =
        SK_NEW(&design->arena, SkMatch *, evaluator->scenarios.count);
    design->scenario_count = evaluator->scenarios.count;
    const char *terms = sk_arena_format(
        &design->arena, "%s %s %s %" PRIu64 " %" PRId64 " %d %d %d %s %s", sk_engine_fingerprint(),
        sk_version(), def->method->name, evaluator->pattern.seed, def->budget, def->max_nodes,
        def->pool_grows, evaluator->one_sided ? (int)evaluator->side : -1,
        def->from ? def->from : "", def->vocabulary ? def->vocabulary : "");
    uint64_t key = XXH3_64bits(terms, strlen(terms));
    bool ok = loader != NULL, repeatable = true;
    for (size_t scenario = 0; ok && scenario < evaluator->scenarios.count; scenario++) {
        for (size_t i = 0; ok && i < given.count + def->reserves.count; i++) {
            SkMatch *match = evaluator_load(evaluator, loader, scenario, IDLE,
                                            i < given.count ? given.items[i]
                                                            : def->reserves.items[i - given.count],
                                            evaluator->side, error);
            ok = match != NULL;
            if (ok) {
                const uint64_t hashes[] = {match->scenario_hash, match->lineup_hashes[SK_RED],
                                           match->lineup_hashes[SK_BLUE]};
                key = XXH3_64bits_withSeed(hashes, sizeof hashes, key);
                repeatable &= !match->has_programs;
                sk_match_destroy(matches[scenario]);
                matches[scenario] = match;
            }
        }
    }
    sk_loader_destroy(loader);
    if (ok && def->journals && repeatable) {
        const int plugins = evaluator->extensions ? evaluator->extensions->plugin_count : 0;
        key = sk_hash_with_plugins(matches[0], key, (1u << plugins) - 1);
        design->journal = sk_arena_format(&design->arena, "%s/%016" PRIx64, def->journals, key);
    }
    return ok;
}

static bool set_max_nodes(Design *design, SkError *error) {
    Search *search = &design->search;
    const int asked = design->def.max_nodes;
    const int nodes = design->start ? search_measure(search, design->start).nodes : 0;
    const int room = NODES_PER_MISSION * ((int)search->missions.count - 1);
    search->max_nodes = asked                                           ? asked
                        : nodes + ROOM_TO_GROW > USUAL_MAX_NODES + room ? nodes + ROOM_TO_GROW
                                                                        : USUAL_MAX_NODES + room;
    if (nodes > MOST_DESIGN_NODES) {
        return sk_reject(error, "--from: %s has %d nodes, and the limit is %d", design->def.from,
                         nodes, MOST_DESIGN_NODES);
    }
    return nodes <= search->max_nodes ||
           sk_reject(error, "--max-nodes: %s has %d already", design->def.from, nodes);
}

int64_t design_plan(Design *design, SkError *error) {
    DesignDef *def = &design->def;
    const Evaluator *evaluator = def->evaluator;
    Search *search = &design->search;
    *search = (Search){.evaluator = evaluator,
                       .vocabulary = &design->vocabulary,
                       .budget = def->budget,
                       .pool_grows = def->pool_grows};
    def->label =
        def->label ? def->label : sk_arena_format(&design->arena, "%s-evolved", def->method->name);
    if (!load_scenarios(design, error) || (def->from && !read_start(design, error)) ||
        !vocabulary_build(&design->vocabulary, search->matches, evaluator->scenarios.count,
                          def->vocabulary, error)) {
        return 0;
    }
    missions_find(&search->missions, evaluator, search->matches, &design->vocabulary);
    if (!set_max_nodes(design, error)) {
        return 0;
    }
    search->start = design->start;
    return def->budget + (def->from ? 2 : 1) * games_for(evaluator, def->check_games) +
           (MOST_CHECKPOINTS - 1) * games_for(evaluator, def->curve_games) +
           (search->max_nodes + 1) * games_for(evaluator, def->part_games);
}

static void name_result(Design *design) {
    const Checkpoint *last = &design->search.checkpoints[design->search.checkpoint_count - 1];
    design->nodes = last->nodes;
    design->lineup = sk_arena_format(&design->arena, "%s:%s", design->def.label, last->brain);
}

bool design_recall(Design *design, SkError *error) {
    Search *search = &design->search;
    const Checkpoint *last = &search->checkpoints[search->checkpoint_count - 1];
    search->games = last->games;
    design->brain = cJSON_Parse(last->brain);
    name_result(design);
    if (design->def.watch) {
        design->def.watch(design->def.context, search->games, true);
    }
    return design->brain || sk_fail(error, "the stored brain of %s is damaged", design->def.label);
}

bool design_search(Design *design, SkError *error) {
    const DesignDef *def = &design->def;
    Search *search = &design->search;
    search->watch = def->watch;
    search->context = def->context;
    search->schedule = schedule_create(def->evaluator, search->matches, &search->missions);
    for (size_t i = 0; i < def->reserves.count; i++) {
        const char *lineup = def->reserves.items[i];
        schedule_add(&search->schedule, (Opponent){.lineup = lineup, .name = lineup});
    }
    search->playouts = playouts_open(
        &(PlayoutsDef){def->evaluator, def->jobs > 0 ? def->jobs : 1, design->journal}, error);
    design->brain = search->playouts ? def->method->optimise(def->method, search, error) : NULL;
    playouts_close(search->playouts);
    search->playouts = NULL;
    if (!design->brain) {
        return false;
    }
    search_finish(search, design->brain);
    name_result(design);
    return true;
}

static Trial held_out_trial(const Design *design, const char *lineup, int64_t games, Tally *tally) {
    const Evaluator *evaluator = design->def.evaluator;
    return (Trial){.lineup = lineup,
                   .seed = evaluator->pattern.seed,
                   .samples = evaluator_samples(evaluator, games),
                   .tally = tally};
}

// A trial of a brain that is not the result, which reports therefore leave out.
static Trial side_trial(Design *design, const char *suffix, const char *brain, int64_t games,
                        Tally *tally) {
    Trial trial = held_out_trial(
        design, sk_arena_format(&design->arena, "%s-%s:%s", design->def.label, suffix, brain),
        games, tally);
    evaluator_mark_search(design->def.evaluator, "evolve", &trial, &design->arena);
    return trial;
}

static bool check_curve(Design *design, SkError *error) {
    const Search *search = &design->search;
    const size_t count = search->checkpoint_count - 1;
    Trial trials[MOST_CHECKPOINTS];
    for (size_t i = 0; i < count; i++) {
        const Checkpoint *checkpoint = &search->checkpoints[i];
        trials[i] =
            side_trial(design, sk_arena_format(&design->arena, "at-%" PRId64, checkpoint->games),
                       checkpoint->brain, design->def.curve_games, &design->curve[i]);
        trials[i].settings = trials[0].settings; // so that they share a loader
    }
    return evaluator_play(design->def.evaluator, trials, count, error);
}

static DesignPart part_of(Design *design, const cJSON *leaf) {
    const char *action = text_at(leaf, "do"), *subtree = text_at(leaf, "use");
    action = action ? action : text_at(leaf, "method");
    action =
        action ? action : sk_arena_format(&design->arena, "subtree %s", subtree ? subtree : "");
    const char *name = text_at(leaf, "name");
    const bool is_state = cJSON_GetObjectItem(cJSON_GetObjectItem(design->brain, "states"),
                                              leaf->string ? leaf->string : "") == leaf;
    return (DesignPart){name ? name : is_state ? leaf->string : action, action, NO_GAIN};
}

// Plays the brain without each leaf in turn, on the first of the check's seeds.
static bool weigh_parts(Design *design, SkError *error) {
    const DesignDef *def = &design->def;
    const Sites leaves = find_leaves(design->brain);
    const size_t count = design->part_count = (size_t)leaves.count;
    design->parts = SK_NEW(&design->arena, DesignPart, count);
    Mutator mutator = {.method = def->method->name, .grammar = def->method->grammar};
    Tally whole = {0}, *tallies = SK_NEW(&design->arena, Tally, count);
    Trial *trials = SK_NEW(&design->arena, Trial, count + 1);
    trials[0] = held_out_trial(design, design->lineup, def->part_games, &whole);
    size_t trial_count = 1;
    for (size_t i = 0; i < count; i++) {
        design->parts[i] = part_of(design, leaves.items[i].value);
        cJSON *rest = simplify_brain(&mutator, design->brain, (int)i);
        if (search_measure(&design->search, rest).nodes > 0) {
            char *json = sk_allocated(cJSON_PrintUnformatted(rest));
            trials[trial_count] =
                side_trial(design, sk_arena_format(&design->arena, "without-%zu", i + 1), json,
                           def->part_games, &tallies[i]);
            trials[trial_count++].settings = trials[1].settings;
            free(json);
        }
        cJSON_Delete(rest);
    }
    const bool ok = evaluator_play(def->evaluator, trials, trial_count, error);
    Gain *gains = SK_NEW(&design->arena, Gain, count);
    for (size_t i = 0; i < count; i++) {
        gains[i] = ok && tallies[i].scores.count ? gain_of(&whole, &tallies[i]) : NO_GAIN;
        tally_free(&tallies[i]);
    }
    gains_correct(gains, count);
    for (size_t i = 0; i < count; i++) {
        design->parts[i].worth = gains[i];
    }
    tally_free(&whole);
    sk_arena_free(&mutator.drawer.arena);
    return ok;
}

bool design_check(Design *design, SkError *error) {
    const DesignDef *def = &design->def;
    const Evaluator *evaluator = def->evaluator;
    const Trial trials[] = {
        held_out_trial(design, design->lineup, def->check_games, &design->check),
        held_out_trial(design, def->from, def->check_games, &design->before)};
    if (!evaluator_play(evaluator, trials, def->from ? 2 : 1, error)) {
        return false;
    }
    design->by_scenario = SK_NEW(&design->arena, Tally, evaluator->scenarios.count);
    for (size_t i = 0; i < evaluator->scenarios.count; i++) {
        design->by_scenario[i] = tally_strata(&design->check, i * evaluator->opponents.count,
                                              evaluator->opponents.count);
    }
    return (def->curve_games == 0 || check_curve(design, error)) &&
           (def->part_games == 0 || !def->method->grammar || weigh_parts(design, error));
}

void design_free(Design *design) {
    Search *search = &design->search;
    for (size_t i = 0; i < design->scenario_count; i++) {
        sk_match_destroy(search->matches[i]);
        if (design->by_scenario) {
            tally_free(&design->by_scenario[i]);
        }
    }
    for (size_t i = 0; i < MOST_CHECKPOINTS; i++) {
        tally_free(&design->curve[i]);
    }
    tally_free(&design->check);
    tally_free(&design->before);
    schedule_free(&search->schedule);
    missions_free(&search->missions);
    vocabulary_free(&design->vocabulary);
    cJSON_Delete(design->brain);
    cJSON_Delete(design->start);
    sk_arena_free(&search->arena);
    sk_arena_free(&design->arena);
}
