// CMA-ES, after Hansen, "The CMA Evolution Strategy: A Tutorial", 2016: finds a maximum in the unit
// cube. It goes by ranks alone, so scores need only be comparable within a generation.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct CmaEs CmaEs;

// Points a generation: more than usual, which averages out noise.
size_t cma_es_population(size_t dimensions);

CmaEs *cma_es_create(const double *start, size_t dimensions, uint64_t seed);
void cma_es_destroy(CmaEs *cma_es);

// The next generation, point after point; valid until the next call.
const double *cma_es_ask(CmaEs *cma_es);
void cma_es_tell(CmaEs *cma_es, const double *scores);
// The centre of the next generation.
const double *cma_es_mean(const CmaEs *cma_es);
