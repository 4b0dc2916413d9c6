# Writes the clang configuration files beside the plugin, which is named by
# plugin_path. It runs after each link of the plugin, for the new build ID.

execute_process(COMMAND ${readelf} --notes ${plugin_path}
  OUTPUT_VARIABLE notes COMMAND_ERROR_IS_FATAL ANY)
if(NOT notes MATCHES "Build ID: ([0-9a-f]+)")
  message(FATAL_ERROR "${plugin_path} has no build ID")
endif()
set(build_id ${CMAKE_MATCH_1})

cmake_path(GET plugin_path FILENAME plugin)
cmake_path(GET plugin_path STEM stem)
cmake_path(REMOVE_EXTENSION plugin_path OUTPUT_VARIABLE base)
foreach(step compile link)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${step}.cfg.in ${base}-${step}.cfg
    @ONLY)
endforeach()
# Clang obeys the last -g option, and reads a configuration file before its
# command line. So 'linktune config' prints the name of this file in place of
# the flag, and the user's own -g wins wherever it is on the command line.
file(WRITE ${base}-lines.cfg "-gline-tables-only\n")
file(WRITE ${base}.cfg "@${stem}-compile.cfg\n@${stem}-link.cfg\n")
