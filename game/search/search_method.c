// The `search` method: its keys, when it searches and for whom, and what it tells a tracer.
#include "game/search/search_method.h"

#include "ai/brain/compile/builder.h"
#include "ai/brain/compile/fast_path.h"
#include "game/search/portfolio_search.h"

#include <string.h>

enum {
    MOST_BUDGET = 1000000
};

typedef struct {
    SkSearchSettings search;
    int32_t every;
    SkExpr when;
    uint32_t pick_at; // of the SkPick, in persistent state
} Settings;

static const SkKey GROUPINGS[] = {
    [SK_FOR_EACH_TYPE] = {"type", 0, "agents of one type get the same brain", NULL},
    [SK_FOR_EACH_AGENT] = {"agent", 0, "each agent gets its own", NULL},
    [SK_FOR_THE_SQUAD] = {"squad", 0, "all get the same", NULL},
    {0},
};

static SkPick *pick_in(const Settings *settings, void *state) {
    return (SkPick *)((char *)state + settings->pick_at);
}

// In a playout no pick is ever made, and `until` stays 0.
static float read_stays(const SkTerm *term, SkFrame *frame) {
    const SkPick *pick = (const SkPick *)(frame->memory + term->data);
    return !pick->until || (frame->tick < pick->until && pick->choice == term->value.tag) ? 1 : 0;
}

static const SkFunction STAYS = {.name = "",
                                 .parameters = "",
                                 .result = SK_NUMBER,
                                 .traits = SK_SITUATIONAL | SK_VOLATILE | SK_BOOLEAN,
                                 .evaluate = {read_stays}};

static SkTerm *stays(SkBuilder *builder, const SkNode *node, int child) {
    const Settings *settings = node->settings;
    return sk_make_reader(&builder->compiler, &STAYS, settings->pick_at, child);
}

static const SkFastPathHooks HOOKS = {.stays = stays};

static int32_t read_period(SkBuilder *builder, const SkJson *source, const char *key,
                           int32_t fallback) {
    const int32_t ticks = sk_read_ticks(builder, source, key, fallback);
    if (ticks < 1 || ticks > MOST_BUDGET) {
        const SkJson at = sk_json_get(source, key);
        sk_build_error(builder, &at, "must be from %g to %g seconds", (double)sk_seconds(1),
                       (double)sk_seconds(MOST_BUDGET));
        return fallback;
    }
    return ticks;
}

static void read_budget(SkBuilder *builder, const SkJson *source, SkSearchSettings *search) {
    const int32_t round = search->horizon * search->size;
    search->budget = sk_read_count(builder, source, "budget", 0, MOST_BUDGET,
                                   round < MOST_BUDGET / 4 ? 4 * round : MOST_BUDGET);
    if (search->budget > 0 && search->budget < round) {
        const SkJson at = sk_json_get(source, "budget");
        sk_build_error(builder, at.node ? &at : source,
                       "a budget of %d ticks can't try each of %d brains once; give it %d or more, "
                       "or shorten the \"horizon\"",
                       search->budget, search->size, round);
    }
}

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    Settings *settings = SK_KEEP(builder, Settings, 1);
    SkSearchSettings *search = &settings->search;
    node->settings = settings;
    node->hooks = &HOOKS;
    const SkJson portfolio =
        sk_read_list(builder, source, "portfolio", SK_MAX_PORTFOLIO, &search->size);
    for (SkJson item = sk_json_first(&portfolio); item.node; item = sk_json_next(&item)) {
        sk_add_child(builder, &item, NULL);
    }
    sk_add_keyed_child(builder, source, "opponent");
    search->grouping = (SkGrouping)sk_read_choice(builder, source, "for_each", GROUPINGS);
    search->horizon = read_period(builder, source, "horizon", sk_ticks(3));
    search->commit = read_period(builder, source, "commit", search->horizon);
    search->commit = search->commit < search->horizon ? search->commit : search->horizon;
    read_budget(builder, source, search);
    search->margin = sk_read_number(builder, source, "margin", 0, 1e6f, 0);
    search->point_worth = sk_read_number(builder, source, "point_worth", 0, 1e6f, 0.1f);
    search->win_worth = sk_read_number(builder, source, "win_worth", 0, 1e6f, 1);
    if (sk_json_get(source, "worth").node) {
        search->worth = sk_read_score(builder, source, "worth", 0);
    }
    settings->every = read_period(builder, source, "every", sk_ticks(1));
    settings->when = sk_read_condition(builder, source, "when");
    settings->pick_at =
        sk_reserve_persistent_state(builder, sizeof(SkPick) + (size_t)search->size * sizeof(float));
    sk_describe(builder, "for each %s, every %g s: %d ticks, %g s ahead",
                GROUPINGS[search->grouping].name, (double)sk_seconds(settings->every),
                search->budget, (double)sk_seconds(search->horizon));
}

static int32_t group_of(const SkPortfolioSearch *search, const SkScenario *scenario, int agent) {
    const SkGrouping grouping = search->settings->grouping;
    for (int index = 0; index < search->member_count && grouping != SK_FOR_EACH_AGENT; index++) {
        const SkSearchMember *member = &search->members[index];
        if (member->group >= 0 &&
            (grouping == SK_FOR_THE_SQUAD ||
             strcmp(scenario->agents[member->agent].type, scenario->agents[agent].type) == 0)) {
            return member->group;
        }
    }
    return search->group_count;
}

