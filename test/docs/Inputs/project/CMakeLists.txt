cmake_minimum_required(VERSION 3.25)
project(App C)
add_executable(app main.c digest.c)
set(LINKTUNE_TRY_OPTIONS --time-limit 0.5 CACHE STRING "")
