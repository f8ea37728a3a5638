// The flocking showcase: each of the three weights does its part.
#include "tests/unit/support/playing.h"

enum {
    GAMES = 6,
    FISH = 40
};

typedef struct {
    float gap;        // to the nearest other fish, in metres
    float agreement;  // the cosine between its heading and that fish's
    float neighbours; // other fish within 3 m
} School;

static void add_fish(School *school, const SkPose *poses, const SkPose *fish) {
    const float share = 1.0f / (GAMES * FISH);
    const SkPose *nearest = fish == poses ? poses + 1 : poses;
    for (const SkPose *other = poses; other < poses + FISH; other++) {
        const float distance = other == fish ? INFINITY : sk_distance(fish->at, other->at);
        nearest = distance < sk_distance(fish->at, nearest->at) ? other : nearest;
        school->neighbours += distance < 3 ? share : 0;
    }
    school->gap += share * sk_distance(fish->at, nearest->at);
    school->agreement += share * sk_dot(fish->facing, nearest->facing);
}

// Means over the fish, as the games end.
static School school_of(const char *brain) {
    Play play = play_shipped("school", brain, NULL, false);
    assert_int_equal(play.match->scenario.agent_count, FISH);
    School school = {0};
    for (uint64_t number = 1; number <= GAMES; number++) {
        SkPose poses[FISH];
        play_out(&play, 1, number);
        sk_game_poses(play.game, poses);
        for (const SkPose *fish = poses; fish < poses + FISH; fish++) {
            add_fish(&school, poses, fish);
        }
    }
    play_close(&play);
    return school;
}

static void each_weight_does_its_part(void **state) {
    (void)state;
    const School usual = school_of("fish");
    assert_true(usual.agreement > 0.85f);
    assert_true(school_of("fish(alignment=0)").agreement < usual.agreement - 0.2f);
    assert_true(school_of("fish(separation=0)").gap < 0.7f * usual.gap);
    assert_true(school_of("fish(cohesion=0)").neighbours < 0.7f * usual.neighbours);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_weight_does_its_part)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
