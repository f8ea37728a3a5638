// The median and quartiles of a sample.
#pragma once

#include <stddef.h>

typedef struct {
    double median, low, high;
} Quartiles;

// Reorders the values. NaN when there are none.
Quartiles quartiles_of(double *values, size_t count);
