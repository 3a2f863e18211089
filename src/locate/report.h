/* report.h: the lines that a bug report was found to bear on. */
#pragma once

#include "parts/parts.h"

extern const Locator locator_report;
