// The `playback` method: reads the lists of choices, and takes one at each step.
#include "game/policy/playback.h"

#include "ai/brain/compile/builder.h"

#include <stdlib.h>

static SkChoiceList read_choices(SkBuilder *builder, const SkJson *source, int action_count) {
    const char *text = "";
    sk_json_string(source, &text, builder->compiler.error);
    SkChoiceList list = {0, SK_KEEP(builder, uint16_t, strlen(text) / 2 + 1)};
    while (*(text += strspn(text, " "))) {
        const long action = strtol(text, NULL, 10);
        const size_t digits = strspn(text, "0123456789");
        if (digits == 0 || action >= action_count) {
            sk_build_error(builder, source, "choice %d is not an action; use 0 to %d",
                           list.count + 1, action_count - 1);
            break;
        }
        list.actions[list.count++] = (uint16_t)action;
        text += digits;
    }
    return list;
}

static void build(SkBuilder *builder, SkNode *node, const SkJson *source) {
    SkPlayback *playback = SK_KEEP(builder, SkPlayback, 1);
    node->settings = playback;
    playback->spaces = sk_build_spaces(builder, node, source);
    playback->next_at = sk_reserve_persistent_state(builder, sizeof(SkChoice));
    const SkJson items =
        sk_read_list(builder, source, "choices", SK_MAX_AGENTS, &playback->list_count);
    SkChoiceList *lists = SK_KEEP(builder, SkChoiceList, playback->list_count);
    playback->lists = lists;
    for (SkJson item = sk_json_first(&items); item.node; item = sk_json_next(&item)) {
        *lists++ = read_choices(builder, &item, playback->spaces->action_count);
    }
}

static SkChoice listed_choice(const SkPlayback *playback, const SkPercept *percept) {
    const SkSpaces *spaces = playback->spaces;
    const int agent = percept->agent - sk_scenario(percept)->squads[percept->squad].first;
    const int step = sk_now(percept) / spaces->ticks_per_step;
    const bool is_listed = agent < playback->list_count && step < playback->lists[agent].count;
    SkPolicyView view;
    sk_fill_policy_view(percept, spaces->slots, spaces->ticks_per_step, &view);
    return sk_choice_of(spaces, &view, is_listed ? playback->lists[agent].actions[step] : 0);
}

static SkStatus tick(const SkNode *node, SkRun *run) {
    const SkPlayback *playback = node->settings;
    if (sk_policy_is_due(playback->spaces, run)) {
        SkChoice *next = sk_persistent_state(run, playback->next_at);
        if (playback->list_count > 0) {
            *next = listed_choice(playback, sk_percept_of(run->frame.subject.host));
        } else if (next->valid_until != sk_this_tick(run) + 1) {
            *next = (SkChoice){.target = sk_nothing()};
        }
        sk_start_choice(playback->spaces, run, next);
    }
    return sk_run_chosen_action(playback->spaces, run);
}

static const SkKey KEYS[] = {
    SK_SPACES_KEY,
    {"choices", SK_KEY_TEXT | SK_KEY_LIST,
     "for each agent of the squad, its action's number at each step, with spaces between; 0 "
     "after the last",
     NULL},
    {0},
};

const SkMethod SK_PLAYBACK = {"playback",     "repeats the choices of a recorded episode",
                              KEYS,           SK_EXCLUSIVE,
                              .build = build, .tick = tick};

const SkPlayback *sk_playback_of(const SkBrain *brain) {
    const SkNode *node = brain->root;
    while (node->method != &SK_PLAYBACK && node->child_count == 1) {
        node = node->children[0];
    }
    return node->method == &SK_PLAYBACK ? node->settings : NULL;
}

void sk_playback_observe(const SkPlayback *playback, const SkController *controller,
                         SkPolicyView *view, float *observation, uint8_t *mask) {
    SkFrame frame;
    sk_frame_begin(&frame, &controller->thinker.subject, controller->thinker.state,
                   sk_now(&controller->percept));
    sk_observe(playback->spaces, &frame, view, observation, mask);
}

void sk_playback_hand_in(const SkPlayback *playback, const SkController *controller,
                         const SkPolicyView *view, int action) {
    SkChoice *next = (SkChoice *)((char *)controller->thinker.state + playback->next_at);
    *next = sk_choice_of(playback->spaces, view, action);
    next->valid_until = sk_now(&controller->percept) + 1;
}
