#pragma once

#include "ai/brain/host.h"

#include <skirmish/brain.h>
