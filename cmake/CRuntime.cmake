# What is loaded into the user's compiler and test programs. It is never sanitised, for the same reason as Python's.
set(runtime_source "${PROJECT_SOURCE_DIR}/runtime/c")
set(runtime_output "${PROJECT_BINARY_DIR}/runtime/c")

file(GLOB c_runtime_sources CONFIGURE_DEPENDS "${runtime_source}/*.c")
add_library(c_runtime MODULE ${c_runtime_sources})
set_target_properties(c_runtime PROPERTIES
    PREFIX "" OUTPUT_NAME darn C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${runtime_output}")
target_compile_definitions(c_runtime PRIVATE _GNU_SOURCE)
target_compile_options(c_runtime PRIVATE ${DARN_WARNINGS})
configure_file("${runtime_source}/prelude.h" "${runtime_output}/prelude.h" COPYONLY)
