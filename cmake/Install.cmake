# darn finds its runtimes at ../lib/darn from its own folder. A wheel's two folders land in the same way.
set(programs bin)
set(data .)
if(SKBUILD)
    set(programs "${SKBUILD_SCRIPTS_DIR}")
    set(data "${SKBUILD_DATA_DIR}")
endif()

install(TARGETS darn DESTINATION "${programs}")
install(DIRECTORY "${PROJECT_BINARY_DIR}/runtime" DESTINATION "${data}/lib/darn" USE_SOURCE_PERMISSIONS
        DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(FILES README.md DESTINATION "${data}/share/doc/darn")
install(DIRECTORY docs examples DESTINATION "${data}/share/doc/darn")

# Has darn print a file of share/; the words after `path` are its arguments.
function(install_printed path)
    set(output "${PROJECT_BINARY_DIR}/share/${path}")
    get_filename_component(folder "${path}" DIRECTORY)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/${folder}")
    add_custom_command(OUTPUT "${output}" COMMAND darn ${ARGN} > "${output}" DEPENDS darn VERBATIM)
    install(FILES "${output}" DESTINATION "${data}/share/${folder}")
    set(printed ${printed} "${output}" PARENT_SCOPE)
endfunction()

install_printed(man/man1/darn.1 manual)
install_printed(bash-completion/completions/darn completion bash)
install_printed(zsh/site-functions/_darn completion zsh)
install_printed(fish/vendor_completions.d/darn.fish completion fish)
add_custom_target(printed_files ALL DEPENDS ${printed})

# The terms of what is linked in go with it.
foreach(package tree-sitter tree-sitter-python tree-sitter-c tree-sitter-java)
    FetchContent_GetProperties(${package} SOURCE_DIR folder)
    install(FILES "${folder}/LICENSE" DESTINATION "${data}/share/doc/darn/licences" RENAME ${package})
endforeach()
foreach(package IN LISTS static_packages)
    get_filename_component(terms "/usr/share/doc/${package}/copyright" REALPATH)
    install(FILES "${terms}" DESTINATION "${data}/share/doc/darn/licences" RENAME ${package} OPTIONAL)
endforeach()
