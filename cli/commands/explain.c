// `skirmish explain`: what one agent knew, evaluated and did in one tick of a stored game.
#include "analysis/inspect/agent_trace.h"
#include "cli/command.h"
#include "cli/print/text.h"

#include <inttypes.h>
#include <stdlib.h>

static bool find_agent(const SkScenario *scenario, const char *name, int *agent, SkError *error) {
    const size_t count = (size_t)scenario->agent_count;
    *agent = sk_find_row(name, scenario->agents, count, sizeof(SkAgentDef));
    if (*agent >= 0) {
        return true;
    }
    SkHint hint = {.typed = name};
    sk_hint_offer_rows(&hint, scenario->agents, count, sizeof(SkAgentDef));
    return sk_reject(error, "AGENT: no agent \"%s\" in this game%s", name, sk_hint_text(&hint));
}

// Returns the last tick up to that one on which the agent was alive, or -1.
static int64_t play_until(Rerun *rerun, int agent, int64_t tick) {
    int64_t last_alive = -1;
    for (int64_t now = 0; now <= tick && rerun_step(rerun, now == tick ? agent : RERUN_NOBODY);
         now++) {
        last_alive = rerun_was_alive(rerun, agent) ? now : last_alive;
    }
    rerun_finish_check(rerun);
    return last_alive;
}

static bool check_tick(const RerunFacts *facts, int agent, int64_t tick, int64_t last_alive,
                       SkError *error) {
    if (last_alive == tick) {
        return true;
    }
    if (tick >= facts->ticks) {
        return sk_reject(error, "TICK: game %" PRId64 " has ticks 0 to %d", facts->game,
                         facts->ticks - 1);
    }
    return sk_reject(
        error, "TICK: %s was not alive at tick %" PRId64 "; its last before that was %" PRId64,
        facts->match->scenario.agents[agent].name, tick, last_alive);
}

static void print_json(const RerunFacts *facts, const AgentTrace *trace) {
    cJSON *root = agent_trace_json(facts->match, trace);
    cJSON_AddNumberToObject(root, "game", (double)facts->game);
    cJSON_AddBoolToObject(root, "other_engine", facts->other_engine);
    cJSON_AddBoolToObject(root, "as_stored", trace->tick < facts->differs_from);
    cli_print_json(root);
}

static void print_text(const RerunFacts *facts, const AgentTrace *trace) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = sk_allocated(open_memstream(&text, &size));
    agent_trace_write(out, facts->match, trace);
    fclose(out);
    cli_put(stdout, text);
    free(text);
}

static void warn_of_differences(const RerunFacts *facts, int64_t tick) {
    if (facts->differs_from != SK_FOREVER) {
        fprintf(stderr, "warning: %s now goes differently from tick %d on%s\n",
                facts->other_engine ? "another engine stored this game, which" : "this game",
                facts->differs_from,
                tick < facts->differs_from ? "" : ", so this may not be what the log shows");
    }
}

static bool explain_game(const CliArgs *args, Rerun *rerun, int64_t tick, SkError *error) {
    const RerunFacts *facts = rerun_facts(rerun);
    int agent = 0;
    if (!find_agent(&facts->match->scenario, args->operands.items[1], &agent, error)) {
        return false;
    }
    const int64_t last_alive = play_until(rerun, agent, tick);
    warn_of_differences(facts, tick);
    if (!check_tick(facts, agent, tick, last_alive, error)) {
        return false;
    }
    (args->json ? print_json : print_text)(facts, rerun_trace(rerun, agent));
    return true;
}

static CliStatus explain(const CliArgs *args, SkError *error) {
    int64_t game = 0, tick = 0;
    if (!cli_parse_integer(args->operands.items[0], "GAME", 1, INT64_MAX, &game, error) ||
        !cli_parse_integer(args->operands.items[2], "TICK", 0, SK_FOREVER, &tick, error)) {
        return CLI_ERROR;
    }
    LabStore *store = lab_open(args->db, LAB_READ, error);
    Rerun *rerun = store ? rerun_open(store, game, args->extensions, error) : NULL;
    const bool ok = rerun && explain_game(args, rerun, tick, error);
    rerun_close(rerun);
    lab_close(store);
    return cli_status(ok);
}

const CliCommand CLI_EXPLAIN_COMMAND = {
    .name = "explain",
    .operands = "GAME AGENT TICK",
    .least_operands = 3,
    .most_operands = 3,
    .summary = "why the agent did that: nodes visited, values, scores, and what it knew",
    .details =
        "As in `skirmish explain 1 red.soldier1 120`. The game is simulated again from what\n"
        "the database holds, so it needs no log and none of your files.",
    .options = (const CliOption *const[]){&CLI_DB, &CLI_PLUGIN, &CLI_JSON, NULL},
    .run = explain,
};
