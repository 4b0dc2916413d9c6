# Runs last in an installation. Points the names without a version at the files
# for the newest LLVM in the prefix, whichever was installed first.

function(link_newest folder ending)
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  # The prefix itself may be relative.
  cmake_path(ABSOLUTE_PATH folder)
  set(base "$ENV{DESTDIR}${folder}/linktune")
  foreach(major 22 19)
    if(EXISTS "${base}-${major}${ending}")
      file(CREATE_LINK linktune-${major}${ending} "${base}${ending}" SYMBOLIC)
      break()
    endif()
  endforeach()
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/linktune${ending}")
  list(REMOVE_DUPLICATES CMAKE_INSTALL_MANIFEST_FILES)
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}"
    PARENT_SCOPE)
endfunction()

link_newest(bin "")
link_newest("${man_folder}" .1)
