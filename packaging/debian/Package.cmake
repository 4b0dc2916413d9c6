# CPack's settings for linktune-N.deb.

set(major ${LLVM_VERSION_MAJOR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME linktune-${major})
set(CPACK_PACKAGE_CONTACT "The Linktune project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "profile-guided optimisation at link time, for Clang ${major}")
set(CPACK_PACKAGE_DESCRIPTION "\
Linktune records where a C or C++ program spends its time, and optimises it
for that when it is linked. It needs no instrumented build, hardware branch
counters or patched compiler.

This package has the command, the plugin for Clang and LLD ${major}, and the
CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Stage.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The package can depend only on Debian's LLVM. Any other must stay in the
# folder that it was in for this build.
if(LLVM_TOOLS_BINARY_DIR STREQUAL "/usr/lib/llvm-${major}/bin")
  set(CPACK_LINKTUNE_DEBIAN_LLVM ON)
  # llvm-N has llvm-profgen, and an archiver that reads this Clang's bitcode.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "clang-${major}, lld-${major}, llvm-${major}")
endif()
set(CPACK_DEBIAN_PACKAGE_PROVIDES linktune)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cargo, cmake (>= 3.25), linux-perf")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
foreach(script postinst postrm prerm)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${script}.in ${script} @ONLY)
  list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
    ${CMAKE_CURRENT_BINARY_DIR}/${script})
endforeach()

include(CPack)
