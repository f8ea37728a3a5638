#pragma once

#include <skirmish/steer.h>
