// What agents know, against the rules applied one pair at a time.
#include "sim/perception/perception_scratch.h"
#include "tests/unit/support/playing.h"

#include <stdlib.h>

#include "tests/unit/support/each_isa.h"

typedef struct {
    bool known;
    int32_t tick;
    SkVec2 at;
    float health;
} Belief;

typedef struct {
    SkWorld *world;
    int agents;
    bool *sees;      // by observer, then target
    Belief *beliefs; // likewise
    long remembered, crowded_out;
} Oracle;

static bool sees(const SkWorld *world, SkBody a, SkBody b) {
    const SkVec2 offset = sk_sub(sk_position(b), sk_position(a));
    const float distance2 = sk_dot(offset, offset), ahead = sk_dot(offset, sk_facing(a));
    const double angle = fabs(atan2((double)sk_cross(sk_facing(a), offset), (double)ahead));
    const double margin = (double)SK_STAT(a, view_angle) * M_PI / 360 - angle;
    // On the cone's very edge, rounding decides.
    const bool in_cone = fabs(margin) < 1e-3
                             ? SK_FIELD(a, derived.cone) * distance2 <= ahead * fabsf(ahead)
                             : margin > 0;
    return in_cone && distance2 <= SK_STAT(a, view_distance) * SK_STAT(a, view_distance) &&
           sk_line_open(&world->terrain->sight.clear, SK_RAY, sk_body_cell(a), sk_body_cell(b));
}

static bool within(SkBody a, SkBody b, float range) {
    return range > 0 && sk_distance2(sk_position(a), sk_position(b)) <= range * range;
}

static SkSquad squad_of(const Oracle *oracle, int agent) {
    return oracle->world->model->scenario->agents[agent].squad;
}

static bool learns(const Oracle *oracle, int observer, int target) {
    const SkWorld *world = oracle->world;
    const SkBody self = sk_body(world, observer), other = sk_body(world, target);
    bool learns = oracle->sees[observer * oracle->agents + target] ||
                  (SK_FIELD(other, fired_at) == world->progress->tick - 1 &&
                   within(self, other, SK_STAT(self, hearing)));
    const SkSquadDef allies = world->model->scenario->squads[squad_of(oracle, observer)];
    for (int sender = allies.first; sender < allies.first + allies.count && !learns; sender++) {
        if (sender == target || oracle->sees[sender * oracle->agents + target]) {
            const SkBody ally = sk_body(world, sender);
            learns = sk_alive(ally) && within(self, ally, SK_STAT(ally, comm_range));
        }
    }
    return learns && observer != target;
}

static int count_nearer(const SkPercept *percept, const Belief *beliefs, SkSquadDef squad,
                        SkVec2 than) {
    const SkVec2 at = sk_position(percept->self);
    int count = 0;
    for (int target = squad.first; target < squad.first + squad.count; target++) {
        count +=
            beliefs[target].known && sk_distance2(beliefs[target].at, at) < sk_distance2(than, at);
    }
    return count;
}

static void check_relation(Oracle *oracle, const SkPercept *percept, SkRelation relation) {
    const SkSquadDef squad =
        sk_scenario(percept)
            ->squads[relation == SK_ALLIES ? percept->squad : sk_rival(percept->squad)];
    Belief *beliefs = oracle->beliefs + (ptrdiff_t)percept->agent * oracle->agents;
    const int32_t tick = sk_now(percept);
    int count = 0, remembered = 0;
    int32_t oldest_kept = tick, newest_dropped = -1;
    for (int target = squad.first; target < squad.first + squad.count; target++) {
        const SkThing thing = target == percept->agent ? sk_nothing() : sk_recall(percept, target);
        Belief *belief = &beliefs[target];
        if (belief->known && belief->tick < tick && thing.id == SK_NOTHING) {
            belief->known = false;
            newest_dropped = belief->tick > newest_dropped ? belief->tick : newest_dropped;
            oracle->crowded_out++;
        }
        assert_int_equal(thing.id, belief->known ? target : SK_NOTHING);
        if (belief->known) {
            assert_memory_equal(&belief->at, &thing.at, sizeof thing.at);
            assert_int_equal(sk_age_ticks(percept, thing), tick - belief->tick);
            assert_true(SK_LAST_KNOWN(percept, thing, health) == belief->health);
            count++;
            remembered += belief->tick < tick;
            oldest_kept = belief->tick < oldest_kept ? belief->tick : oldest_kept;
        }
    }
    // Only a full memory drops anyone early, and then the oldest.
    assert_true(newest_dropped < 0 ||
                (remembered == SK_REMEMBERED && newest_dropped <= oldest_kept));
    oracle->remembered += remembered;
    assert_int_equal(SK_FIELD(percept->self, knows[relation].count), count);
    const SkThing nearest = sk_nearest_of(percept, relation);
    assert_true(count ? beliefs[nearest.id].known &&
                            count_nearer(percept, beliefs, squad, nearest.at) == 0
                      : nearest.id == SK_NOTHING);
    SkThing listed[SK_CONSIDERED];
    assert_int_equal(sk_list_known(percept, relation, 0, listed),
                     count < SK_CONSIDERED ? count : SK_CONSIDERED);
    for (int index = 0; index < count && index < SK_CONSIDERED; index++) {
        assert_true(beliefs[listed[index].id].known);
        assert_true(count_nearer(percept, beliefs, squad, listed[index].at) < SK_CONSIDERED);
    }
}

