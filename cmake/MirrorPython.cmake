# Makes the Python files under TO the same as those under FROM. Unchanged files keep their times, and so their bytecode.
file(GLOB_RECURSE wanted RELATIVE "${FROM}" "${FROM}/boot/*.py" "${FROM}/darn_*/*.py")
file(GLOB_RECURSE stale RELATIVE "${TO}" "${TO}/*.py")

foreach(name IN LISTS wanted)
    configure_file("${FROM}/${name}" "${TO}/${name}" COPYONLY)
    list(REMOVE_ITEM stale "${name}")
endforeach()
foreach(name IN LISTS stale)
    file(REMOVE "${TO}/${name}")
endforeach()
