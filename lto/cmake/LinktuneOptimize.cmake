# linktune_optimize(<target> [PROFILE <file>] [MODE relink|rebuild]
#                   [ALLOCATOR mimalloc|jemalloc] [TRAIN <command>...]
#                   [TEST <command>...])
#
# See docs/guide/cmake.md. A call checks its arguments, stores them in
# properties of the target, and adds the targets that record, report and try.
# LinktuneProject.cmake sets the flags later, when every library is known.

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/LinktuneGraph.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LinktuneLanguages.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LinktuneProject.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LinktuneToolchain.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/LinktuneTry.cmake")

function(linktune_optimize name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROFILE;MODE;ALLOCATOR"
    "TRAIN;TEST")
  _linktune_check_arguments(${ARGN})
  _linktune_check_target()
  if(DEFINED ENV{LINKTUNE_TRY})
    _linktune_add_workload_targets(${target} "${arg_TRAIN}" "${arg_TEST}")
    return()
  endif()

  if(NOT DEFINED arg_MODE)
    set(arg_MODE relink)
  endif()
  set(profile "${CMAKE_CURRENT_BINARY_DIR}/${target}.prof")
  if(DEFINED arg_PROFILE)
    cmake_path(ABSOLUTE_PATH arg_PROFILE NORMALIZE OUTPUT_VARIABLE profile)
  endif()
  if(IS_DIRECTORY "${profile}")
    _linktune_refuse("PROFILE must name a file, and '${profile}' is a folder.")
  endif()
  set_target_properties(${target} PROPERTIES
    LINKTUNE_MODE ${arg_MODE} LINKTUNE_PROFILE "${profile}"
    LINKTUNE_ALLOCATOR "${arg_ALLOCATOR}")

  _linktune_add_record_target(${target} "${profile}" "${arg_TRAIN}")
  _linktune_add_report_target(${target} "${profile}")
  _linktune_add_try_target(${target} "${profile}" "${arg_ALLOCATOR}"
    "${arg_TRAIN}" "${arg_TEST}")

  get_property(earlier GLOBAL PROPERTY LINKTUNE_TARGETS SET)
  if(NOT earlier)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
      CALL _linktune_set_up_project)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}"
      CALL _linktune_write_settings)
  endif()
  set_property(GLOBAL APPEND PROPERTY LINKTUNE_TARGETS ${target})
endfunction()

# The next three functions read the variables of linktune_optimize().

function(_linktune_refuse why)
  message(FATAL_ERROR "linktune_optimize(${name}): ${why}")
endfunction()

function(_linktune_check_arguments)
  foreach(keyword PROFILE MODE ALLOCATOR TRAIN TEST)
    if(keyword IN_LIST ARGN AND "${arg_${keyword}}" STREQUAL "")
      _linktune_refuse("${keyword} needs a value.")
    endif()
  endforeach()
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 word)
    _linktune_refuse(
      "'${word}' is not PROFILE, MODE, ALLOCATOR, TRAIN or TEST.")
  elseif(DEFINED arg_MODE AND NOT arg_MODE MATCHES "^(rebuild|relink)$")
    _linktune_refuse("MODE is rebuild or relink, not '${arg_MODE}'.")
  elseif(DEFINED arg_ALLOCATOR AND NOT arg_ALLOCATOR MATCHES "^(mi|je)malloc$")
    _linktune_refuse(
      "ALLOCATOR is mimalloc or jemalloc, not '${arg_ALLOCATOR}'.")
  elseif(DEFINED arg_PROFILE AND arg_PROFILE MATCHES "\\$<")
    _linktune_refuse("PROFILE cannot hold a generator expression.")
  endif()
  # With a shell operator, only the first command would be recorded, and its
  # failure could be hidden.
  foreach(keyword TRAIN TEST)
    foreach(operator "|" "||" "&&")
      if(operator IN_LIST arg_${keyword})
        _linktune_refuse("${keyword} is one command, so it cannot hold \
'${operator}'. Use a script, or: ${keyword} sh -c \"...\"")
      endif()
    endforeach()
  endforeach()
endfunction()

