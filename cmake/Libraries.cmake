# The system's libraries, as `system_libraries`. Those in `static_packages` are linked in.
set(remedy "on Debian or Ubuntu, 'scripts/install-packages build' installs all that is missing")

find_package(PkgConfig)
if(NOT PKG_CONFIG_FOUND)
    message(FATAL_ERROR "darn needs pkg-config; ${remedy}")
endif()
find_package(Threads REQUIRED)
set(system_libraries "")

function(require_headers prefix module package)
    pkg_check_modules(${prefix} ${module})
    if(NOT ${prefix}_FOUND)
        message(FATAL_ERROR "darn needs ${package}; ${remedy}")
    endif()
endfunction()

macro(require_library name package is_static)
    if(${is_static})
        find_library(${name}_library NAMES lib${name}.a ${name} HINTS ${${name}_LIBRARY_DIRS})
        list(APPEND static_packages ${package})
    else()
        find_library(${name}_library NAMES ${name} HINTS ${${name}_LIBRARY_DIRS})
    endif()
    if(NOT ${name}_library)
        message(FATAL_ERROR "darn needs ${package}; ${remedy}")
    endif()
    list(APPEND system_libraries "${${name}_library}")
    list(APPEND system_headers ${${name}_INCLUDE_DIRS})
endmacro()

require_headers(jansson jansson libjansson-dev)
require_headers(sqlite3 sqlite3 libsqlite3-dev)
require_headers(expat expat libexpat1-dev)
require_headers(CURL libcurl libcurl4-openssl-dev) # it is loaded when a model is asked
require_headers(PYTHON python3 python3-dev)

require_library(jansson libjansson-dev DARN_STATIC)
require_library(sqlite3 libsqlite3-dev DARN_STATIC)
require_library(expat libexpat1-dev DARN_STATIC)
require_library(stemmer libstemmer-dev ON) # so that `darn run` has no more to load
list(APPEND system_libraries Threads::Threads m ${CMAKE_DL_LIBS})
