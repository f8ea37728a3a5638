// Portfolio greedy search: spends a budget of simulated ticks on one group after another.
#include "game/search/portfolio_search.h"

#include <string.h>

static float worth_of(const SkSearchSettings *settings, SkController *controller) {
    const SkBody body = controller->percept.self;
    if (!settings->worth.term) {
        return sqrtf(SK_NOW(body, health) / SK_STAT(body, max_health));
    }
    SkFrame frame;
    sk_frame_begin(&frame, &controller->thinker.subject, controller->thinker.state,
                   sk_now(&controller->percept));
    const float worth = sk_term_number(settings->worth.term, &frame);
    return isfinite(worth) ? worth : 0;
}

static float value_of_playout(const SkPortfolioSearch *search) {
    const SkSearchSettings *settings = search->settings;
    const SkForwardModel *model = search->model;
    const SkForwardScore score = sk_forward_score(model);
    const bool *is_enemy = model->playout->world->model->is_enemy[model->squad];
    float value = settings->point_worth * (score.points[0] - score.points[1]) +
                  settings->win_worth * (2 * score.result - 1);
    for (int agent = 0; agent < sk_forward_agent_count(model); agent++) {
        SkController *controller = &model->playout->controllers[agent];
        const bool own = controller->percept.squad == model->squad;
        if (sk_alive(controller->percept.self) && (own || is_enemy[agent])) {
            value += (own ? 1.0f : -1.0f) * worth_of(settings, controller);
        }
    }
    return value;
}

static int choice_of(const SkSearchMember *member, int group, int candidate) {
    return member->group == group ? candidate : member->pick->choice;
}

// The group plays the candidate, and the others their picks so far. Adds to `ticks`.
static float play_out(const SkPortfolioSearch *search, int group, int candidate, int32_t *ticks) {
    SkForwardModel *model = search->model;
    const SkSearchSettings *settings = search->settings;
    for (int agent = 0; agent < sk_forward_agent_count(model); agent++) {
        const SkSquad squad = model->match.scenario.agents[agent].squad;
        if (squad != model->squad && squad != SK_NEUTRAL) {
            sk_forward_give(model, agent, search->opponent);
        }
    }
    const SkSearchMember *end = search->members + search->member_count;
    for (const SkSearchMember *member = search->members; member < end; member++) {
        sk_forward_give(model, member->agent,
                        search->portfolio[choice_of(member, group, candidate)]);
    }
    *ticks += sk_forward_play(model, settings->commit);
    for (const SkSearchMember *member = search->members; member < end; member++) {
        if (settings->commit < settings->horizon && choice_of(member, group, candidate) != 0) {
            sk_forward_give(model, member->agent, search->portfolio[0]);
        }
    }
    *ticks += sk_forward_play(model, settings->horizon - settings->commit);
    return value_of_playout(search);
}

// Every candidate meets the same samples, so luck cancels out of their differences. The seeds go by
// the tick alone: one drawn from the game would make the choice depend on the game's luck.
static void pick_for_group(const SkPortfolioSearch *search, int group, int samples,
                           int32_t *ticks) {
    const SkSearchSettings *settings = search->settings;
    const int32_t tick = search->model->real->world->progress->tick;
    float values[SK_MAX_PORTFOLIO] = {0};
    for (int sample = 0; sample < samples; sample++) {
        sk_forward_sample(search->model, (uint64_t)tick << 32 | (uint32_t)*ticks);
        for (int candidate = 0; candidate < settings->size; candidate++) {
            if (candidate > 0) {
                sk_forward_rewind(search->model);
            }
            values[candidate] += play_out(search, group, candidate, ticks) / (float)samples;
        }
    }
    int best = 0;
    for (int candidate = 1; candidate < settings->size; candidate++) {
        if (values[candidate] > values[best] + (best == 0 ? settings->margin : 0)) {
            best = candidate;
        }
    }
    for (int index = 0; index < search->member_count; index++) {
        SkPick *pick = search->members[index].pick;
        if (search->members[index].group == group) {
            pick->choice = best;
            pick->searched_at = tick;
            pick->samples = samples;
            memcpy(pick->values, values, (size_t)settings->size * sizeof *values);
        }
    }
}

// The group whose pick is the oldest, so that all get turns when the budget covers only some.
static int stalest_group(const SkPortfolioSearch *search) {
    const SkSearchMember *stalest = NULL;
    for (int index = 0; index < search->member_count; index++) {
        const SkSearchMember *member = &search->members[index];
        if (member->group >= 0 &&
            (!stalest || member->pick->searched_at < stalest->pick->searched_at)) {
            stalest = member;
        }
    }
    return stalest ? stalest->group : 0;
}

void sk_search_portfolio(const SkPortfolioSearch *search) {
    const SkSearchSettings *settings = search->settings;
    const int rounds = settings->budget / (settings->horizon * settings->size);
    const int groups = rounds < search->group_count ? rounds : search->group_count;
    const int first = stalest_group(search);
    int32_t ticks = 0;
    for (int turn = 0; turn < groups; turn++) {
        pick_for_group(search, (first + turn) % search->group_count,
                       rounds / groups + (turn < rounds % groups), &ticks);
    }
    for (int index = 0; index < search->member_count; index++) {
        SkPick *pick = search->members[index].pick;
        if (pick->samples > 0 && pick->searched_at == search->model->real->world->progress->tick) {
            pick->ticks = ticks;
        }
    }
}
