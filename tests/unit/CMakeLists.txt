pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB tests CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS tests)
    get_filename_component(name "${source}" NAME_WE)
    add_executable(${name} "${source}" support.c)
    target_link_libraries(${name} PRIVATE engine PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endforeach()
