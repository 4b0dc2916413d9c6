add_executable(linktune
  Config.cpp Doctor.cpp Flags.cpp Help.cpp Installation.cpp Main.cpp
  Process.cpp ProfileOutput.cpp Scratch.cpp)
add_executable(Linktune::linktune ALIAS linktune)
# The file is linktune-N, as it links the libLLVM of that version.
set_target_properties(linktune PROPERTIES
  VERSION ${LLVM_VERSION_MAJOR} INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_definitions(linktune PRIVATE
  LINKTUNE_LIBDIR="${LINKTUNE_LIBDIR}"
  LINKTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(linktune PRIVATE
  LinktuneCommon LinktuneRemarks LLVM)

add_subdirectory(support)
add_subdirectory(backend)
add_subdirectory(convert)
add_subdirectory(import)
add_subdirectory(record)
add_subdirectory(report)
add_subdirectory(check)
add_subdirectory(try)
add_subdirectory(cargo)

# Cargo runs `cargo linktune` under this name.
add_custom_command(TARGET linktune POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E create_symlink
    linktune $<TARGET_FILE_DIR:linktune>/cargo-linktune)
