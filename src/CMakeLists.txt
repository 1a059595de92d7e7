find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Qhull REQUIRED)
find_library(VORO_LIBRARY voro++ REQUIRED)
find_library(OPENVDB_LIBRARY openvdb REQUIRED)
find_package(Imath REQUIRED)
find_package(assimp REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(CLI11 REQUIRED)
find_package(pugixml REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_package(TIFF REQUIRED)

riprap_layer(core LINKS TBB::tbb ${CMAKE_DL_LIBS})
target_link_libraries(riprap_core PUBLIC fmt::fmt)
target_compile_definitions(riprap_core PUBLIC RIPRAP_VERSION="${PROJECT_VERSION}")

riprap_layer(geometry USES core LINKS Eigen3::Eigen Qhull::qhull_r)

riprap_layer(collision USES core geometry)

riprap_layer(dynamics USES core geometry collision)
include(${PROJECT_SOURCE_DIR}/cmake/engine_digest.cmake)

riprap_layer(mechanism USES core geometry collision dynamics LINKS Eigen3::Eigen)

riprap_layer(bonded USES core geometry collision dynamics
             LINKS Eigen3::Eigen ${OPENVDB_LIBRARY} Imath::Imath TBB::tbb ${VORO_LIBRARY})

riprap_layer(eulerian USES core geometry collision dynamics LINKS Eigen3::Eigen)

include(${PROJECT_SOURCE_DIR}/cmake/kernels.cmake)

riprap_layer(lab USES core geometry collision dynamics LINKS Eigen3::Eigen ${VORO_LIBRARY})

riprap_layer(io USES core geometry
             LINKS assimp::assimp tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json HDF5::HDF5
                   pugixml::pugixml ${ZIP_LIBRARY} ${CMAKE_DL_LIBS})
target_include_directories(riprap_io SYSTEM PRIVATE ${TIFF_INCLUDE_DIRS})

riprap_layer(run USES core geometry collision dynamics mechanism bonded eulerian lab io
             LINKS nlohmann_json::nlohmann_json)

riprap_layer(api USES core dynamics lab io run LINKS TBB::tbb)

riprap_layer(cli USES core geometry dynamics lab io run LINKS CLI11::CLI11 nlohmann_json::nlohmann_json)

# libFuzzer looks at every counter after every input, so only what reads input has them.
if(RIPRAP_SANITIZE)
  file(GLOB readers CONFIGURE_DEPENDS core/*.cpp io/*.cpp */*_keys.cpp mechanism/formula*.cpp dynamics/archive.cpp
       dynamics/world_state.cpp run/case_file.cpp run/study.cpp)
  set_property(SOURCE ${readers} APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()
