# A script that runs as a build step. It fails with the message `why` if `fails`
# is true, or if the file `needs` is missing.

if(fails OR (DEFINED needs AND NOT EXISTS "${needs}"))
  message(FATAL_ERROR "${why}")
endif()