# Checks the target, and sets `target` to its name with any alias resolved.
function(_linktune_check_target)
  if(NOT TARGET "${name}")
    _linktune_refuse("there is no such target; call add_executable() first.")
  endif()
  _linktune_real_name(${name} target)
  get_target_property(directory ${target} BINARY_DIR)
  get_target_property(imported ${target} IMPORTED)
  get_target_property(mode ${target} LINKTUNE_MODE)
  get_target_property(type ${target} TYPE)
  if(imported)
    _linktune_refuse("the target is imported, so this build does not link it.")
  elseif(NOT type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    _linktune_refuse("Linktune works at link time, so name the executable or \
shared library. It reaches their static and object libraries.")
  elseif(DEFINED arg_ALLOCATOR AND NOT type STREQUAL "EXECUTABLE")
    _linktune_refuse("an allocator serves a whole process, so give ALLOCATOR \
for the executable.")
  elseif(mode)
    _linktune_refuse("it was called for this target before.")
  endif()
  _linktune_check_toolchain("${directory}" major problem)
  if(problem)
    _linktune_refuse("${problem}")
  endif()
  set(target ${target} PARENT_SCOPE)
endfunction()

# Sets out to a command that fails with a message, on a condition that
# LinktuneFail.cmake knows.
function(_linktune_guard out condition why)
  set(${out} "${CMAKE_COMMAND}" "-D${condition}" "-Dwhy=${why}"
    -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LinktuneFail.cmake" PARENT_SCOPE)
endfunction()

# Sets out to a workload's command. Its first word may name a target, even one
# that is added later.
function(_linktune_command words out)
  if(words MATCHES "^([A-Za-z0-9_.:+-]+)(;.*)?$")
    set(word ${CMAKE_MATCH_1})
    set(words "$<$<TARGET_EXISTS:${word}>:$<TARGET_FILE:${word}>>\
$<$<NOT:$<TARGET_EXISTS:${word}>>:${word}>${CMAKE_MATCH_2}")
  endif()
  set(${out} "${words}" PARENT_SCOPE)
endfunction()

function(_linktune_add_record_target target profile train)
  if(train STREQUAL "")
    _linktune_guard(guard fails=1 "To record ${target}, give \
linktune_optimize() a TRAIN command, or run: \
linktune record -o '${profile}' -- COMMAND")
    add_custom_target(${target}-record COMMAND ${guard} VERBATIM)
    return()
  endif()

  _linktune_command("${train}" train)
  _linktune_guard(not_debug fails=$<CONFIG:Debug>
    "A Debug build makes a poor profile. Record ${target} in a Release build.")
  cmake_path(GET profile PARENT_PATH folder)
  # 'linktune record' writes what it saw even if the workload fails.
  set(recording "${CMAKE_CURRENT_BINARY_DIR}/${target}-recording.prof")
  add_custom_target(${target}-record VERBATIM USES_TERMINAL
    COMMAND ${not_debug}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND Linktune::linktune record -o "${recording}" -- ${train}
    COMMAND "${CMAKE_COMMAND}" "-Drecording=${recording}" "-Dprofile=${profile}"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/LinktuneKeep.cmake"
    COMMENT "Recording ${target}")
  add_dependencies(${target}-record ${target})
endfunction()

function(_linktune_add_report_target target profile)
  _linktune_guard(not_debug fails=$<CONFIG:Debug>
    "Linktune leaves Debug builds alone. Report on a Release build.")
  _linktune_guard(by_clang
    "fails=$<BOOL:$<TARGET_PROPERTY:${target},LINKTUNE_LEFT_ALONE>>"
    "There is nothing to report: ${target} is not linked as C or C++.")
  _linktune_guard(has_profile "needs=${profile}"
    "There is no profile to report on. Build ${target}-record first.")
  _linktune_work_folder($<CONFIG> folder)
  set(remarks "${folder}/${target}-remarks")
  set(page "${CMAKE_CURRENT_BINARY_DIR}/${target}-report.html")
  add_custom_target(${target}-report VERBATIM USES_TERMINAL
    COMMAND ${not_debug}
    COMMAND ${by_clang}
    COMMAND ${has_profile}
    COMMAND Linktune::linktune report "${remarks}"
    COMMAND Linktune::linktune report -o "${page}" "${remarks}"
    COMMENT "Writing ${page}")
  add_dependencies(${target}-report ${target})
endfunction()
