# A script that runs as a build step, after a workload has succeeded. It
# replaces the file `profile` with the file `recording`, atomically.

cmake_policy(VERSION 3.25)

# As 'linktune record' does, follow symbolic links, even to a file that does not
# exist yet.
foreach(link RANGE 40)
  if(IS_SYMLINK "${profile}")
    cmake_path(GET profile PARENT_PATH folder)
    file(READ_SYMLINK "${profile}" next)
    cmake_path(APPEND folder "${next}" OUTPUT_VARIABLE profile)
  endif()
endforeach()

# The two may be on different file systems.
file(COPY_FILE "${recording}" "${profile}.new")
file(RENAME "${profile}.new" "${profile}")
file(REMOVE "${recording}")
message(STATUS "Linktune: the next build uses the new profile, ${profile}")
