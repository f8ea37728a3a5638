// CMA-ES, after Hansen, "The CMA Evolution Strategy: A Tutorial", 2016: finds a maximum in the unit
// cube. It goes by ranks alone, so scores need only be comparable within a generation.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Evolution Evolution;

// Points a generation: more than usual, which averages out noise.
size_t evolution_population(size_t dimensions);

Evolution *evolution_create(const double *start, size_t dimensions, uint64_t seed);
void evolution_destroy(Evolution *evolution);

// The next generation, point after point; valid until the next call.
const double *evolution_ask(Evolution *evolution);
void evolution_tell(Evolution *evolution, const double *scores);
// The centre of the next generation.
const double *evolution_mean(const Evolution *evolution);
