/* sources.h: suspects all the code alike, where the tests give no coverage and nothing better is known. */
#pragma once

#include "parts/parts.h"

extern const Locator locator_sources;
