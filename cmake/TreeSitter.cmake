# tree-sitter and its grammars, from their npm archives: Debian's runtime is too old and has no grammars.
include(FetchContent)
if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
endif()

set(DARN_DOWNLOADS "${PROJECT_SOURCE_DIR}/build/downloads"
    CACHE PATH "Where npm archives are kept; fill it beforehand to build offline")

# Unpacks an npm package and sets `folder` to where it is.
function(fetch_npm_package name version sha256 folder)
    set(archive "${DARN_DOWNLOADS}/${name}-${version}.tgz")
    if(NOT EXISTS "${archive}")
        file(MAKE_DIRECTORY "${DARN_DOWNLOADS}")
        execute_process(COMMAND npm pack --ignore-scripts --loglevel=error "${name}@${version}"
                        WORKING_DIRECTORY "${DARN_DOWNLOADS}" OUTPUT_QUIET RESULT_VARIABLE failure)
        if(failure)
            message(FATAL_ERROR "'npm pack ${name}@${version}' failed (${failure}); or put its archive at ${archive}")
        endif()
    endif()
    FetchContent_Declare(${name} URL "${archive}" URL_HASH SHA256=${sha256} SOURCE_SUBDIR no-cmake-project)
    FetchContent_MakeAvailable(${name})
    set(${folder} "${${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

fetch_npm_package(tree-sitter 0.25.1 07aeba8dd71630e7e72b2d4ca3bd2680c3471824100cc5ebff44e78a6ed0b6d3 package)
set(library "${package}/vendor/tree-sitter/lib")
add_library(tree_sitter STATIC "${library}/src/lib.c")
target_include_directories(tree_sitter SYSTEM PUBLIC "${library}/include" PRIVATE "${library}/src")
target_compile_definitions(tree_sitter PRIVATE _DEFAULT_SOURCE)

fetch_npm_package(tree-sitter-python 0.25.0 63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096 package)
add_library(tree_sitter_python STATIC "${package}/src/parser.c" "${package}/src/scanner.c")
target_include_directories(tree_sitter_python PRIVATE "${package}/src")

fetch_npm_package(tree-sitter-c 0.24.1 8e9ecd7687665d2fa1b3c07fbd1f4380b7d285850d6954629e2156e1b757451e package)
add_library(tree_sitter_c STATIC "${package}/src/parser.c")
target_include_directories(tree_sitter_c PRIVATE "${package}/src")

fetch_npm_package(tree-sitter-java 0.23.5 6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6 package)
add_library(tree_sitter_java STATIC "${package}/src/parser.c")
target_include_directories(tree_sitter_java PRIVATE "${package}/src")
