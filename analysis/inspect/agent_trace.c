// Formats an agent's trace: what it knew, each node that it evaluated, and its action.
#include "analysis/inspect/agent_trace.h"

#include "ai/brain/outline.h"
#include "sim/load/files/canonical_json.h"
#include "sim/rules/rules.h"

#include <string.h>

static const char *const STATUS_NAMES[] = {
    [SK_RUNNING] = "running", [SK_SUCCESS] = "success", [SK_FAILURE] = "failure"};

static const char *agent_name(const SkMatch *match, int32_t agent) {
    return agent >= 0 && agent < match->scenario.agent_count ? match->scenario.agents[agent].name
                                                             : NULL;
}

static const char *target_name(const SkMatch *match, int32_t target) {
    return target >= SK_FIRST_PROP_TARGET
               ? match->scenario.rules.props[target - SK_FIRST_PROP_TARGET].name
               : agent_name(match, target);
}

static const SkOutline *outline_of(const SkMatch *match, const AgentTrace *trace) {
    return sk_brain_outline(match->brains[trace->action.brain].brain);
}

static const SkOutlineNode *node_of(const SkMatch *match, const AgentTrace *trace, int32_t node) {
    return &outline_of(match, trace)->nodes[node];
}

static const char *action_node_name(const SkMatch *match, const AgentTrace *trace) {
    const int32_t node = trace->action.node;
    return node == SK_BLUNDER_NODE ? "(blunder)"
           : node == SK_NO_NODE    ? NULL
                                   : node_of(match, trace, node)->name;
}

const char *trace_value_text(const SkMatch *match, const SkTraceStep *step, SkArena *arena) {
    const SkValue value = step->value;
    if (step->kind == SK_TRACE_TEST) {
        return value.number != 0 ? "true" : "false";
    }
    if (step->type == SK_NUMBER) {
        return isnan(value.number) ? "unknown"
                                   : sk_arena_format(arena, "%.4g", (double)value.number);
    }
    if (step->type == SK_TAG) {
        return match->host.vocabulary.tags[value.tag];
    }
    if (value.thing.id == SK_NOTHING) {
        return "nothing";
    }
    const char *name = target_name(match, sk_target_number(value.thing));
    return name ? name
                : sk_arena_format(arena, "(%.1f, %.1f)", (double)value.thing.at.x,
                                  (double)value.thing.at.y);
}

// The final status of the node that this step enters.
static SkStatus status_of(const SkTraceStep *enter, const SkTraceStep *end) {
    int depth = 0;
    for (const SkTraceStep *step = enter; step < end; step++) {
        depth += (step->kind == SK_TRACE_ENTER) - (step->kind == SK_TRACE_LEAVE);
        if (depth == 0) {
            return step->status;
        }
    }
    return SK_RUNNING;
}

// A trace passes over wrappers, such as a `use`, whose name then stands for the node inside.
static const char *given_name(const SkOutline *outline, int32_t id) {
    const SkOutlineNode *node = &outline->nodes[id];
    if (node->named || node->parent == SK_NO_NODE) {
        return node->named ? node->name : NULL;
    }
    const char *above = outline->nodes[node->parent].kind;
    return strcmp(above, "use") == 0 || strcmp(above, "bt") == 0 ||
                   strcmp(above, "decision_tree") == 0
               ? given_name(outline, node->parent)
               : NULL;
}

const char *trace_node_title(const SkOutline *outline, int32_t id, SkArena *arena) {
    const SkOutlineNode *node = &outline->nodes[id];
    const char *name = given_name(outline, id);
    const bool is_action = strcmp(node->kind, "do") == 0;
    return sk_arena_format(arena, "%s%s%s%s%s", name ? name : "", name ? ": " : "",
                           is_action ? "" : node->kind, *node->detail && !is_action ? " " : "",
                           node->detail);
}

const char *trace_node_label(const SkOutline *outline, int32_t id) {
    const SkOutlineNode *node = &outline->nodes[id];
    const char *name = given_name(outline, id);
    return name ? name : strcmp(node->kind, "do") == 0 ? node->detail : node->name;
}

static void write_value(FILE *out, const SkMatch *match, const AgentTrace *trace,
                        const SkTraceStep *step, int32_t open, SkArena *arena) {
    const char *value = trace_value_text(match, step, arena);
    if (step->node != open) {
        fprintf(out, "[%s] ", trace_node_label(outline_of(match, trace), step->node));
    }
    fprintf(out, "%s%s%s", step->label, *step->label ? " " : "", step->text);
    if (strcmp(value, step->text) != 0) {
        fprintf(out, " %s %s", step->kind == SK_TRACE_TEST ? "is" : "=", value);
    }
}

