// What plug-ins may call. They see nothing of an agent's layout, which is thus free to change.
#include "game/extensions/plugin.h"

#include "game/actions/actions.h"
#include "game/senses/senses.h"

static const SkPercept *percept_of(void *host) {
    return &((const SkController *)host)->percept;
}

static bool is_finite(SkVec2 vector) {
    return isfinite(vector.x) && isfinite(vector.y);
}

SkThing sk_agent_self(void *host) {
    return sk_itself(percept_of(host));
}

int sk_agent_knows(void *host, SkKnownKind kind, SkThing out[SK_MAX_CANDIDATES]) {
    return sk_list_known(percept_of(host), kind == SK_KNOWN_ALLIES ? SK_ALLIES : SK_ENEMIES, 0,
                         out);
}

const SkStats *sk_agent_stats(void *host, SkThing thing) {
    const SkScenario *scenario = sk_scenario(percept_of(host));
    return thing.id >= 0 && thing.id < scenario->agent_count ? &scenario->agents[thing.id].stats
                                                             : NULL;
}

float sk_agent_member(void *host, SkThing thing, const char *name) {
    const SkVocabulary words = sk_squad_vocabulary(sk_scenario(percept_of(host)));
    const int row = sk_find_row(name, words.members, words.member_count, sizeof(SkMember));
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

const SkAction *sk_builtin_action(const char *name) {
    const int row = sk_find_row(name, SK_ACTIONS, SK_ACTION_COUNT, sizeof(SkAction));
    return row < 0 ? NULL : &SK_ACTIONS[row];
}
