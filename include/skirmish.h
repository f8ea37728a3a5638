// Skirmish as a library, for C and C++: brains, pathfinders, steering, and games stepped from
// outside. Build with `pkg-config --cflags --libs skirmish`; docs/api/embedding.md is the guide.
#pragma once

#include <skirmish/base.h>
#include <skirmish/batch.h>
#include <skirmish/brain.h>
#include <skirmish/env.h>
#include <skirmish/forward.h>
#include <skirmish/host.h>
#include <skirmish/math.h>
#include <skirmish/method.h>
#include <skirmish/nav.h>
#include <skirmish/plugin.h>
#include <skirmish/steer.h>
#include <string.h>
