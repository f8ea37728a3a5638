// Finds the known agent with the lowest share of its health.
#include "game/senses/weakest.h"
#include "game/senses/define_sense.h"

void sk_offer_weak(SkLeast *least, const SkPercept *percept, const SkThing *agents, int count) {
    for (const SkThing *agent = agents; agent < agents + count; agent++) {
        const float share =
            SK_LAST_KNOWN(percept, *agent, health) / SK_STAT_OF(percept, *agent, max_health);
        if (sk_takes_lead(least, share, sk_distance2(agent->at, sk_position(percept->self)))) {
            least->thing = *agent;
        }
    }
}

SkValue sk_read_weakest(void *host, __attribute__((unused)) const SkValue *arguments,
                        uint32_t relation) {
    SkThing known[SK_CONSIDERED];
    const int count = sk_list_known(sk_percept_of(host), (SkRelation)relation, 0, known);
    SkLeast least = sk_none_offered();
    sk_offer_weak(&least, sk_percept_of(host), known, count);
    return sk_as_thing(least.thing);
}
