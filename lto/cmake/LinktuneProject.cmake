# Gives the optimised targets and their libraries their flags, once the whole
# project has been read. In this file, a "part" is an optimised target or one of
# its static or object libraries. A part's "users" are the optimised targets
# that link it.
#
# The flags are in Clang configuration files, which LinktuneFlags.cmake keeps up
# to date, so a new profile needs no new run of CMake. Clang reads such a file
# before its command line, so the project's own -g or -fno-lto wins.

function(_linktune_work_folder config out)
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/Linktune")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    string(APPEND folder "/${config}")
  endif()
  set(${out} "${folder}" PARENT_SCOPE)
endfunction()

# Sets out to the flags that the project gives a target, between spaces.
function(_linktune_own_flags target out)
  set(flags "")
  foreach(property COMPILE_FLAGS COMPILE_OPTIONS LINK_FLAGS LINK_OPTIONS)
    get_property(value TARGET ${target} PROPERTY ${property})
    list(APPEND flags "${value}")
  endforeach()
  _linktune_named_targets(${target} used LINK_LIBRARIES)
  foreach(library IN LISTS used)
    get_property(value TARGET ${library} PROPERTY INTERFACE_COMPILE_OPTIONS)
    list(APPEND flags "${value}")
  endforeach()
  get_property(directory TARGET ${target} PROPERTY BINARY_DIR)
  foreach(tool C CXX EXE_LINKER)
    foreach(config "" ${configs})
      string(TOUPPER "CMAKE_${tool}_FLAGS_${config}" variable)
      string(REGEX REPLACE "_$" "" variable ${variable})
      get_directory_property(value DIRECTORY "${directory}"
        DEFINITION ${variable})
      list(APPEND flags "${value}")
    endforeach()
  endforeach()
  string(REGEX REPLACE "[;:>]" " " flags " ${flags} ")
  set(${out} "${flags}" PARENT_SCOPE)
endfunction()

# Sets out to the parts that get full LTO. LLVM inlines nothing between a full
# and a thin object, so one part's choice spreads to all that it is linked with.
function(_linktune_choose_full_lto out)
  set(full "")
  foreach(part IN LISTS parts)
    _linktune_own_flags(${part} flags)
    if(flags MATCHES " -flto(=full|=auto|=jobserver)? ")
      list(APPEND full ${part})
    endif()
  endforeach()
  set(waiting "${full}")
  while(NOT waiting STREQUAL "")
    list(POP_BACK waiting part)
    foreach(other IN LISTS users_of_${part} parts_of_${part})
      if(NOT other IN_LIST full)
        list(APPEND full ${other})
        list(APPEND waiting ${other})
      endif()
    endforeach()
  endwhile()
  set(${out} "${full}" PARENT_SCOPE)
endfunction()

# Sets out to the name of the configuration file that compiles a part. It has a
# profile only if all the part's users want to rebuild with the same one.
function(_linktune_choose_compile_config part out)
  set(wishes "")
  foreach(user IN LISTS users_of_${part})
    get_property(mode TARGET ${user} PROPERTY LINKTUNE_MODE)
    get_property(profile TARGET ${user} PROPERTY LINKTUNE_PROFILE)
    if(mode STREQUAL "relink")
      set(profile none)
    endif()
    list(APPEND wishes "${profile}")
  endforeach()
  list(REMOVE_DUPLICATES wishes)
  list(LENGTH wishes count)

  set(${out} compile.cfg PARENT_SCOPE)
  if(count GREATER 1)
    list(JOIN users_of_${part} ", " users)
    message(STATUS "Linktune: ${part} gets its profile only at link time, as "
      "its users (${users}) differ in profile or mode")
  elseif(NOT wishes STREQUAL "none")
    list(GET users_of_${part} 0 user)
    set(${out} ${user}-compile.cfg PARENT_SCOPE)
  endif()
endfunction()

