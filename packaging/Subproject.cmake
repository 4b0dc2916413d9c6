# Stops the settings of an enclosing project from applying to Linktune's
# targets. A plugin that was built with that project's sanitizers or C++ library
# would not load into Clang. With its postfix or output folder, the command
# would not find the plugin. Only the flags of the build type are kept.

foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES
    LINK_DIRECTORIES LINK_LIBRARIES LINK_OPTIONS)
  set_property(DIRECTORY PROPERTY ${property} "")
endforeach()

foreach(setting CXX_FLAGS EXE_LINKER_FLAGS MODULE_LINKER_FLAGS CXX_CLANG_TIDY)
  set(CMAKE_${setting} "")
endforeach()
foreach(setting COMPILE_WARNING_AS_ERROR INTERPROCEDURAL_OPTIMIZATION
    UNITY_BUILD)
  set(CMAKE_${setting} OFF)
endforeach()

foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
  string(TOUPPER ${config} config)
  set(CMAKE_${config}_POSTFIX "")
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_${config} OFF)
  unset(CMAKE_LIBRARY_OUTPUT_DIRECTORY_${config})
  unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY_${config})
endforeach()