static void write_steps(FILE *out, const SkMatch *match, const AgentTrace *trace, SkArena *arena) {
    const SkTraceStep *end = trace->steps + trace->step_count;
    int32_t *open = SK_NEW(arena, int32_t, trace->step_count + 1);
    int depth = 0;
    for (const SkTraceStep *step = trace->steps; step < end; step++) {
        if (step->kind == SK_TRACE_LEAVE) {
            depth--;
            continue;
        }
        if (step->kind == SK_TRACE_INPUT) {
            fprintf(out, "%s%s = %s%s", step[-1].kind == SK_TRACE_INPUT ? ", " : "  {", step->text,
                    trace_value_text(match, step, arena),
                    step + 1 < end && step[1].kind == SK_TRACE_INPUT ? "" : "}");
            continue;
        }
        fprintf(out, "\n  %*s", 2 * depth, "");
        if (step->kind == SK_TRACE_ENTER) {
            const SkStatus status = status_of(step, end);
            fputs(status == SK_RUNNING ? "> " : status == SK_SUCCESS ? "+ " : "x ", out);
            fputs(trace_node_title(outline_of(match, trace), step->node, arena), out);
            open[++depth] = step->node;
        } else if (step->kind == SK_TRACE_HALT) {
            fputs("halts ", out);
            fputs(trace_node_title(outline_of(match, trace), step->node, arena), out);
        } else if (step->kind == SK_TRACE_NOTE) {
            fputs(step->text, out);
        } else {
            write_value(out, match, trace, step, open[depth], arena);
        }
    }
}

static void write_known(FILE *out, const SkMatch *match, const AgentTrace *trace) {
    int width = 0;
    for (int i = 0; i < trace->known_count; i++) {
        const int length = (int)strlen(agent_name(match, trace->known[i].agent));
        width = length > width ? length : width;
    }
    fputs(trace->known_count ? "\nIt knew of:\n" : "\nIt knew of nobody.\n", out);
    for (SkSource source = 0; source < SK_SOURCE_COUNT; source++) {
        for (int i = 0; i < trace->known_count; i++) {
            const SkKnown *known = &trace->known[i];
            if (known->source != source) {
                continue;
            }
            fprintf(out, "  %-10s  %-*s  %5.1f m away at (%.1f, %.1f), health %g",
                    SK_SOURCE_NAMES[source], width, agent_name(match, known->agent),
                    (double)sk_distance(known->at, trace->pose.at), (double)known->at.x,
                    (double)known->at.y, (double)known->health);
            if (source == SK_BY_RADIO) {
                fprintf(out, ", by %s",
                        known->teller == known->agent ? "itself"
                                                      : agent_name(match, known->teller));
            } else if (source == SK_BY_MEMORY) {
                fprintf(out, ", %.1f s ago", (double)sk_seconds(known->age));
            }
            fputc('\n', out);
        }
    }
}

void agent_trace_write(FILE *out, const SkMatch *match, const AgentTrace *trace) {
    const SkSpan *action = &trace->action;
    const SkPose *pose = &trace->pose;
    const char *target = target_name(match, action->target), *node = action_node_name(match, trace);
    fprintf(out, "%s at tick %d (%.1fs): %s%s%s, since tick %d [%s%s%s]\n",
            agent_name(match, trace->agent), trace->tick, (double)sk_seconds(trace->tick),
            match->host.actions[action->action].name, target ? " " : "", target ? target : "",
            action->tick, match->brains[action->brain].name, node ? ": " : "", node ? node : "");
    fprintf(out, "At (%.1f, %.1f) with health %g, ammo %g and supplies %g.\n", (double)pose->at.x,
            (double)pose->at.y, (double)pose->health, (double)pose->ammo, (double)pose->supplies);
    for (int i = 0; i < trace->route_count; i++) {
        fprintf(out, "%s (%.1f, %.1f)%s", i == 0 ? "Route:" : ",", (double)trace->route[i].x,
                (double)trace->route[i].y, i + 1 == trace->route_count ? ".\n" : "");
    }
    if (action->node == SK_BLUNDER_NODE) {
        fputs("\nIt blundered: the action was drawn at random, and its brain wasn't asked.\n", out);
    } else {
        SkArena arena = {0};
        fputs("\nNodes visited (> running, + succeeded, x failed):", out);
        write_steps(out, match, trace, &arena);
        fputc('\n', out);
        sk_arena_free(&arena);
    }
    write_known(out, match, trace);
    for (int i = 0; i < trace->prop_count; i++) {
        const KnownProp *known = &trace->props[i];
        fprintf(out, "%s  %s at (%.1f, %.1f)\n", i == 0 ? "\nProps that it knew of:\n" : "",
                match->scenario.rules.props[known->prop].name, (double)known->at.x,
                (double)known->at.y);
    }
}

