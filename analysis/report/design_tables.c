// The page of `evolve`: scores, the learning curve, the brain and its parts, and a game to watch.
#include "analysis/report/design_tables.h"

#include "analysis/experiments/compare/display_names.h"
#include "analysis/inspect/brain_graph.h"
#include "analysis/report/experiment_tables.h"
#include "analysis/report/sections.h"
#include "lab/output/save_json.h"

#include <inttypes.h>
#include <stdlib.h>

static void add_scores(Document *document, const Design *design) {
    static const Column COLUMNS[] = {{.title = "brain"}, {.title = "scenario"}, SCORE_COLUMNS};
    const DesignDef *def = &design->def;
    const size_t count = def->evaluator->scenarios.count;
    const char *everywhere = count > 1 ? "all" : design->search.matches[0]->scenario_label;
    Table *table = document_table(document, "scores", "On seeds that the search never saw", COLUMNS,
                                  SK_COUNT(COLUMNS));
    if (def->from) {
        table_string(table, def->from);
        table_string(table, everywhere);
        add_score_cells(table, &design->before);
    }
    table_string(table, def->label);
    table_string(table, everywhere);
    add_score_cells(table, &design->check);
    for (size_t i = 0; count > 1 && i < count; i++) {
        table_string(table, def->label);
        table_string(table, design->search.matches[i]->scenario_label);
        add_score_cells(table, &design->by_scenario[i]);
    }
    if (def->from) {
        document_say(document, "The change from %s is %s.", def->from,
                     gain_text(&document->arena, gain_of(&design->check, &design->before)));
    }
}

static void add_curve(Document *document, const Design *design) {
    Plot *plot = document_plot(
        document, (PlotDef){.name = "learning",
                            .script = "lines",
                            .title = "Learning curve",
                            .note = "The champion at each checkpoint, on seeds that the search "
                                    "never saw. If it still rises, a larger budget will help.",
                            .x_label = "games of the search",
                            .y_label = "score (%)",
                            .marked = true,
                            .mark = 50});
    const Search *search = &design->search;
    for (size_t i = 0; i < search->checkpoint_count; i++) {
        plot_add(plot, score_point(design->def.label, NULL, (double)search->checkpoints[i].games,
                                   i + 1 < search->checkpoint_count ? &design->curve[i]
                                                                    : &design->check));
    }
}

static void add_graph(Document *document, const Design *design) {
    SkArena arena = {0};
    SkError error = {0};
    const SkBrainDef def = {.source = sk_json_root(design->brain, design->def.label),
                            .host = &design->search.matches[0]->host};
    const SkBrain *brain = sk_brain_compile(&def, &arena, &error);
    char *svg = brain ? graph_svg(&(Graph){.brain = brain}, &error) : NULL;
    if (svg) {
        document_drawing(document, "brain", "The brain", svg);
    } else {
        document_say(document, "The brain's graph is left out: %s", error.text);
    }
    free(svg);
    sk_arena_free(&arena);
}

static void add_parts(Document *document, const Design *design) {
    static const Column COLUMNS[] = {{.title = "part"}, GAIN_COLUMNS("worth")};
    Table *table =
        document_table(document, "parts", "What each part is worth", COLUMNS, SK_COUNT(COLUMNS));
    table->note = "The score of the brain, less its score without that part. A part can be worth "
                  "little because another stands in for it, or because it only widens a win. "
                  "Each p has Holm's correction for the number of parts; the intervals have none.";
    for (size_t i = 0; i < design->part_count; i++) {
        table_string(table, design->parts[i].name);
        add_gain_cells(table, design->parts[i].worth);
    }
}

static void add_pool(Document *document, const Design *design) {
    const Schedule *schedule = &design->search.schedule;
    const char **names = SK_NEW(&document->arena, const char *, schedule->opponent_count);
    size_t count = 0;
    for (size_t i = 0; i < schedule->opponent_count; i++) {
        names[count] = schedule->opponents[i].name;
        count += schedule->opponents[i].in_pool && !schedule->opponents[i].given;
    }
    if (count > 0) {
        document_say(document, "By the end, its pool of opponents also had %s.",
                     list_in_words(&document->arena, names, count));
    }
}

// The check's win of median length in its first scenario; without one, any such game.
static void add_game(const ReportSource *source, const Design *design) {
    static const Column COLUMNS[] = {
        {.title = "scenario"}, {.title = "side"}, {.title = "to watch"}};
    const SkSquad side = design->def.evaluator->side;
    const int64_t game = lab_run(
        source->store,
        "WITH own AS (SELECT game, ticks, winner = ?2 AS won FROM game_rows WHERE epoch = ?1),"
        "     pick AS (SELECT * FROM own WHERE won = (SELECT max(won) FROM own))"
        "SELECT game FROM pick ORDER BY ticks, game LIMIT 1 OFFSET (SELECT count(*) / 2 FROM pick)",
        LAB_VALUES(lab_int(design->check.first_epoch), lab_int(side)));
    Table *table =
        document_table(source->document, "game", "A game to watch", COLUMNS, SK_COUNT(COLUMNS));
    table_string(table, design->search.matches[0]->scenario_label);
    table_string(table, sk_squad_name(side));
    table_text(table, "skirmish replay %" PRId64, game);
    if (lab_run(source->store, "SELECT count(*) FROM logs WHERE game = ?",
                LAB_VALUES(lab_int(game)))) {
        table_link(table, attach_replay(source, game));
    }
}

void add_design(const ReportSource *source, const Design *design) {
    Document *document = source->document;
    add_scores(document, design);
    add_curve(document, design);
    add_graph(document, design);
    if (design->part_count > 0) {
        add_parts(document, design);
    }
    add_game(source, design);
    add_pool(document, design);
    if (!design->def.method->grammar) {
        return;
    }
    cJSON *vocabulary = vocabulary_document(&design->vocabulary);
    char *text = readable_json(vocabulary);
    document_attach(document, DESIGN_VOCABULARY_FILE, text);
    free(text);
    cJSON_Delete(vocabulary);
}
