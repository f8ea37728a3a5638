#pragma once

#include <skirmish/env.h>