static bool wants_search(const Settings *settings, SkController *controller, int32_t tick) {
    SkFrame frame;
    sk_frame_begin(&frame, &controller->thinker.subject, controller->thinker.state, tick);
    return !settings->when.test || sk_tests_hold(settings->when.test, &frame);
}

// Lists the living of the squad that have the same brain. Those whose pick has run out get a group
// if `when` holds for them, and else the first brain.
static void list_members(const Settings *settings, const SkController *asker, int32_t tick,
                         SkPortfolioSearch *search) {
    const SkGame *game = asker->game;
    const SkSquadDef *squad = &game->match->scenario.squads[asker->percept.squad];
    for (int agent = squad->first; agent < squad->first + squad->count; agent++) {
        SkController *controller = &game->controllers[agent];
        if (controller->brain != asker->brain || !sk_alive(controller->percept.self)) {
            continue;
        }
        SkSearchMember member = {agent, -1, pick_in(settings, controller->thinker.state)};
        if (member.pick->until <= tick && wants_search(settings, controller, tick)) {
            member.group = group_of(search, &game->match->scenario, agent);
            search->group_count += member.group == search->group_count;
        } else if (member.pick->until <= tick) {
            member.pick->choice = member.pick->samples = 0;
        }
        member.pick->until = (tick / settings->every + 1) * settings->every;
        search->members[search->member_count++] = member;
    }
}

// The first agent whose pick has run out searches for all of them.
static void renew_picks(const SkNode *node, SkRun *run) {
    const Settings *settings = node->settings;
    const SkController *asker = run->frame.subject.host;
    const int size = settings->search.size;
    SkForwardModel *model = sk_run_forward_model(run);
    SkPortfolioSearch search = {&settings->search, model, .members = model->members};
    list_members(settings, asker, sk_this_tick(run), &search);
    for (int child = 0; child < size; child++) {
        search.portfolio[child] = sk_forward_subtree(model, run, node->children[child]);
    }
    search.opponent =
        sk_forward_subtree(model, run, node->children[node->child_count > size ? size : 0]);
    sk_search_portfolio(&search);
}

static void trace_pick(const SkNode *node, const SkRun *run, const SkPick *pick) {
    const Settings *settings = node->settings;
    if (pick->samples == 0) {
        sk_trace_note(run, node->id, "has no search to go by, so it plays its first brain");
        return;
    }
    sk_trace_note(run, node->id, "searched at %g s: %d playout%s of each brain, %d ticks in all",
                  (double)sk_seconds(pick->searched_at), pick->samples,
                  pick->samples == 1 ? "" : "s", pick->ticks);
    const SkController *controller = run->frame.subject.host;
    for (int child = 0; child < settings->search.size; child++) {
        sk_trace_note(run, node->id, "%s is worth %.3f%s",
                      sk_brain_node_name(controller->brain, node->children[child]->outline_id),
                      (double)pick->values[child], child == pick->choice ? ": picked" : "");
    }
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const SkController *controller = run->frame.subject.host;
    const SkPick *pick = pick_in(node->settings, run->frame.memory);
    if (pick->until <= sk_this_tick(run) && !controller->game->is_playout) {
        renew_picks(node, run);
    }
    if (sk_is_traced(run)) {
        trace_pick(node, run, pick);
    }
    return sk_try(node->children[pick->choice], run);
}

static const SkKey KEYS[] = {
    {"portfolio", SK_KEY_NODE | SK_KEY_LIST | SK_KEY_REQUIRED,
     "up to 16 brains to pick among; the first plays when there is no search", NULL},
    {"opponent", SK_KEY_NODE, "what the rival is taken to play; the first brain by default", NULL},
    {"for_each", SK_KEY_CHOICE, "who gets a pick of its own; `type` by default", GROUPINGS},
    {"budget", SK_KEY_NUMBER,
     "simulated ticks for one search, or 0 for none; by default, four playouts of each brain",
     NULL},
    {"every", SK_KEY_NUMBER, "seconds between searches; 1 by default", NULL},
    {"when", SK_KEY_EXPRESSION, "an agent is searched for only if this holds; always by default",
     NULL},
    {"horizon", SK_KEY_NUMBER, "seconds that a playout lasts; 3 by default", NULL},
    {"commit", SK_KEY_NUMBER,
     "seconds of a playout after which all play the first brain; never by default", NULL},
    {"worth", SK_KEY_EXPRESSION,
     "what a living agent of either side is worth when a playout ends; "
     "`sqrt(health / max_health)` by default",
     NULL},
    {"point_worth", SK_KEY_NUMBER, "what a point of the score is worth; 0.1 by default", NULL},
    {"win_worth", SK_KEY_NUMBER, "what a win is worth, and a loss costs; 1 by default", NULL},
    {"margin", SK_KEY_NUMBER, "by how much a brain must beat the first; 0 by default", NULL},
    {0},
};

const SkMethod SK_SEARCH = {
    .name = "search",
    .meaning = "picks among a portfolio of brains by playouts from what the squad knows",
    .keys = KEYS,
    .traits = SK_EXCLUSIVE,
    .build = build,
    .tick = tick};
