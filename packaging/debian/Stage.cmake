# Runs on the files that CPack has gathered, before it packs them.

if(CPACK_GENERATOR STREQUAL "DEB")
  set(usr "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")
  # No two packages may own one file, so update-alternatives makes these links.
  file(REMOVE "${usr}/bin/linktune" "${usr}/bin/cargo-linktune"
    "${usr}/share/man/man1/linktune.1")
  # Through the run path, libLLVM resolves to a symbolic link in llvm-N-dev, and
  # dpkg-shlibdeps may then miss the library's own package.
  if(CPACK_LINKTUNE_DEBIAN_LLVM)
    file(RPATH_REMOVE FILE "${usr}/bin/${CPACK_PACKAGE_NAME}")
  endif()
  execute_process(
    COMMAND gzip -9n "${usr}/share/man/man1/${CPACK_PACKAGE_NAME}.1"
    COMMAND_ERROR_IS_FATAL ANY)
endif()
