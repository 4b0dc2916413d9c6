add_custom_target(LinktuneFuzzReplay)
add_library(LinktuneReplayMain OBJECT EXCLUDE_FROM_ALL Replay.cpp)
target_link_libraries(LinktuneReplayMain PRIVATE LinktuneCommon)

# add_fuzzer(NAME SOURCE INSTRUMENT FILE... [LIBRARIES TARGET...])
#
# fuzz-NAME has libFuzzer, and sanitizers in SOURCE and each FILE, which is
# named from the top of the tree. The LIBRARIES supply the rest. replay-NAME is
# an ordinary program that runs saved inputs.
function(add_fuzzer name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "INSTRUMENT;LIBRARIES")
  list(TRANSFORM arg_INSTRUMENT PREPEND ${PROJECT_SOURCE_DIR}/)
  set(sanitize -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${source} ${arg_INSTRUMENT})
  target_compile_options(fuzz-${name} PRIVATE
    ${sanitize} -O1 -gline-tables-only)
  target_link_options(fuzz-${name} PRIVATE ${sanitize})
  # Or clang-tidy would read these files twice.
  set_target_properties(fuzz-${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  add_executable(replay-${name} EXCLUDE_FROM_ALL ${source})
  if(NOT arg_LIBRARIES)
    target_sources(replay-${name} PRIVATE ${arg_INSTRUMENT})
  endif()
  target_link_libraries(replay-${name} PRIVATE LinktuneReplayMain)
  add_dependencies(LinktuneFuzzReplay replay-${name})

  foreach(target fuzz-${name} replay-${name})
    target_link_libraries(${target} PRIVATE
      ${arg_LIBRARIES} LinktuneCommon LLVM)
    set_target_properties(${target} PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  endforeach()
endfunction()

add_fuzzer(summary SummaryFuzzer.cpp
  INSTRUMENT plugin/profile/Summary.cpp
  LIBRARIES LinktuneProfile)
add_fuzzer(profile ProfileFuzzer.cpp
  INSTRUMENT
    plugin/profile/BinaryProfile.cpp
    plugin/profile/SampleProfile.cpp
    plugin/profile/Scale.cpp
    plugin/profile/Slice.cpp
    plugin/profile/TextProfile.cpp
  LIBRARIES LinktuneProfile)
add_fuzzer(remarks RemarksFuzzer.cpp
  INSTRUMENT
    tools/report/Builder.cpp
    tools/report/CallSites.cpp
    tools/report/JSON.cpp
    tools/report/RemarkFiles.cpp
    tools/report/Text.cpp
    tools/report/Weights.cpp
    tools/report/Wording.cpp
  LIBRARIES LinktuneReport)
add_fuzzer(command CommandFuzzer.cpp
  INSTRUMENT
    lto/plan/LinkerCommand.cpp
    lto/plan/LinkerFiles.cpp
    lto/plan/LinkerScript.cpp)
add_fuzzer(perf-script PerfScriptFuzzer.cpp
  INSTRUMENT tools/import/PerfLine.cpp tools/import/PerfScript.cpp)
