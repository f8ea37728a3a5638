#pragma once

#include <skirmish/math.h>
