// Comparisons of small groups of independent measurements, such as the searches of each method.
#pragma once

#include "analysis/stats/score.h"

typedef struct {
    const double *values;
    size_t count; // at least 2
} Group;

typedef struct {
    double value;
    Interval interval;
} Estimate;

// Student's 95% interval.
Estimate group_mean(Group group);
// A weighted sum of the groups' means, with Welch's interval, which allows unequal variances. By
// Bonferroni's correction, `family` such intervals hold together 95 times in 100.
Estimate groups_contrast(const Group *groups, const double *weights, size_t count, size_t family);
// The share of all variance that lies between groups of one size: the intraclass correlation, with
// its 95% interval from the F distribution. NaN if nothing varies.
Estimate groups_variance_share(const Group *groups, size_t count);