# Adds the target that writes the configuration files.
function(_linktune_add_flags_target)
  set(text "include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/\
LinktuneFlags.cmake]==])\nwrite_compile_config(compile.cfg \"\")\n")
  set(files "${folder}/compile.cfg")
  foreach(target IN LISTS targets)
    get_property(profile TARGET ${target} PROPERTY LINKTUNE_PROFILE)
    get_property(allocator TARGET ${target} PROPERTY LINKTUNE_ALLOCATOR)
    string(APPEND text
      "write_compile_config(${target}-compile.cfg [==[${profile}]==])\n"
      "write_link_config(${target} [==[${profile}]==] ${allocator})\n")
    list(APPEND files
      "${folder}/${target}-compile.cfg" "${folder}/${target}-link.cfg")
  endforeach()
  set(script "${CMAKE_BINARY_DIR}/CMakeFiles/Linktune/WriteFlags.cmake")
  file(WRITE "${script}" "${text}")

  add_custom_target(linktune-flags VERBATIM BYPRODUCTS ${files}
    COMMAND "${CMAKE_COMMAND}" -Dlinktune=$<TARGET_FILE:Linktune::linktune>
      "-Dfolder=${folder}" -P "${script}"
    COMMENT "Checking Linktune's plugin and profiles")

  get_property(built_here GLOBAL PROPERTY LINKTUNE_BUILT_HERE)
  if(built_here)
    add_dependencies(linktune-flags ${built_here})
    return()
  endif()
  # Editors and linters read compile_commands.json before anything is built.
  get_property(linktune TARGET Linktune::linktune PROPERTY IMPORTED_LOCATION)
  foreach(config IN LISTS configs)
    _linktune_work_folder(${config} folder)
    execute_process(COMMAND "${CMAKE_COMMAND}" "-Dlinktune=${linktune}"
      "-Dfolder=${folder}" -P "${script}"
      OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endfunction()

# Sets out to the options for a part that uses the named configuration file.
function(_linktune_options part name out)
  # With --config as a word of its own, ccache hashes the file.
  set(options "SHELL:--config \"${folder}/${name}\"")
  # In the file, this would lose to INTERPROCEDURAL_OPTIMIZATION's -flto=thin.
  if(part IN_LIST full)
    string(APPEND options " -flto=full")
  endif()
  set(${out} "${options}" PARENT_SCOPE)
endfunction()

function(_linktune_set_compile_flags part)
  _linktune_choose_compile_config(${part} name)
  _linktune_options(${part} ${name} options)
  if(part IN_LIST fat)
    string(APPEND options " -ffat-lto-objects")
  endif()
  target_compile_options(${part} BEFORE PRIVATE
    "$<$<AND:${optimised},$<COMPILE_LANGUAGE:C,CXX>>:${options}>")
  add_dependencies(${part} linktune-flags)
endfunction()

function(_linktune_set_link_flags target)
  _linktune_options(${target} ${target}-link.cfg options)
  foreach(part IN LISTS target parts_of_${target})
    if(part IN_LIST fat)
      string(APPEND options " -Wl,--fat-lto-objects")
      break()
    endif()
  endforeach()
  target_link_options(${target} PRIVATE
    "$<HOST_LINK:$<${clang_links}:${options}>>")
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS
    "${folder}/${target}-link.cfg")
endfunction()

# Makes every target that links one of the parts use LLD. Such a target, for
# example a unit test, must be able to read bitcode even if it is not optimised.
#
# Clang obeys the last --ld-path, or else the last -fuse-ld. A project may give
# those in LINKER_TYPE, in link options or among its libraries. Only the
# interface of the last library comes after all of them, so Linktune appends an
# interface library. Its flags are a single item, so that CMake cannot remove
# one as a duplicate of the project's.
function(_linktune_use_lld_where_needed)
  get_property(ld_path GLOBAL PROPERTY LINKTUNE_LD_PATH)
  add_library(Linktune::lld INTERFACE IMPORTED GLOBAL)
  set_property(TARGET Linktune::lld PROPERTY INTERFACE_LINK_LIBRARIES
    "$<${clang_links}:-fuse-ld=lld \"${ld_path}\">")
  foreach(target IN LISTS linked)
    _linktune_libraries_of(${target} libraries)
    foreach(part IN LISTS target libraries)
      if(part IN_LIST parts)
        set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES
          Linktune::lld)
        break()
      endif()
    endforeach()
  endforeach()
