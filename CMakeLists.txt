cmake_minimum_required(VERSION 3.18)
project(darn VERSION 0.1.0 LANGUAGES C)

option(DARN_SANITIZE "Build the engine and its tests with ASan and UBSan" OFF)
option(DARN_TESTS "Build the unit tests" ON)
option(DARN_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(DARN_WARNINGS -Wall -Wextra $<$<BOOL:${DARN_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
find_package(Threads REQUIRED)
find_library(STEMMER NAMES libstemmer.a stemmer REQUIRED) # static, so that `darn run` has no more to load
pkg_check_modules(CURL REQUIRED libcurl) # only its headers: it is loaded when a model is asked
include(cmake/TreeSitter.cmake)
include(cmake/Embed.cmake)
embed(prompts src/model/prompts/*.txt)
embed(styles src/report/web/*.css)
embed(behaviours src/report/web/*.js)
embed(scripts src/batch/*.sh)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/main\\.c$")
add_library(engine STATIC ${engine_sources} ${embedded_sources})
target_include_directories(engine PUBLIC src PRIVATE runtime ${CURL_INCLUDE_DIRS})
target_compile_definitions(engine PUBLIC _GNU_SOURCE DARN_VERSION="${PROJECT_VERSION}")
target_compile_options(engine PUBLIC ${DARN_WARNINGS} -Wshadow -Wstrict-prototypes -Wmissing-prototypes)
target_link_libraries(engine PUBLIC PkgConfig::JANSSON PkgConfig::SQLITE PkgConfig::EXPAT Threads::Threads m ${CMAKE_DL_LIBS}
                      ${STEMMER} tree_sitter tree_sitter_python tree_sitter_c tree_sitter_java)
file(GLOB nn_sources CONFIGURE_DEPENDS src/nn/*.c)
set_source_files_properties(${nn_sources} PROPERTIES COMPILE_OPTIONS
                            "-O3;-fopenmp-simd;-ffp-contract=fast;-fno-math-errno;-fno-trapping-math")
if(DARN_SANITIZE)
    target_compile_options(engine PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(engine PUBLIC -fsanitize=address,undefined)
endif()

add_executable(darn src/cli/main.c)
target_link_libraries(darn PRIVATE engine)
install(TARGETS darn DESTINATION bin)

file(GLOB runtimes CONFIGURE_DEPENDS cmake/*Runtime.cmake)
foreach(runtime IN LISTS runtimes)
    include("${runtime}")
endforeach()

if(DARN_TESTS)
    enable_testing()
    add_subdirectory(tests/unit)
    foreach(bench oracle networks)
        add_executable(bench_${bench} bench/${bench}.c)
        target_link_libraries(bench_${bench} PRIVATE engine)
    endforeach()
endif()
