# What is installed, and the Debian package. The name of every file or of its
# folder holds LLVM's major version, so one prefix can serve several.

include(GNUInstallDirs)

set(name linktune-${LLVM_VERSION_MAJOR})
set(stem ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/Linktune-${LLVM_VERSION_MAJOR})

# The command finds the rest by a fixed path, so these folders are not options.
install(TARGETS linktune DESTINATION bin)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/cargo-linktune DESTINATION bin)
install(TARGETS LinktunePlugin LinktuneBackendHook
  DESTINATION ${LINKTUNE_LIBDIR})
install(FILES ${stem}.cfg ${stem}-compile.cfg ${stem}-link.cfg
  ${stem}-lines.cfg DESTINATION ${LINKTUNE_LIBDIR})
if(TARGET linktune-sandbox)
  install(TARGETS linktune-agent linktune-sandbox
    DESTINATION ${LINKTUNE_LIBDIR})
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/${LINKTUNE_CMAKEDIR}/
  DESTINATION ${LINKTUNE_CMAKEDIR})

configure_file(${PROJECT_SOURCE_DIR}/tools/linktune.1.in ${name}.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.1
  DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The manual keeps the layout of the source tree, so that its links hold.
set(manual ${CMAKE_INSTALL_DATAROOTDIR}/doc/${name})
install(FILES ../README.md ../BUILD.md ../CHANGELOG.md ../CONTRIBUTING.md
  DESTINATION ${manual})
install(DIRECTORY ../docs DESTINATION ${manual})
install(DIRECTORY ../llvm-patches DESTINATION ${manual} PATTERN check EXCLUDE)

install(CODE "set(man_folder [==[${CMAKE_INSTALL_MANDIR}/man1]==])")
install(SCRIPT LinkNewest.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(debian/Package.cmake)
endif()
