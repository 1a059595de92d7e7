# A checkpoint holds the engine's records as plain bytes, and a device's module shares them with the program. This digest
# of all that lays them out tells whether a build can read them.
set(folder ${PROJECT_SOURCE_DIR}/src)
file(GLOB layouts ${folder}/geometry/*.hpp ${folder}/collision/*.hpp ${folder}/dynamics/*.hpp ${folder}/device/*.?pp
     ${folder}/dynamics/world_layout.cpp ${folder}/core/pool.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${layouts})
set(digest "${PROJECT_VERSION} ${CMAKE_SYSTEM_PROCESSOR}")
foreach(file IN LISTS layouts)
  file(SHA1 ${file} part)
  string(SHA1 digest "${digest}${part}")
endforeach()
set(riprap_engine_digest ${digest} PARENT_SCOPE)
set_property(SOURCE ${folder}/dynamics/world_state.cpp ${folder}/dynamics/device_link.cpp
             PROPERTY COMPILE_DEFINITIONS RIPRAP_ENGINE_DIGEST="${digest}")