static void check_observer(Oracle *oracle, int observer) {
    const SkPercept percept = sk_percept(oracle->world, observer);
    Belief *beliefs = oracle->beliefs + (ptrdiff_t)observer * oracle->agents;
    const int32_t tick = sk_now(&percept);
    for (int target = 0; target < oracle->agents; target++) {
        const SkBody other = sk_body(oracle->world, target);
        if (sk_alive(other) && learns(oracle, observer, target)) {
            beliefs[target] = (Belief){true, tick, sk_position(other), SK_NOW(other, health)};
        }
        beliefs[target].known &= sk_alive(other) && tick - beliefs[target].tick <=
                                                        sk_ticks(SK_STAT(percept.self, memory));
    }
    check_relation(oracle, &percept, SK_ENEMIES);
    check_relation(oracle, &percept, SK_ALLIES);
}

static void check_tick(Oracle *oracle) {
    const SkWorld *world = oracle->world;
    int touching = 0;
    for (int a = 0; a < oracle->agents; a++) {
        for (int b = 0; b < oracle->agents; b++) {
            const SkBody first = sk_body(world, a), second = sk_body(world, b);
            const bool both = sk_alive(first) && sk_alive(second) && a != b;
            const float contact_range =
                SK_FIELD(first, derived.contact_range) + SK_FIELD(second, derived.contact_range);
            oracle->sees[a * oracle->agents + b] = both && sees(world, first, second);
            touching += both && sk_distance2(sk_position(first), sk_position(second)) <
                                    contact_range * contact_range;
        }
    }
    for (size_t index = 0; index < world->contact_count * SK_BLOCK; index++) {
        touching += world->contacts[index / SK_BLOCK].in_contact[index % SK_BLOCK];
    }
    assert_int_equal(touching, 0);
    for (int index = 0; index < world->progress->living_count; index++) {
        check_observer(oracle, world->living[index]);
    }
}

static Play mixed_battle(uint64_t seed, int soldiers, int radio, int side) {
    SkPcg rng = sk_pcg_seed(seed, 1);
    char *rows = random_map_rows(&rng, side, side, side * side / 90, 3);
    char *squad = sk_format(
        "'spawn': 'random', 'ai': 'random', 'agents': [{'type': 'soldier', 'count': %d},"
        "{'type': 'scout', 'view_angle': 360, 'view_distance': 45, 'comm_range': %d, 'memory': 0},"
        "{'type': 'tank', 'view_angle': 250, 'hearing': 0}, {'type': 'healer', 'memory': 30}]",
        soldiers, seed % 2 ? 0 : 7);
    const Play play =
        play_text("{'map': [%s], 'types': {'soldier': {'comm_range': %d, 'hearing': 9,"
                  "'memory': 1, 'damage': 40}}, 'red': {'base': [1, 1], %s},"
                  "'blue': {'base': [9, 9], %s}}",
                  rows, radio, squad, squad);
    free(squad);
    free(rows);
    return play;
}

static Oracle check_battle(uint64_t seed, int soldiers, int radio, int side, int ticks) {
    Play play = mixed_battle(seed, soldiers, radio, side);
    const int agents = play.match->scenario.agent_count;
    Oracle oracle = {.world = play.world,
                     .agents = agents,
                     .sees = sk_alloc((size_t)agents, (size_t)agents),
                     .beliefs = sk_alloc((size_t)agents * (size_t)agents, sizeof(Belief))};
    for (bool goes_on = true; goes_on && ticks-- > 0; goes_on = sk_game_step(play.game)) {
        check_tick(&oracle);
    }
    free(oracle.sees);
    free(oracle.beliefs);
    play_close(&play);
    return oracle;
}

static void small_squads_follow_the_rules(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        assert_true(check_battle(seed, seed <= 2 ? 3 : 13, 8, 40, 300).remembered > 0);
    }
    // Many pairs are beyond each other's sight windows.
    assert_true(check_battle(5, 3, 8, 100, 300).remembered > 0);
}
FOR_EACH_ISA(small_squads_follow_the_rules)

static void crowds_follow_the_rules(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 2; seed++) {
        const Oracle oracle = check_battle(seed, 50, 8, 30, 100);
        assert_true(oracle.remembered > 0 && oracle.crowded_out > 0);
    }
    // Enough agents for several groups of boxes.
    assert_true(check_battle(1, 290, 8, 110, 4).remembered > 0);
    // The radios of some groups reach all of another.
    assert_true(check_battle(1, 130, 45, 60, 6).remembered > 0);
    // So dense that most groups know of many others.
    const Oracle dense = check_battle(2, 190, 8, 34, 8);
    assert_true(dense.remembered > 0 && dense.crowded_out > 0);
}
FOR_EACH_ISA(crowds_follow_the_rules)

// The large-game code orders slots by place, so it is compared here on one and the same state.
static void both_ways_of_finding_others_agree(void **state) {
    (void)state;
    Play few = play_shipped("arena", "bt", "random", false),
         crowd = play_shipped("arena", "bt", "random", false);
    crowd.world->scratch->is_large = true;
    void *snapshot = sk_alloc(sk_game_snapshot_size(few.game), 1);
    for (uint64_t game = 1; game <= 5; game++) {
        sk_game_reset(few.game, 1, game);
        for (bool goes_on = true; goes_on;) {
            sk_game_snapshot(few.game, snapshot);
            sk_game_restore(crowd.game, snapshot);
            for (int tick = 0; tick < 16 && goes_on; tick++) {
                goes_on = sk_game_step(few.game);
                sk_game_step(crowd.game);
            }
            assert_int_equal(sk_game_result(few.game).hash, sk_game_result(crowd.game).hash);
        }
    }
    free(snapshot);
    play_close(&few);
    play_close(&crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ISA_TESTS(small_squads_follow_the_rules),
        ISA_TESTS(crowds_follow_the_rules),
        cmocka_unit_test(both_ways_of_finding_others_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
