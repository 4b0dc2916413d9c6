# Finds the languages of targets, for projects that have more than C and C++.
#
# A Fortran or CUDA compiler can link neither with Clang's flags nor with
# bitcode. So the language of a link decides how its C and C++ are compiled.
# CMake chooses that language only after the flags are set, and this file
# follows its rules to tell which it will be.

# Sets out to a variable's value in the directory of a target.
function(_linktune_variable_of target variable out)
  get_property(directory TARGET ${target} PROPERTY BINARY_DIR)
  get_directory_property(value DIRECTORY "${directory}" DEFINITION ${variable})
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Sets out to the enabled languages that are not C, C++ or assembly.
function(_linktune_foreign_languages out)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages EXCLUDE REGEX "^(C|CXX|ASM.*|RC|NONE)$")
  set(${out} "${languages}" PARENT_SCOPE)
endfunction()

# Sets out to the languages of the sources that follow, in `target`. A source in
# a generator expression counts, whatever the condition.
function(_linktune_languages_of_sources target out)
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  foreach(language IN LISTS enabled)
    _linktune_variable_of(${target} CMAKE_${language}_SOURCE_FILE_EXTENSIONS
      extensions)
    foreach(extension IN LISTS extensions)
      set("language_of_.${extension}" ${language})
    endforeach()
  endforeach()

  get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
  set(languages "")
  foreach(source IN LISTS ARGN)
    string(REGEX REPLACE "^\\$<.*:|>+$" "" source "${source}")
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}")
    cmake_path(GET source EXTENSION LAST_ONLY extension)
    get_source_file_property(language "${source}" TARGET_DIRECTORY ${target}
      LANGUAGE)
    if(NOT language)
      set(variable "language_of_${extension}")
      set(language "${${variable}}")
    endif()
    list(APPEND languages ${language})
  endforeach()
  set(${out} "${languages}" PARENT_SCOPE)
endfunction()

# Sets out to the languages that a target is compiled from.
function(_linktune_languages_of target out)
  get_property(known GLOBAL PROPERTY LINKTUNE_LANGUAGES_OF_${target} SET)
  if(NOT known)
    get_property(imported TARGET ${target} PROPERTY IMPORTED)
    if(imported)
      get_property(configs TARGET ${target} PROPERTY IMPORTED_CONFIGURATIONS)
      list(TRANSFORM configs PREPEND _)
      set(languages "")
      foreach(config "" ${configs})
        string(TOUPPER IMPORTED_LINK_INTERFACE_LANGUAGES${config} property)
        get_property(more TARGET ${target} PROPERTY ${property})
        list(APPEND languages ${more})
      endforeach()
    else()
      get_property(sources TARGET ${target} PROPERTY SOURCES)
      _linktune_reached_by(${target} reached)
      foreach(library IN LISTS reached)
        get_property(more TARGET ${library} PROPERTY INTERFACE_SOURCES)
        list(APPEND sources ${more})
      endforeach()
      _linktune_languages_of_sources(${target} languages ${sources})
    endif()
    list(REMOVE_DUPLICATES languages)
    set_property(GLOBAL PROPERTY LINKTUNE_LANGUAGES_OF_${target} "${languages}")
  endif()
  get_property(languages GLOBAL PROPERTY LINKTUNE_LANGUAGES_OF_${target})
  set(${out} "${languages}" PARENT_SCOPE)
endfunction()

# Sets out to the languages that compete to link a target: those of its own
# objects, and those of its archives that propagate, as C++ and CUDA do.
function(_linktune_link_candidates target out)
  _linktune_languages_of(${target} candidates)
  _linktune_named_targets(${target} direct LINK_LIBRARIES SOURCES)
  _linktune_reached_by(${target} reached)
  foreach(library IN LISTS reached)
    get_property(type TARGET ${library} PROPERTY TYPE)
    if(NOT type MATCHES "^(STATIC|OBJECT|UNKNOWN)_LIBRARY$")
      continue()
    endif()
    _linktune_languages_of(${library} languages)
    foreach(language IN LISTS languages)
      _linktune_variable_of(${target}
        CMAKE_${language}_LINKER_PREFERENCE_PROPAGATES propagates)
      if(propagates OR (type STREQUAL "OBJECT_LIBRARY"
                        AND library IN_LIST direct))
        list(APPEND candidates ${language})
      endif()
    endforeach()
  endforeach()
  set(${out} "${candidates}" PARENT_SCOPE)
endfunction()

# Sets out to the language that links a target, or to nothing if Clang does.
function(_linktune_foreign_link_language target out)
  set(${out} "" PARENT_SCOPE)
  _linktune_foreign_languages(foreign)
  if(NOT foreign)
    return()
  endif()
  get_property(chosen TARGET ${target} PROPERTY LINKER_LANGUAGE)
  if(NOT chosen)
    _linktune_link_candidates(${target} candidates)
    set(highest -1)
    foreach(language IN LISTS candidates)
      _linktune_variable_of(${target} CMAKE_${language}_LINKER_PREFERENCE rank)
      if(rank GREATER highest)
        set(highest ${rank})
        set(chosen ${language})
      endif()
    endforeach()
  endif()
  if(chosen IN_LIST foreign)
    set(${out} ${chosen} PARENT_SCOPE)
  endif()
endfunction()
