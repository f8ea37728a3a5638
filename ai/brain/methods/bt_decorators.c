// Behaviour-tree decorators: invert, repeat, retry, timeout, delay, cooldown, once and chance.
#include "ai/brain/compile/builder.h"
#include "ai/brain/methods/bt.h"

typedef struct {
    SkStatus on_success, on_failure; // what the child's results map to
    int32_t amount;                  // times or ticks
    uint32_t persistent_at;
    SkExpr chance;
} Decorator;

static Decorator *wrap(SkBuilder *builder, SkNode *node, const SkJson *source, SkStatus on_success,
                       SkStatus on_failure) {
    const SkJson at = sk_json_get(source, node->method->name);
    const SkNode *child = sk_add_child(builder, &at, NULL);
    Decorator *decorator = SK_KEEP(builder, Decorator, 1);
    *decorator = (Decorator){.on_success = on_success, .on_failure = on_failure};
    node->settings = decorator;
    node->can_succeed = (child->can_succeed && on_success == SK_SUCCESS) ||
                        (child->can_fail && on_failure == SK_SUCCESS);
    node->can_fail = (child->can_succeed && on_success == SK_FAILURE) ||
                     (child->can_fail && on_failure == SK_FAILURE);
    return decorator;
}

void sk_build_invert(SkBuilder *builder, SkNode *node, const SkJson *source) {
    wrap(builder, node, source, SK_FAILURE, SK_SUCCESS);
}

void sk_build_succeed(SkBuilder *builder, SkNode *node, const SkJson *source) {
    wrap(builder, node, source, SK_SUCCESS, SK_SUCCESS);
}

void sk_build_fail(SkBuilder *builder, SkNode *node, const SkJson *source) {
    wrap(builder, node, source, SK_FAILURE, SK_FAILURE);
}

void sk_build_until_failure(SkBuilder *builder, SkNode *node, const SkJson *source) {
    wrap(builder, node, source, SK_RUNNING, SK_FAILURE);
}

SkStatus sk_tick_mapping(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    const SkStatus status = sk_try(node->children[0], run);
    return status == SK_SUCCESS   ? decorator->on_success
           : status == SK_FAILURE ? decorator->on_failure
                                  : SK_RUNNING;
}

void sk_build_loop(SkBuilder *builder, SkNode *node, const SkJson *source) {
    const bool retries = sk_continues_on(node) == SK_FAILURE;
    const int times = sk_read_count(builder, source, "times", 0, 1000000, SK_FOREVER);
    const bool endless = times == SK_FOREVER;
    wrap(builder, node, source, endless && !retries ? SK_RUNNING : SK_SUCCESS,
         endless && retries ? SK_RUNNING : SK_FAILURE)
        ->amount = times;
    node->can_succeed |= !endless && !retries;
    node->can_fail |= !endless && retries;
    node->state_size = sizeof(int32_t);
    sk_describe(builder, endless ? "forever" : "%d times", times);
}

// A child that ends in the tick in which it started restarts on the next tick, so no loop can spin.
SkStatus sk_tick_loop(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    const SkStatus continue_on = sk_continues_on(node);
    int32_t *rounds = sk_state(node, run);
    for (bool may_start = true; *rounds < decorator->amount;) {
        if (!may_start) {
            return SK_RUNNING;
        }
        may_start = sk_is_running(node->children[0], run);
        const SkStatus status = sk_try(node->children[0], run);
        if (status != continue_on) {
            return status;
        }
        *rounds += decorator->amount != SK_FOREVER;
    }
    return continue_on;
}

static Decorator *wrap_timed(SkBuilder *builder, SkNode *node, const SkJson *source) {
    Decorator *decorator = wrap(builder, node, source, SK_SUCCESS, SK_FAILURE);
    decorator->amount = sk_read_ticks(builder, source, "seconds", 0);
    node->can_fail = true;
    sk_describe(builder, "%g s", (double)sk_seconds(decorator->amount));
    return decorator;
}

