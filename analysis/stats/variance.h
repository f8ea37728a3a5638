// The variance of results that come in strata, and in clusters: the games that share their luck.
#pragma once

#include <stddef.h>
#include <stdint.h>

// One stratum: the results, from 0 to 1, of one matchup in one scenario.
typedef struct {
    const float *scores;
    const uint32_t *clusters; // of each score, all different; NULL if no luck is shared
    size_t count;
    const float *lengths; // of each score's games; may be NULL
} Series;

// The variance of a total, estimated twice from the residuals within strata.
typedef struct {
    double clustered;   // holds whatever the correlation, but is noisy with few clusters
    double independent; // steady, but holds only without correlation
} Variances;

// The summary of stratified, clustered results that intervals are made from.
typedef struct {
    size_t count;   // of clusters, which are independent of each other
    size_t results; // in all of them
    size_t largest; // results in one cluster
    size_t strata;  // those of a single result count as one together
    double mean;
    double outcome_size; // of one win: 1, or less where a result averages several samples
    Variances variances;
    double binomial_variance; // the variance of the total, were every result 0 or 1 and independent
    double
        length_design_effect; // the design effect of the games' lengths, or 0 if they don't show it
} Spread;

// Clusters are numbered below `cluster_count`.
Spread spread_of(const Series *series, size_t series_count, size_t cluster_count);

// Fills `residuals` with each score's distance from its stratum's mean, series after series,
// scaled so that their squares add up to an unbiased variance. Sets all but the variances.
Spread spread_residuals(const Series *series, size_t series_count, size_t cluster_count,
                        double *residuals);

// The one variance that an interval uses, and how far it can be trusted.
typedef struct {
    double variance;             // of the total
    double degrees_of_freedom;   // for Student's t; 0 if the results can't show how they vary
    double design_effect;        // how many results tend to move as one; 1 or more
    double unseen_design_effect; // a cautious one, for outcomes that have not occurred yet
} Uncertainty;

// Weighs the two variances by what the clusters can tell.
Uncertainty spread_uncertainty(const Spread *spread);
