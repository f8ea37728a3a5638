// What plug-ins may call. They see nothing of an agent's layout, which is thus free to change.
#include "ai/brain/method.h"

#include "game/actions/actions.h"
#include "game/senses/rule_senses.h"
#include "game/senses/senses.h"

#include <skirmish/plugin.h>

#include <pthread.h>

static bool is_finite(SkVec2 vector) {
    return isfinite(vector.x) && isfinite(vector.y);
}

// A plug-in may have kept a thing from an earlier tick, or made it up. Its `detail` would then lead
// to the live body of an agent that isn't perceived, so an agent is recalled by its id.
static SkThing as_known_now(void *host, SkThing thing) {
    return thing.id < 0 ? thing
           : thing.id < sk_scenario(sk_percept_of(host))->agent_count
               ? sk_recall_entity(host, thing.id)
               : sk_nothing();
}

SkThing sk_agent_self(void *host) {
    return sk_itself(sk_percept_of(host));
}

int sk_agent_knows(void *host, SkKnownKind kind, SkThing out[SK_MAX_CANDIDATES]) {
    return sk_list_known(sk_percept_of(host), kind == SK_KNOWN_ALLIES ? SK_ALLIES : SK_ENEMIES, 0,
                         out);
}

const SkStats *sk_agent_stats(void *host, SkThing thing) {
    const SkScenario *scenario = sk_scenario(sk_percept_of(host));
    return thing.id >= 0 && thing.id < scenario->agent_count ? &scenario->agents[thing.id].stats
                                                             : NULL;
}

float sk_agent_member(void *host, SkThing thing, const char *name) {
    const SkVocabulary words = sk_squad_vocabulary(sk_scenario(sk_percept_of(host)));
    const int row = sk_find_row(name, words.members, words.member_count, sizeof(SkMember));
    thing = as_known_now(host, thing);
    return row < 0 || thing.id == SK_NOTHING
               ? NAN
               : words.members[row].read(host, thing, words.members[row].data);
}

void sk_agent_travel(void *host, SkVec2 goal) {
    if (is_finite(goal)) {
        sk_travel(host, goal, 0);
    }
}

void sk_agent_run(void *host, SkVec2 direction) {
    if (is_finite(direction)) {
        sk_move_directly(host, direction, SK_NO_BRAKING);
    }
}

void sk_agent_look(void *host, SkVec2 direction) {
    if (is_finite(direction)) {
        sk_order_look(host, direction);
    }
}

// Applies as_known_now() to a call's things. False if that loses one.
static bool refresh_things(void *host, const char *parameters, SkCall *call) {
    bool all_known = true;
    const char *letter = parameters;
    for (int index = 0; index < call->argument_count && *letter; index++) {
        letter += *letter == '|';
        SkThing *thing = &call->arguments[index].thing;
        if (*letter == SK_THING && thing->id >= 0) {
            *thing = as_known_now(host, *thing);
            all_known &= thing->id != SK_NOTHING;
        }
        letter += letter[1] != '+';
    }
    return all_known;
}

static SkStatus check_row(int row, void *host, SkCall call) {
    refresh_things(host, SK_ACTIONS[row].parameters, &call);
    return SK_ACTIONS[row].check(host, &call);
}

static void act_row(int row, void *host, SkCall call) {
    if (refresh_things(host, SK_ACTIONS[row].parameters, &call)) {
        SK_ACTIONS[row].act(host, &call);
    }
}

// An action's functions aren't told their row, so each row gets a pair of wrappers, named by two
// octal digits.
#define EIGHT_ROWS(X, high)                                                                        \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)
#define EACH_ROW(X)                                                                                \
    EIGHT_ROWS(X, 00)                                                                              \
    EIGHT_ROWS(X, 01) EIGHT_ROWS(X, 02) EIGHT_ROWS(X, 03) EIGHT_ROWS(X, 04) EIGHT_ROWS(X, 05)
#define DEFINE_WRAPPERS(row)                                                                       \
    static SkStatus check_##row(void *host, const SkCall *call) {                                  \
        return check_row(row, host, *call);                                                        \
    }                                                                                              \
    static void act_##row(void *host, const SkCall *call) {                                        \
        act_row(row, host, *call);                                                                 \
    }
EACH_ROW(DEFINE_WRAPPERS)

#define WRAPPED_ROW(row) {.check = check_##row, .act = act_##row},
static SkAction wrapped[SK_MAX_BUILTIN_ACTIONS] = {EACH_ROW(WRAPPED_ROW)};

static void fill_wrapped_rows(void) {
    for (size_t row = 0; row < SK_ACTION_COUNT; row++) {
        SkAction action = SK_ACTIONS[row];
        action.check = action.check ? wrapped[row].check : NULL;
        action.act = wrapped[row].act;
        wrapped[row] = action;
    }
}

const SkAction *sk_builtin_action(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_wrapped_rows);
    const int row = sk_find_row(name, wrapped, SK_ACTION_COUNT, sizeof(SkAction));
    return row < 0 ? NULL : &wrapped[row];
}
