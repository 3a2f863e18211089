# The builds that look for darn's own faults.
if(DARN_CHECKED OR DARN_FUZZ)
    target_compile_definitions(engine PUBLIC DARN_SANITIZE)
    target_compile_options(engine PUBLIC -O1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(engine PUBLIC -fsanitize=address,undefined)
endif()

if(DARN_FUZZ)
    # An empty list has no array, and clang objects to adding 0 to its null pointer. C2y and GCC allow that.
    target_compile_options(engine PUBLIC -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow -Wno-pass-failed)
endif()

add_library(checked_hooks OBJECT tests/checked/hooks.c tests/checked/forks.c)
target_compile_definitions(checked_hooks PRIVATE DARN_REPORTS="${PROJECT_BINARY_DIR}/reports")
if(DARN_CHECKED)
    target_compile_options(engine PUBLIC --coverage)
    # Static, since only then does UBSan heed its log_path, and may another library be preloaded.
    target_link_options(engine PUBLIC --coverage -static-libasan -static-libubsan)
    target_link_libraries(darn PRIVATE checked_hooks)
    target_link_options(darn PRIVATE -Wl,--wrap=_exit)
    foreach(library python_native python_recorder)
        target_compile_options(${library} PRIVATE --coverage)
        target_link_options(${library} PRIVATE --coverage)
    endforeach()
    # These two stand in for the calls that counts are written with, so all their lines count as not run.
    foreach(library python_journal c_runtime)
        target_compile_options(${library} PRIVATE -ftest-coverage)
    endforeach()
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/reports")
endif()
