/* agent.h: a model that works by itself, an action a turn: it searches, reads, runs commands, debugs and edits. */
#pragma once

#include "parts/parts.h"

extern const Generator generator_agent;
