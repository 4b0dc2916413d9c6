# Writes the Clang configuration files of a project, at the start of each build.
#
# Each file holds digests of the plugin and the profile, and is rewritten only
# if it would change. So whatever depends on it is rebuilt exactly when their
# contents change. Timestamps would not work: an upgrade or a 'mv' can put an
# older file in place, and a rule cannot depend on a profile that does not exist
# yet.
#
# The script that includes this must have `linktune`, the path of the command,
# and `folder`, where the files go.

cmake_policy(VERSION 3.25)

function(ask_linktune out)
  execute_process(COMMAND "${linktune}" config ${ARGN} OUTPUT_VARIABLE answer
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${out} "${answer}" PARENT_SCOPE)
endfunction()

function(quote word out)
  string(REGEX REPLACE "[\\\\\"]" "\\\\\\0" word "${word}")
  set(${out} "\"${word}\"" PARENT_SCOPE)
endfunction()

function(write_config file flags profile)
  set(text "# Plugin: ${plugin_digest}\n-flto=thin\n${flags}\n")
  if(EXISTS "${profile}")
    file(SHA1 "${profile}" digest)
    quote("-fprofile-sample-use=${profile}" flag)
    string(APPEND text "# Profile: ${digest}\n${flag}\n")
  endif()
  file(CONFIGURE OUTPUT "${file}" CONTENT "@text@" @ONLY)
endfunction()

function(write_compile_config name profile)
  set(file "${folder}/${name}")
  # List the file in the depfile, so that the build tool tracks it like a
  # header.
  quote("-fdepfile-entry=${file}" entry)
  write_config("${file}" "${cflags}\n-Xclang ${entry}" "${profile}")
endfunction()

# An optional third argument names an allocator.
function(write_link_config target profile)
  if(NOT EXISTS "${profile}")
    message(STATUS "Linktune: ${target} has no profile yet, at ${profile}")
  endif()
  list(TRANSFORM ARGN PREPEND --allocator= OUTPUT_VARIABLE allocator)
  ask_linktune(ldflags --ldflags --remarks "${folder}/${target}-remarks"
    ${allocator})
  write_config("${folder}/${target}-link.cfg" "${ldflags}" "${profile}")
endfunction()

ask_linktune(cflags --cflags)
# Inside a configuration file, Clang treats the path after --config as relative,
# so include the file with @ instead.
string(REGEX REPLACE "^('?)--config=" "\\1@" cflags "${cflags}")
ask_linktune(plugin --plugin)
file(SHA1 "${plugin}" plugin_digest)
