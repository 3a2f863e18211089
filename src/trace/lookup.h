/* lookup.h: functions and frames as a person names them. Any end of a name will do: `add#2`, `Cart.add#2`,
 * `cart.py:add#2` and `shop.cart.Cart.add#-1`. An error lists what may have been meant. */
#pragma once

#include "trace/frames.h"

/* Every function of that name that was called. */
bool lookup_routines(Arena *arena, const Frames *frames, Str name, Routines *out, Error *err);
bool routines_contain(const Routines *routines, const Routine *routine);
/* Without a number it is the first call. */
bool lookup_frame(Arena *arena, const Frames *frames, Str name, uint32_t *out, Error *err);
