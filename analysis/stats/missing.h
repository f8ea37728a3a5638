// MISSING, a figure that has no value; test for it with isnan(). Tables show a dash, and JSON null.
#pragma once

#include <math.h>

// A figure that has no value; test for it with isnan(). Tables show a dash, and JSON null.
#define MISSING ((double)NAN)
