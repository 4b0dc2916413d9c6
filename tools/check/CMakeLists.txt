# The report gives the same verdict.
target_sources(LinktuneReport PRIVATE Executable.cpp Verdict.cpp)
target_sources(linktune PRIVATE ../Check.cpp)
