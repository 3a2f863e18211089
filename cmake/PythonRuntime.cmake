# What runs inside the user's Python. It is never sanitised: it must load into any interpreter.
set(runtime_source "${PROJECT_SOURCE_DIR}/runtime/python")
set(runtime_output "${PROJECT_BINARY_DIR}/runtime/python")

add_custom_target(python_runtime ALL
    COMMAND "${CMAKE_COMMAND}" "-DFROM=${runtime_source}" "-DTO=${runtime_output}"
            -P "${PROJECT_SOURCE_DIR}/cmake/MirrorPython.cmake"
    VERBATIM)

file(GLOB native_sources CONFIGURE_DEPENDS "${runtime_source}/native/*.c")
if(native_sources)
    pkg_check_modules(PYTHON REQUIRED python3)
    add_library(python_native MODULE ${native_sources})
    set_target_properties(python_native PROPERTIES
        PREFIX "" OUTPUT_NAME _darn SUFFIX .abi3.so C_VISIBILITY_PRESET hidden
        LIBRARY_OUTPUT_DIRECTORY "${runtime_output}")
    target_compile_definitions(python_native PRIVATE _GNU_SOURCE Py_LIMITED_API=0x03080000)
    target_compile_options(python_native PRIVATE ${DARN_WARNINGS})
    target_include_directories(python_native PRIVATE "${PROJECT_SOURCE_DIR}/src")
    target_include_directories(python_native SYSTEM PRIVATE ${PYTHON_INCLUDE_DIRS})
endif()

install(DIRECTORY "${PROJECT_BINARY_DIR}/runtime" DESTINATION lib/darn USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
