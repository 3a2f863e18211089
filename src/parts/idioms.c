#include "parts/idioms.h"

const Sign *idioms_sign(const Idioms *idioms, Str text) {
    for (const Sign *sign = idioms->signs; sign->text; sign++)
        if (str_is(text, sign->text))
            return sign;
    return NULL;
}
