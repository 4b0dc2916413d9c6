# The CMake package. It is put together in the build tree, where it can be used
# as it stands, and installed from there.

set(package ${PROJECT_BINARY_DIR}/${LINKTUNE_CMAKEDIR})
foreach(module Config Fail Flags Graph Keep Languages Optimize Project
    Toolchain Try)
  set(file Linktune${module}.cmake)
  configure_file(${file} ${package}/${file} COPYONLY)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/LinktuneConfigVersion.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

# A project that encloses this one uses the targets that are being built.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(GLOBAL PROPERTY LINKTUNE_VERSIONS ${LLVM_VERSION_MAJOR})
  set_property(GLOBAL PROPERTY LINKTUNE_BUILT_HERE linktune LinktunePlugin)
  include(LinktuneOptimize.cmake)
endif()
