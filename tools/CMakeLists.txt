add_executable(linktune Config.cpp Doctor.cpp Installation.cpp Main.cpp)
target_compile_definitions(linktune PRIVATE
  LINKTUNE_LIBDIR="${LINKTUNE_LIBDIR}"
  LINKTUNE_VERSION="${PROJECT_VERSION}")
target_link_libraries(linktune PRIVATE LinktuneCommon LLVM)
install(TARGETS linktune)

add_subdirectory(backend)
add_subdirectory(convert)
add_subdirectory(import)
add_subdirectory(record)
add_subdirectory(report)
