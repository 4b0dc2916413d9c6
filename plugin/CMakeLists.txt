# One library a folder. Includes point one way:
# flow <- profile <- analysis <- passes.

add_library(LinktuneProfile STATIC
  profile/ProfileFile.cpp
  profile/SampleProfile.cpp
  profile/Summary.cpp)
target_link_libraries(LinktuneProfile PUBLIC LinktuneCommon)

add_library(LinktuneAnalysis STATIC
  analysis/ModuleSummary.cpp)
target_link_libraries(LinktuneAnalysis PUBLIC LinktuneProfile)

add_library(LinktunePasses STATIC
  passes/SamplesPass.cpp
  passes/SummaryPass.cpp)
target_link_libraries(LinktunePasses PUBLIC LinktuneAnalysis)

set_property(GLOBAL APPEND PROPERTY LINKTUNE_TESTED_LIBRARIES LinktuneProfile)
