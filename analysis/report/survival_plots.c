// The plots of survival and of games' lengths, from one reading of each lineup's games.
#include "analysis/report/sections.h"
#include "analysis/stats/survival_curve.h"
#include "lab/store/read/results.h"
#include "sim/base/math/ticks.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPS = 100
};

// The columns of meetings.sql; the last two have a column for each side.
enum {
    LINEUP_COLUMN,
    MATCHUP_COLUMN,
    SEED_COLUMN,
    EPOCH_COLUMN,
    RESPAWNS_COLUMN = EPOCH_COLUMN + SK_SQUAD_COUNT
};

// One lineup's curves.
typedef struct {
    const ReportSource *source;
    NameList types;
    int64_t step_ticks;
    size_t step_count;
    Curve *ended, *dead;
    Curve **survivors; // for each type, with a single step
} SurvivalCurves;

// The games in which the lineup has one side.
typedef struct {
    LabResults *results;
    const LabResult *game; // NULL after the last
    Members members;
    size_t *types; // of each member
    int *of_type;  // how many members have each type
    bool mortal;   // an agent that respawns has no one time of death
} Side;

static Side open_side(const SurvivalCurves *curves, const LabQuery *meeting, SkSquad squad,
                      SkArena *arena) {
    LabStore *store = curves->source->store;
    const Seat seat = {
        {.id = lab_int_at(meeting, EPOCH_COLUMN + (int)squad), .games = LAB_MAX_GAMES}, squad};
    Side side = {.results = lab_results_open(store, &seat.epoch, 1, LAB_ONLY_LIVES),
                 .members = members_of(store, &seat),
                 .of_type = SK_NEW(arena, int, curves->types.count),
                 .mortal = !lab_int_at(meeting, RESPAWNS_COLUMN + (int)squad)};
    side.types = SK_NEW(arena, size_t, side.members.count);
    LabQuery *roster =
        lab_query(store, "SELECT type FROM roster WHERE epoch = ? AND squad = ? ORDER BY agent",
                  LAB_VALUES(lab_int(seat.epoch.id), lab_text(sk_squad_name(squad))));
    bool known = true;
    for (size_t *type = side.types; source_next(roster); type++) {
        *type = name_list_find(&curves->types, lab_text_at(roster, 0));
        known = known && *type < curves->types.count && ++side.of_type[*type];
    }
    side.game = lab_results_next(side.results);
    if (side.game && (!known || side.members.first < 0 ||
                      side.members.first + side.members.count > side.game->agent_count)) {
        lab_damaged(store, "the roster of epoch", seat.epoch.id);
        side.game = NULL;
    }
    return side;
}

static size_t step_of(const SurvivalCurves *curves, int32_t ticks) {
    const size_t step = (size_t)((ticks + curves->step_ticks - 1) / curves->step_ticks);
    return step < curves->step_count ? step : curves->step_count - 1;
}

static void add_events(const SurvivalCurves *curves, const Side *side) {
    curve_add_event(curves->ended, step_of(curves, side->game->result.ticks));
    for (int i = 0; i < side->members.count; i++) {
        const SkAgentResult *agent = &side->game->agents[side->members.first + i];
        if (agent->survived) {
            curve_add_event(curves->survivors[side->types[i]], 0);
        } else if (side->mortal) {
            curve_add_event(curves->dead, step_of(curves, agent->ticks));
        }
    }
}

// The one or two games with the same number are one sample, as in the standings.
static void add_sample(const SurvivalCurves *curves, Side *const *sides, int count, Sample sample) {
    int mortals = 0;
    for (int i = 0; i < count; i++) {
        sample.length += (float)sides[i]->game->result.ticks;
        mortals += sides[i]->mortal ? sides[i]->members.count : 0;
    }
    curve_add_sample(curves->ended, sample, count);
    curve_add_sample(curves->dead, sample, mortals);
    for (size_t type = 0; type < curves->types.count; type++) {
        curve_add_sample(curves->survivors[type], sample,
                         sides[0]->of_type[type] + (count > 1 ? sides[1]->of_type[type] : 0));
    }
    for (int i = 0; i < count; i++) {
        add_events(curves, sides[i]);
        sides[i]->game = lab_results_next(sides[i]->results);
    }
}

