// Searches for the rules: tag filters, agents in a circle, the nearest agent, and walls between.
#include "sim/rules/rules.h"

bool sk_has_tag(const SkScenario *scenario, int32_t id, int32_t tag, int32_t viewer) {
    const SkThing thing = {.id = id};
    const SkPropDef *prop = sk_is_prop(thing) ? &scenario->rules.props[sk_prop_of(thing)] : NULL;
    if (!prop && id < 0) {
        return false;
    }
    if (tag != SK_TAG_ALLY && tag != SK_TAG_ENEMY) {
        return prop ? sk_lists_tag(prop->tags, prop->tag_count, tag)
                    : sk_lists_tag(scenario->agents[id].tags, scenario->agents[id].tag_count, tag);
    }
    const int32_t squad = prop ? prop->squad : (int32_t)scenario->agents[id].squad;
    if (squad == SK_NONE || viewer == SK_NONE) {
        return false;
    }
    return tag == SK_TAG_ALLY ? squad == viewer : scenario->squads[viewer].enemies >> squad & 1;
}

bool sk_matches_filter(const SkScenario *scenario, SkFilter filter, int32_t id, int32_t viewer) {
    for (int index = 0; index < filter.count; index++) {
        const int32_t tag = filter.tags[index];
        if (sk_has_tag(scenario, id, tag < 0 ? ~tag : tag, viewer) == (tag < 0)) {
            return false;
        }
    }
    return true;
}

int sk_agents_at(const SkWorld *world, SkVec2 centre, float radius, int32_t *agents) {
    int count = 0;
    for (int index = 0; index < world->model->block_count; index++) {
        const SkBlock *block = &world->blocks[index];
        SkMaskRow there;
        int32_t anyone = 0;
#pragma GCC unroll 1
        for (int lane = 0; lane < SK_BLOCK; lane++) {
            const SkVec2 at = {block->now.x[lane], block->now.y[lane]};
            const float reach = radius + block->stats.radius[lane];
            there[lane] = block->alive[lane] & (sk_distance2(at, centre) <= reach * reach);
            anyone |= there[lane];
        }
        for (int lane = 0; anyone && lane < SK_BLOCK; lane++) {
            if (there[lane]) {
                agents[count++] = block->derived.agent[lane];
            }
        }
    }
    return count;
}

int32_t sk_nearest_agent(SkWorld *world, SkVec2 to, const int32_t *agents, int count) {
    int32_t nearest = SK_NOBODY;
    float least = INFINITY;
    uint32_t equals = 0;
    for (int index = 0; index < count; index++) {
        const float distance2 = sk_distance2(sk_position(sk_body(world, agents[index])), to);
        if (distance2 < least) {
            nearest = agents[index];
            least = distance2;
            equals = 1;
        } else if (distance2 == least && sk_pcg_below(world->rules->rng, ++equals) == 0) {
            nearest = agents[index];
        }
    }
    return nearest;
}

bool sk_no_wall_between(const SkWorld *world, SkVec2 from, SkVec2 to) {
    const SkGrid *floor = &world->terrain->floor;
    const bool mirrored = world->progress->mirrored;
    return sk_in_sight(&world->terrain->sight, sk_cell_at(floor, from, mirrored),
                       sk_cell_at(floor, to, mirrored));
}
