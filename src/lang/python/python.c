#include "lang/python/python.h"

const Language lang_python = {
    .name = "python",
    .live = &python_live,
};