endfunction()

# Sets out to the libraries that another language's compiler links. Their
# objects are fat: machine code for that link, and bitcode for Linktune's.
function(_linktune_choose_fat_objects out)
  set(fat "")
  foreach(target IN LISTS linked)
    _linktune_foreign_link_language(${target} language)
    if(language)
      _linktune_libraries_of(${target} libraries)
      list(APPEND fat ${libraries})
    endif()
  endforeach()
  set(${out} "${fat}" PARENT_SCOPE)
endfunction()

# Sets out to the targets of linktune_optimize() that Clang links, and warns of
# the others.
function(_linktune_choose_targets out)
  get_property(asked GLOBAL PROPERTY LINKTUNE_TARGETS)
  set(targets "")
  foreach(target IN LISTS asked)
    _linktune_foreign_link_language(${target} language)
    if(language)
      message(WARNING "linktune_optimize(${target}): the target is linked as \
${language}, so none of it is optimised, not even its C and C++. To have Clang \
link it, set its LINKER_LANGUAGE to C or CXX.")
      set_property(TARGET ${target} PROPERTY LINKTUNE_LEFT_ALONE TRUE)
    else()
      list(APPEND targets ${target})
    endif()
  endforeach()
  set(${out} "${targets}" PARENT_SCOPE)
endfunction()

function(_linktune_note_foreign_sources part)
  _linktune_foreign_languages(foreign)
  foreach(language IN LISTS foreign)
    _linktune_languages_of(${part} languages)
    if(language IN_LIST languages)
      message(STATUS
        "Linktune: the ${language} sources of ${part} are not optimised")
    endif()
  endforeach()
endfunction()

function(_linktune_warn_if_unoptimised target)
  _linktune_own_flags(${target} flags)
  if(NOT flags MATCHES " -O([1-4sz]|fast)? ")
    message(WARNING "linktune_optimize(${target}): the target is compiled \
without optimisation, so a profile can do nothing for it. Configure with \
-DCMAKE_BUILD_TYPE=Release.")
  endif()
endfunction()

# The functions above read the variables that this one sets.
function(_linktune_set_up_project)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    set(configs "${CMAKE_CONFIGURATION_TYPES}")
  elseif(CMAKE_BUILD_TYPE)
    set(configs "${CMAKE_BUILD_TYPE}")
  else()
    set(configs None)
  endif()
  list(FILTER configs EXCLUDE REGEX "^(Debug|DEBUG|debug)$")
  if(NOT configs)
    message(STATUS "Linktune: leaving this Debug build alone")
    return()
  endif()
  set(optimised "$<NOT:$<CONFIG:Debug>>")
  set(clang_links "$<AND:${optimised},$<LINK_LANGUAGE:C,CXX>>")
  _linktune_work_folder($<CONFIG> folder)

  _linktune_linked_targets("${CMAKE_SOURCE_DIR}" linked)
  _linktune_choose_targets(targets)
  set(parts "")
  foreach(target IN LISTS targets)
    _linktune_warn_if_unoptimised(${target})
    _linktune_libraries_of(${target} parts_of_${target})
    foreach(part IN LISTS target parts_of_${target})
      list(APPEND parts ${part})
      list(APPEND users_of_${part} ${target})
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES parts)
  _linktune_choose_full_lto(full)
  _linktune_choose_fat_objects(fat)

  _linktune_add_flags_target()
  foreach(part IN LISTS parts)
    _linktune_note_foreign_sources(${part})
    _linktune_set_compile_flags(${part})
  endforeach()
  foreach(target IN LISTS targets)
    _linktune_set_link_flags(${target})
  endforeach()
  _linktune_use_lld_where_needed()
endfunction()
