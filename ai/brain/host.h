#pragma once

#include "sim/expr/vocabulary.h"
