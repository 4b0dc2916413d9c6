# A step of a build that stops it with the message `why`, if `fails` is true.

if(fails)
  message(FATAL_ERROR "${why}")
endif()
