# The reader and the worker are only copied: building darn needs no Prolog.
set(runtime_source "${PROJECT_SOURCE_DIR}/runtime/prolog")
file(GLOB_RECURSE prolog_runtime_files CONFIGURE_DEPENDS RELATIVE "${runtime_source}" "${runtime_source}/*")
foreach(name IN LISTS prolog_runtime_files)
    configure_file("${runtime_source}/${name}" "${PROJECT_BINARY_DIR}/runtime/prolog/${name}" COPYONLY)
endforeach()
