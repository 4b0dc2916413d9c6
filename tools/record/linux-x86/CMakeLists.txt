find_package(Threads REQUIRED)

target_sources(LinktuneRecord PRIVATE
  CodeReader.cpp Instruction.cpp Job.cpp Mappings.cpp Mirror.cpp MirrorPool.cpp
  Readiness.cpp Recorder.cpp Sampler.cpp Sandbox.cpp Service.cpp System.cpp
  Threads.cpp Tracee.cpp Transfers.cpp Translator.cpp)
target_include_directories(LinktuneRecord SYSTEM PRIVATE ${ZYDIS_INCLUDE_DIR})
target_link_libraries(LinktuneRecord PRIVATE ${ZYDIS_LIBRARY} Threads::Threads)
target_compile_definitions(LinktuneRecord PRIVATE
  LINKTUNE_SANDBOX="${LINKTUNE_LIBDIR}/linktune-sandbox-${LLVM_VERSION_MAJOR}")

# The sandbox has no run-time library, whatever flags the rest is built with.
set(script ${CMAKE_CURRENT_SOURCE_DIR}/SandboxMain.ld)
add_executable(linktune-sandbox SandboxMain.cpp)
target_link_libraries(linktune-sandbox PRIVATE LinktuneCommon)
target_compile_options(linktune-sandbox PRIVATE
  -O2 -fno-builtin -fno-stack-protector -fno-sanitize=all -fno-lto
  -fno-profile-arcs -fno-asynchronous-unwind-tables)
target_link_options(linktune-sandbox PRIVATE
  -nostdlib -static -fno-sanitize=all LINKER:--build-id=none -T ${script})
set_target_properties(linktune-sandbox PROPERTIES
  LINK_DEPENDS ${script}
  OUTPUT_NAME linktune-sandbox-${LLVM_VERSION_MAJOR}
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
add_dependencies(LinktuneRecord linktune-sandbox)
