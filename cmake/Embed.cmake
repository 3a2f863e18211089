# Makes a C source that has the files matching a glob as `const NamedText embedded_TABLE[]`, named without their
# extensions and followed by a zeroed row. It adds the source to `embedded_sources`.
function(embed table glob)
    file(GLOB files CONFIGURE_DEPENDS "${glob}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(rows "")
    foreach(file IN LISTS files)
        get_filename_component(name "${file}" NAME_WE)
        file(READ "${file}" bytes HEX)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
        string(APPEND rows "    {\"${name}\", \"${bytes}\"},\n")
    endforeach()

    set(source "${CMAKE_BINARY_DIR}/embedded_${table}.c")
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "base/str.h"

const NamedText embedded_@table@[] = {
@rows@    {0},
};
]])
    set(embedded_sources ${embedded_sources} "${source}" PARENT_SCOPE)
endfunction()
