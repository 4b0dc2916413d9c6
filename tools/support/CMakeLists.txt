add_library(LinktuneSupport STATIC Output.cpp Text.cpp)
target_link_libraries(LinktuneSupport PUBLIC LinktuneCommon LLVM)
set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktuneSupport)
