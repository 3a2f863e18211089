# What runs inside the user's Python. It is never sanitised: it must load into any interpreter.
set(runtime_source "${PROJECT_SOURCE_DIR}/runtime/python")
set(runtime_output "${PROJECT_BINARY_DIR}/runtime/python")

add_custom_target(python_runtime ALL
    COMMAND "${CMAKE_COMMAND}" "-DFROM=${runtime_source}" "-DTO=${runtime_output}"
            -P "${PROJECT_SOURCE_DIR}/cmake/MirrorPython.cmake"
    VERBATIM)

# A runtime that cannot write its bytecode would compile itself at each crash. pip does this for a wheel.
find_program(python_program python3)
if(python_program AND NOT SKBUILD)
    add_custom_command(TARGET python_runtime POST_BUILD
        COMMAND "${python_program}" -m compileall -q "${runtime_output}" VERBATIM)
endif()

# The sources are a folder's, and any that follow.
function(add_python_library target folder output)
    file(GLOB sources CONFIGURE_DEPENDS "${runtime_source}/${folder}/*.c")
    get_filename_component(output_folder "${runtime_output}/${output}" DIRECTORY)
    get_filename_component(output_name "${output}" NAME)
    add_library(${target} MODULE ${sources} ${ARGN})
    set_target_properties(${target} PROPERTIES
        PREFIX "" OUTPUT_NAME "${output_name}" C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${output_folder}")
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE Py_LIMITED_API=0x03080000)
    target_compile_options(${target} PRIVATE ${DARN_WARNINGS})
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_include_directories(${target} SYSTEM PRIVATE ${PYTHON_INCLUDE_DIRS})
endfunction()

add_python_library(python_native native _darn.abi3)

add_python_library(python_journal journal journal)
target_link_libraries(python_journal PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

set(shared_with_recorder bounds.c files.c filter.c layout.c project.c)
list(TRANSFORM shared_with_recorder PREPEND "${runtime_source}/native/")
add_python_library(python_recorder recorder darn_trace/native.abi3
                   ${shared_with_recorder} "${PROJECT_SOURCE_DIR}/src/base/sockets.c")

# Each traced call passes through several of its files.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(python_recorder PRIVATE -flto)
    target_link_options(python_recorder PRIVATE -flto)
endif()
