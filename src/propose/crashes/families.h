/* families.h: the families of templates, a file each. Each proposes what suits the site, which is often nothing.
 * docs/confidence.md says where their priors come from. */
#pragma once

#include "propose/crashes/site.h"

void family_lookup(const Site *site);
void family_slice(const Site *site);
void family_guard_condition(const Site *site);
void family_guard_value(const Site *site);
void family_guard_return(const Site *site);
void family_guard_continue(const Site *site);
void family_guard_skip(const Site *site);
void family_guard_assign(const Site *site);
void family_or_default(const Site *site);
void family_optional_argument(const Site *site);
void family_member_default(const Site *site);
void family_widen_catch(const Site *site);
void family_narrow_catch(const Site *site);
void family_convert(const Site *site);
void family_pass_through(const Site *site);
void family_near_name(const Site *site);
void family_pass_keyword(const Site *site);
void family_near_key(const Site *site);
void family_initialise(const Site *site);
void family_origin(const Site *site);
void family_unpack(const Site *site);
void family_arrays(const Site *site);
void family_small_edit(const Site *site);
void family_relax_check(const Site *site);
