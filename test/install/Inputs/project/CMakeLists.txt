cmake_minimum_required(VERSION 3.25)
project(App C)

if(URL)
  include(FetchContent)
  FetchContent_Declare(Linktune GIT_REPOSITORY ${URL} GIT_TAG main)
  # This is for the program alone, and must not reach Linktune's own build.
  add_compile_options(-O2 -Werror=padded)
  FetchContent_MakeAvailable(Linktune)
else()
  find_package(Linktune REQUIRED)
endif()

add_library(step STATIC step.c)
add_executable(app main.c)
target_link_libraries(app PRIVATE step)
linktune_optimize(app MODE relink TRAIN app)