static void add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static cJSON *value_json(const SkMatch *match, const SkTraceStep *step, SkArena *arena) {
    if (step->kind == SK_TRACE_TEST) {
        return cJSON_CreateBool(step->value.number != 0);
    }
    return step->type == SK_NUMBER && isfinite(step->value.number)
               ? sk_write_float(step->value.number)
               : cJSON_CreateString(trace_value_text(match, step, arena));
}

static cJSON *step_json(const SkMatch *match, const AgentTrace *trace, const SkTraceStep *step,
                        SkArena *arena) {
    static const char *const KINDS[] = {
        [SK_TRACE_ENTER] = "enter", [SK_TRACE_LEAVE] = "leave", [SK_TRACE_HALT] = "halt",
        [SK_TRACE_TEST] = "test",   [SK_TRACE_VALUE] = "value", [SK_TRACE_INPUT] = "input",
        [SK_TRACE_NOTE] = "note"};
    cJSON *item = cJSON_CreateObject();
    add_text(item, "step", KINDS[step->kind]);
    cJSON_AddNumberToObject(item, "id", step->node);
    add_text(item, "node", node_of(match, trace, step->node)->name);
    if (step->kind == SK_TRACE_LEAVE) {
        add_text(item, "status", STATUS_NAMES[step->status]);
    }
    if (*step->label) {
        add_text(item, "label", step->label);
    }
    if (*step->text) {
        add_text(item, "text", step->text);
    }
    if (step->kind == SK_TRACE_TEST || step->kind == SK_TRACE_VALUE ||
        step->kind == SK_TRACE_INPUT) {
        cJSON_AddItemToObject(item, "value", value_json(match, step, arena));
    }
    return item;
}

static cJSON *known_json(const SkMatch *match, const SkKnown *known) {
    cJSON *item = cJSON_CreateObject();
    add_text(item, "agent", agent_name(match, known->agent));
    cJSON_AddBoolToObject(item, "enemy", known->enemy);
    add_text(item, "how", SK_SOURCE_NAMES[known->source]);
    add_text(item, "told_by", agent_name(match, known->teller));
    cJSON_AddItemToObject(item, "age", sk_write_ticks(known->age));
    cJSON_AddItemToObject(item, "at", sk_write_point(known->at));
    cJSON_AddItemToObject(item, "health", sk_write_float(known->health));
    return item;
}

cJSON *agent_trace_json(const SkMatch *match, const AgentTrace *trace) {
    const SkSpan *action = &trace->action;
    cJSON *root = sk_allocated(cJSON_CreateObject());
    add_text(root, "agent", agent_name(match, trace->agent));
    cJSON_AddNumberToObject(root, "tick", trace->tick);
    add_text(root, "brain", match->brains[action->brain].name);
    add_text(root, "action", match->host.actions[action->action].name);
    add_text(root, "target", target_name(match, action->target));
    add_text(root, "node", action_node_name(match, trace));
    cJSON_AddNumberToObject(root, "since", action->tick);
    cJSON_AddItemToObject(root, "at", sk_write_point(trace->pose.at));
    cJSON_AddItemToObject(root, "health", sk_write_float(trace->pose.health));
    cJSON_AddItemToObject(root, "ammo", sk_write_float(trace->pose.ammo));
    cJSON_AddItemToObject(root, "supplies", sk_write_float(trace->pose.supplies));
    cJSON *route = cJSON_AddArrayToObject(root, "route");
    for (int i = 0; i < trace->route_count; i++) {
        cJSON_AddItemToArray(route, sk_write_point(trace->route[i]));
    }
    SkArena arena = {0};
    cJSON *steps = cJSON_AddArrayToObject(root, "steps");
    for (int i = 0; i < trace->step_count; i++) {
        cJSON_AddItemToArray(steps, step_json(match, trace, &trace->steps[i], &arena));
    }
    sk_arena_free(&arena);
    cJSON *known = cJSON_AddArrayToObject(root, "known");
    for (int i = 0; i < trace->known_count; i++) {
        cJSON_AddItemToArray(known, known_json(match, &trace->known[i]));
    }
    cJSON *props = cJSON_AddArrayToObject(root, "props");
    for (int i = 0; i < trace->prop_count; i++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToArray(props, item);
        add_text(item, "prop", match->scenario.rules.props[trace->props[i].prop].name);
        cJSON_AddItemToObject(item, "at", sk_write_point(trace->props[i].at));
    }
    return root;
}