static void read_meeting(const SurvivalCurves *curves, const LabQuery *meeting) {
    SkArena arena = {0};
    Side red = open_side(curves, meeting, SK_RED, &arena);
    Side blue = open_side(curves, meeting, SK_BLUE, &arena);
    while (red.game || blue.game) {
        const bool as_red = red.game && (!blue.game || red.game->number <= blue.game->number);
        const bool as_blue = blue.game && (!red.game || blue.game->number <= red.game->number);
        Side *const sides[] = {as_red ? &red : &blue, &blue};
        const Sample sample = {.stratum = (size_t)lab_int_at(meeting, MATCHUP_COLUMN) << 2 |
                                          (size_t)as_red << 1 | as_blue,
                               .luck = (uint64_t)lab_int_at(meeting, SEED_COLUMN) << 32 |
                                       (uint64_t)sides[0]->game->number};
        add_sample(curves, sides, as_red + as_blue, sample);
    }
    // The store remembers its failure.
    lab_results_close(red.results, &(SkError){0});
    lab_results_close(blue.results, &(SkError){0});
    sk_arena_free(&arena);
}

// Destroys the curve. `rest` plots the share without the event.
static void plot_curve(const SurvivalCurves *curves, Curve *curve, bool rest, Plot *plot,
                       PlotPoint point) {
    ScoreEstimate *estimates = curve_estimate(curve);
    for (size_t step = 0; estimates && step < (point.category ? 1 : curves->step_count); step++) {
        const ScoreEstimate found = estimates[step];
        point.x = (double)step * (double)curves->step_ticks / SK_TICKS_PER_SECOND;
        point.value = 100 * (rest ? 1 - found.score : found.score);
        point.low = 100 * (rest ? 1 - found.interval.high : found.interval.low);
        point.high = 100 * (rest ? 1 - found.interval.low : found.interval.high);
        plot_add(plot, point);
    }
    free(estimates);
    curve_destroy(curve);
}

// Returns whether the query has more rows.
static bool plot_lineup(SurvivalCurves *curves, LabQuery *meeting, SurvivalPlots plots) {
    const char *lineup = lab_keep_text_at(meeting, LINEUP_COLUMN, &curves->source->document->arena);
    curves->ended = curve_create(curves->step_count);
    curves->dead = curve_create(curves->step_count);
    for (size_t type = 0; type < curves->types.count; type++) {
        curves->survivors[type] = curve_create(1);
    }
    bool more = true;
    while (more && strcmp(lab_text_at(meeting, LINEUP_COLUMN), lineup) == 0) {
        read_meeting(curves, meeting);
        more = source_next(meeting);
    }
    plot_curve(curves, curves->ended, false, plots.lengths, (PlotPoint){.series = lineup});
    plot_curve(curves, curves->dead, true, plots.survival, (PlotPoint){.series = lineup});
    for (size_t type = 0; type < curves->types.count; type++) {
        plot_curve(curves, curves->survivors[type], false, plots.roles,
                   (PlotPoint){.series = lineup, .category = curves->types.names[type]});
    }
    return more;
}

void fill_survival_plots(const ReportSource *source, SurvivalPlots plots) {
    SkArena *arena = &source->document->arena;
    const int64_t longest = lab_run(source->store, "SELECT max(0, max(ticks)) FROM endings", NULL);
    SurvivalCurves curves = {source, .step_ticks = longest / MOST_STEPS + 1};
    curves.step_count = (size_t)((longest + curves.step_ticks - 1) / curves.step_ticks) + 1;
    for (LabQuery *query = source_query(source, "types"); source_next(query);) {
        name_list_add(&curves.types, arena, lab_text_at(query, 0));
    }
    curves.survivors = SK_NEW(arena, Curve *, curves.types.count);
    LabQuery *meeting = source_query(source, "meetings");
    for (bool more = source_next(meeting); more;) {
        more = plot_lineup(&curves, meeting, plots);
    }
}
