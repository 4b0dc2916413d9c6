# A step of a build. It stops it with the message `why`, if `fails` is true or
# the file `needs` is missing.

if(fails OR (DEFINED needs AND NOT EXISTS "${needs}"))
  message(FATAL_ERROR "${why}")
endif()
