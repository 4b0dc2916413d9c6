# Writes the Clang configuration files of a project, as each build starts.
#
# A file holds digests of the plugin and the profile, and is written only if it
# would change. So what depends on it is made again just when their contents
# change. Times would not do: an upgrade or a 'mv' can put an older file in
# place, and a rule cannot depend on a profile that does not exist yet.
#
# The script that includes this is given `linktune`, the command, and `folder`.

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
  # The build tool learns of the file as it does of a header.
  quote("-fdepfile-entry=${file}" entry)
  write_config("${file}" "${cflags}\n-Xclang ${entry}" "${profile}")
endfunction()

# An allocator may follow.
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
# Inside a configuration file, Clang takes the path of --config for relative.
string(REGEX REPLACE "^('?)--config=" "\\1@" cflags "${cflags}")
ask_linktune(plugin --plugin)
file(SHA1 "${plugin}" plugin_digest)
