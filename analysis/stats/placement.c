// Finds a rating and its interval by testing each whole rating, and picks the next opponent.
#include "analysis/stats/placement.h"

#include <math.h>

// How far past the anchors the search goes. Elo predicts a score within 1e-5 of 0 or 1 there.
enum {
    MARGIN_ELO = 2000
};

void anchors_around(const Anchor *anchors, size_t count, double elo, bool only_met,
                    Share shares[2]) {
    size_t below = count, above = count;
    for (size_t i = 0; i < count && above == count; i++) {
        if (anchors[i].count > 0 || !only_met) {
            *(anchors[i].elo <= elo ? &below : &above) = i;
        }
    }
    below = below < count ? below : above;
    above = above < count ? above : below;
    const double span = anchors[above].elo - anchors[below].elo;
    const double upper = span > 0 ? (elo - anchors[below].elo) / span : 0;
    shares[0] = (Share){below, 1 - upper};
    shares[1] = (Share){above, upper};
}

// How much more the player scored than a rating predicts.
typedef struct {
    double value;
    Interval interval;
} Surplus;

// The two intervals add in quadrature, on each side: Zou and Donner's recovery of variances.
static Surplus surplus_at(const Anchor *anchors, size_t count, int elo) {
    Share shares[2];
    anchors_around(anchors, count, elo, true, shares);
    double value = 0, down = 0, up = 0;
    for (const Share *share = shares; share < shares + 2; share++) {
        const Anchor *anchor = &anchors[share->anchor];
        const Interval interval = anchor->estimate.interval;
        const double score = bounded_score(anchor->estimate.score, anchor->count);
        value += share->weight * (score - score_of_elo(elo - anchor->elo));
        down = hypot(down, share->weight * fmax(score - interval.low, 0));
        up = hypot(up, share->weight * fmax(interval.high - score, 0));
    }
    return (Surplus){value, {value - down, value + up}};
}

// The lowest rating whose surplus, or its interval's lower end, is gone. Beyond the anchors the
// surplus only falls, and within them it may rise again.
static int lowest_without_surplus(const Anchor *anchors, size_t count, int from, bool of_interval) {
    for (int elo = from;; elo++) {
        const Surplus surplus = surplus_at(anchors, count, elo);
        if ((of_interval ? surplus.interval.low : surplus.value) <= 0) {
            return elo;
        }
    }
}

Rating place_among(const Anchor *anchors, size_t count) {
    const int least = anchors[0].elo - MARGIN_ELO, most = anchors[count - 1].elo + MARGIN_ELO;
    const int low = lowest_without_surplus(anchors, count, least, true);
    const int elo = lowest_without_surplus(anchors, count, low, false);
    int high = most;
    while (high > elo && surplus_at(anchors, count, high).interval.high < 0) {
        high--;
    }
    return (Rating){elo, {low > least ? low : -HUGE_VAL, high < most ? high : HUGE_VAL}};
}

// Results go to the anchors around the rating and around its interval's ends, in proportion to
// their weights there. The first go to the middle anchor.
size_t next_anchor(const Anchor *anchors, size_t count) {
    size_t results = 0, best = (count - 1) / 2;
    for (size_t i = 0; i < count; i++) {
        results += anchors[i].count;
    }
    if (results == 0) {
        return best;
    }
    const Rating rating = place_among(anchors, count);
    const double places[] = {rating.elo, rating.elo, rating.interval.low, rating.interval.high};
    Share shares[2 * sizeof places / sizeof *places];
    const size_t share_count = sizeof shares / sizeof *shares;
    for (size_t i = 0; i < share_count; i += 2) {
        anchors_around(anchors, count, places[i / 2], false, &shares[i]);
    }
    double greatest_need = 0;
    for (size_t anchor = 0; anchor < count; anchor++) {
        double weight = 0;
        for (const Share *share = shares; share < shares + share_count; share++) {
            weight += share->anchor == anchor ? share->weight : 0;
        }
        const double need = weight / ((double)anchors[anchor].count + 1);
        best = need > greatest_need ? anchor : best;
        greatest_need = fmax(greatest_need, need);
    }
    return best;
}
