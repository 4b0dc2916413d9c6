# The plugin, with ThreadSanitizer in the files that touch what back ends share.
# The rest is the ordinary build's. These are linked first, so their copy of an
# inline function is the one that is kept.
set(shared
  lto/Link.cpp
  lto/ModuleJob.cpp
  lto/host/LLVMOptions.cpp
  plugin/analysis/counts/LineSamples.cpp
  plugin/passes/explain/ExplainDefinitionsPass.cpp
  plugin/passes/counts/RematchPass.cpp
  plugin/passes/counts/SamplesPass.cpp
  plugin/passes/counts/SummaryPass.cpp
  plugin/profile/Match.cpp
  plugin/profile/Outline.cpp
  plugin/profile/Rematch.cpp
  plugin/profile/SampleProfile.cpp
  plugin/profile/Slice.cpp)
list(JOIN shared | replaced)
list(TRANSFORM shared PREPEND ${PROJECT_SOURCE_DIR}/)
string(REPLACE "lto/" "/" replaced "${replaced}")

add_library(LinktuneTSan MODULE EXCLUDE_FROM_ALL ${shared})
target_compile_options(LinktuneTSan PRIVATE
  -fsanitize=thread -O0 -gline-tables-only)
target_link_libraries(LinktuneTSan PRIVATE
  "$<FILTER:$<TARGET_OBJECTS:LinktunePlugin>,EXCLUDE,${replaced}>"
  LinktunePasses LinktunePlan)
get_target_property(headers LinktuneAnalysis PRECOMPILE_HEADERS)
target_precompile_headers(LinktuneTSan PRIVATE ${headers})
add_dependencies(LinktuneTSan LinktunePlugin)
set_target_properties(LinktuneTSan PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
