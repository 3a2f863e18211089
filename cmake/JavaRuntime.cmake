# What runs inside the user's JVM. It goes out as source, and darn compiles it at first use: building needs no JDK.
set(runtime_source "${PROJECT_SOURCE_DIR}/runtime/java")
set(runtime_output "${PROJECT_BINARY_DIR}/runtime/java")

file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS RELATIVE "${runtime_source}" "${runtime_source}/*")
file(REMOVE_RECURSE "${runtime_output}")
foreach(name IN LISTS java_sources)
    configure_file("${runtime_source}/${name}" "${runtime_output}/${name}" COPYONLY)
endforeach()