void sk_build_timer(SkBuilder *builder, SkNode *node, const SkJson *source) {
    wrap_timed(builder, node, source);
}

SkStatus sk_tick_timeout(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    const bool ended_in_time = run->ended && sk_is_within(run->ended, node);
    if (decorator->amount > 0 && sk_age(node, run) >= decorator->amount && !ended_in_time) {
        SK_NOTE(run, node->id, "is out of time");
        return SK_FAILURE;
    }
    return sk_try(node->children[0], run);
}

SkStatus sk_tick_delay(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    return sk_age(node, run) < decorator->amount ? SK_RUNNING : sk_try(node->children[0], run);
}

// The node's state says whether the child ran; a child that couldn't start causes no cooldown.
void sk_build_cooldown(SkBuilder *builder, SkNode *node, const SkJson *source) {
    wrap_timed(builder, node, source)->persistent_at =
        sk_reserve_persistent_state(builder, sizeof(int32_t));
    node->state_size = sizeof(bool);
}

SkStatus sk_tick_cooldown(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    const int32_t wait =
        *(int32_t *)sk_persistent_state(run, decorator->persistent_at) - sk_this_tick(run);
    if (wait > 0) {
        SK_NOTE(run, node->id, "cools down for %g s more", (double)sk_seconds(wait));
        return SK_FAILURE;
    }
    const SkStatus status = sk_try(node->children[0], run);
    *(bool *)sk_state(node, run) |= status != SK_FAILURE;
    return status;
}

void sk_halt_cooldown(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    if (*(bool *)sk_state(node, run)) {
        *(int32_t *)sk_persistent_state(run, decorator->persistent_at) =
            sk_this_tick(run) + decorator->amount;
    }
}

// After the child's one run, the node returns `on_success` or `on_failure`.
void sk_build_once(SkBuilder *builder, SkNode *node, const SkJson *source) {
    const SkNode *parent = node->parent;
    while (!parent->method->tick && parent->parent) {
        parent = parent->parent;
    }
    const SkStatus passed_over = sk_continues_on(parent);
    const bool skips = sk_read_flag(builder, source, "then_skip", true);
    wrap(builder, node, source, skips ? passed_over : SK_SUCCESS, skips ? passed_over : SK_FAILURE)
        ->persistent_at = sk_reserve_persistent_state(builder, sizeof(SkStatus));
    node->can_succeed = node->can_fail = true;
}

SkStatus sk_tick_once(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    SkStatus *result = sk_persistent_state(run, decorator->persistent_at);
    if (*result == SK_RUNNING) {
        return *result = sk_try(node->children[0], run);
    }
    SK_NOTE(run, node->id, "has had its one run");
    return *result == SK_SUCCESS ? decorator->on_success : decorator->on_failure;
}

void sk_build_chance(SkBuilder *builder, SkNode *node, const SkJson *source) {
    Decorator *decorator = wrap(builder, node, source, SK_SUCCESS, SK_FAILURE);
    const SkJson probability = sk_json_get(source, "probability");
    decorator->chance = sk_read_score(builder, source, "probability", 1);
    if (cJSON_IsNumber(probability.node)) {
        sk_read_number(builder, &probability, NULL, 0, 1, 1);
    }
    if (sk_is_never_above(&decorator->chance, 0)) {
        sk_build_warning(builder, source, "can never run: its probability is never above 0");
    }
    node->can_fail = true;
    sk_describe(builder, "%s", decorator->chance.text);
}

SkStatus sk_tick_chance(const SkNode *node, SkRun *run) {
    const Decorator *decorator = node->settings;
    if (!sk_is_running(node->children[0], run)) {
        const float probability = sk_number(&decorator->chance, run);
        if (!(sk_pcg_unit(sk_rng(run)) < probability)) {
            SK_NOTE(run, node->id, "loses its draw");
            return SK_FAILURE;
        }
    }
    return sk_try(node->children[0], run);
}
