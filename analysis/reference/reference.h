// The reference page, from the tables that the engine reads.
#pragma once

#include "sim/expr/vocabulary.h"

#include <stdio.h>

// As Markdown.
void reference_write(FILE *out, const SkHost *host);
