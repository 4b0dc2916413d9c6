target_sources(linktune PRIVATE ../Backend.cpp Arguments.cpp Run.cpp)
