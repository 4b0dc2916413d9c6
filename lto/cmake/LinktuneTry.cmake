# Defines the target <target>-try, which runs 'linktune try' on the project.
#
# That command configures a copy of the project with this build's settings, and
# with LINKTUNE_TRY set in the environment. In that trial build,
# linktune_optimize() adds no flags, because the trial's compilers already have
# them. It only adds targets that run the workloads.

# Adds the targets that run the workloads, in the trial's copy of the project.
function(_linktune_add_workload_targets target train test)
  foreach(workload train test)
    if(NOT ${workload} STREQUAL "")
      _linktune_command("${${workload}}" command)
      add_custom_target(${target}-try-${workload} VERBATIM COMMAND ${command})
      add_dependencies(${target}-try-${workload} ${target})
    endif()
  endforeach()
  # Build every target that the workloads name beforehand, so that the trial
  # does not time a compile.
  add_custom_target(${target}-try-build)
  add_dependencies(${target}-try-build ${target})
  set_property(TARGET ${target}-try-build PROPERTY LINKTUNE_WORDS
    "${train};${test}")
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY \
[==[${CMAKE_SOURCE_DIR}]==] CALL _linktune_build_named_targets ${target}-try-build)")
endfunction()

function(_linktune_build_named_targets builder)
  get_property(words TARGET ${builder} PROPERTY LINKTUNE_WORDS)
  string(REGEX MATCHALL "\\$<TARGET_[A-Z_]+:[^<>,]+" expressions "${words}")
  list(TRANSFORM expressions REPLACE "^\\$<TARGET_[A-Z_]+:" "")
  foreach(name IN LISTS words expressions)
    if(TARGET "${name}")
      add_dependencies(${builder} "${name}")
    endif()
  endforeach()
endfunction()

# Sets out to `word`, quoted for the shell.
function(_linktune_quote word out)
  string(REPLACE "'" "'\\''" word "${word}")
  set(${out} "'${word}'" PARENT_SCOPE)
endfunction()

# Writes the settings of this build as a script for 'cmake -C'. It leaves out
# the compilers, and turns this build's paths into the trial's.
function(_linktune_write_settings)
  set(text "")
  get_property(names DIRECTORY PROPERTY CACHE_VARIABLES)
  list(FILTER names EXCLUDE REGEX "^CMAKE_(C|CXX)_COMPILER(_ARG1|_LAUNCHER)?$")
  foreach(name IN LISTS names)
    get_property(type CACHE "${name}" PROPERTY TYPE)
    if(type MATCHES "^(INTERNAL|STATIC)$")
      continue()
    endif()
    string(REPLACE UNINITIALIZED STRING type ${type})
    get_property(value CACHE "${name}" PROPERTY VALUE)
    # Redirect paths to the trial's copy. An existing file in the build folder
    # is an input and keeps its path, but any other path there may be an output.
    set(folders SOURCE)
    if(IS_DIRECTORY "${value}" OR NOT EXISTS "${value}")
      list(PREPEND folders BINARY)
    endif()
    string(REGEX REPLACE "[\\\\\"$]" "\\\\\\0" value "${value}")
    foreach(folder IN LISTS folders)
      string(REPLACE "${CMAKE_${folder}_DIR}/" "\${CMAKE_${folder}_DIR}/" value
        "${value}/")
      string(REGEX REPLACE "/$" "" value "${value}")
    endforeach()
    string(APPEND text "set([==[${name}]==] \"${value}\" CACHE ${type} \"\")\n")
  endforeach()
  # Not under CMakeFiles: if the build folder is inside the source folder, the
  # trial reads this file from its copy, which has no CMakeFiles.
  file(WRITE "${CMAKE_BINARY_DIR}/LinktuneSettings.cmake" "${text}")
endfunction()

function(_linktune_add_try_target target profile allocator train test)
  if(train STREQUAL "")
    _linktune_guard(guard fails=1
      "To try ${target}, give linktune_optimize() a TRAIN command.")
    add_custom_target(${target}-try COMMAND ${guard} VERBATIM)
    return()
  endif()

  set(settings "${CMAKE_BINARY_DIR}/LinktuneSettings.cmake")
  # Give the trial's build folder the same place relative to the sources, so
  # that a workload's relative paths still work.
  cmake_path(RELATIVE_PATH CMAKE_BINARY_DIR BASE_DIRECTORY "${CMAKE_SOURCE_DIR}"
    OUTPUT_VARIABLE folder)
  if(folder MATCHES "^\\.\\.(/|$)")
    set(folder linktune-try-build)
  endif()
  _linktune_quote("${folder}" folder)
  _linktune_quote("${CMAKE_COMMAND}" cmake)
  _linktune_quote("${CMAKE_GENERATOR}" generator)
  set(make "${cmake} --build ${folder} --config '$<CONFIG>'")
  set(run "${make} --target ${target}-try")
  set(timed test)
  if(test STREQUAL "")
    set(timed train)
  endif()

  set(options "")
  foreach(language CXX C)
    if(CMAKE_${language}_COMPILER_ID AND NOT CMAKE_${language}_COMPILER_ARG1)
      set(options "--cc=${CMAKE_${language}_COMPILER}")
    endif()
  endforeach()
  if(allocator)
    list(APPEND options --allocator=${allocator})
  endif()
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

  _linktune_guard(not_debug fails=$<CONFIG:Debug>
    "Linktune leaves Debug builds alone. Try ${target} in a Release build.")
  # Unset Make's variables, so that the trial does not use this build's
  # jobserver.
  add_custom_target(${target}-try VERBATIM USES_TERMINAL
    WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
    COMMAND ${not_debug}
    COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MAKELEVEL
      "LINKTUNE_SETTINGS=${settings}"
      $<TARGET_FILE:Linktune::linktune> try ${options} ${LINKTUNE_TRY_OPTIONS}
      --build "${cmake} -G ${generator} -C \"$LINKTUNE_SETTINGS\" -S . \
-B ${folder} && ${run}-build --parallel ${cores}"
      --train "${run}-train" --test "${run}-${timed}"
      -o "${CMAKE_CURRENT_BINARY_DIR}/${target}-try.results"
      --json "${CMAKE_CURRENT_BINARY_DIR}/${target}-try.results/try.json"
      "--project-profile=${profile}"
    COMMENT "Trying Linktune on ${target}")
  get_property(built_here GLOBAL PROPERTY LINKTUNE_BUILT_HERE)
  if(built_here)
    add_dependencies(${target}-try ${built_here})
  endif()
endfunction()
