# Embeds each of src/model/prompts/*.txt in a C source, whose path is left in `prompts_source`.
file(GLOB prompt_files CONFIGURE_DEPENDS src/model/prompts/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${prompt_files})

set(prompt_rows "")
foreach(prompt_file IN LISTS prompt_files)
    get_filename_component(prompt_name "${prompt_file}" NAME_WE)
    file(READ "${prompt_file}" prompt_bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" prompt_bytes "${prompt_bytes}")
    string(APPEND prompt_rows "    {\"${prompt_name}\", \"${prompt_bytes}\"},\n")
endforeach()

set(prompts_source "${CMAKE_BINARY_DIR}/embedded_prompts.c")
file(CONFIGURE OUTPUT "${prompts_source}" @ONLY CONTENT [[
#include "model/prompts.h"

const NamedText embedded_prompts[] = {
@prompt_rows@    {0},
};
]])
