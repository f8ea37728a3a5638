// Quartiles by selection, without a sort.
#include "analysis/stats/quartiles.h"

#include "analysis/stats/missing.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

// Between the two nearest values, like GSL's quantiles, but without a sort.
static double quantile(double *values, size_t count, double share) {
    const double place = share * (double)(count - 1), past = place - floor(place);
    const double below = gsl_stats_select(values, 1, count, (size_t)place);
    const size_t next = (size_t)place + 1;
    // Selecting leaves the greater values after it.
    return past > 0 ? (1 - past) * below + past * gsl_stats_min(values + next, 1, count - next)
                    : below;
}

Quartiles quartiles_of(double *values, size_t count) {
    if (count == 0) {
        return (Quartiles){MISSING, MISSING, MISSING};
    }
    const double median = quantile(values, count, 0.5), low = quantile(values, count, 0.25);
    return (Quartiles){median, low, quantile(values, count, 0.75)};
}
