# src/device is built twice, as a module that the program loads for `--device cuda`: with nvcc as riprap-cuda.so, and for
# the tests as riprap-cuda-host.so, on Thrust's host back end. Each also gets its own copy of the narrow phase.
set(folder ${PROJECT_SOURCE_DIR}/src)
file(GLOB pipeline CONFIGURE_DEPENDS ${folder}/device/*.cpp)
list(FILTER pipeline EXCLUDE REGEX "backend_host|algorithms")
set(narrow_phase geometry/triangle_view dynamics/vibration)
foreach(name clump_pairs convex_on_triangles convex_pairs exact_pairs overlay piece_pairs separation shape_pair
             solid_on_triangles)
  list(APPEND narrow_phase collision/${name})
endforeach()
list(TRANSFORM narrow_phase REPLACE "(.+)" "${folder}/\\1.cpp")
set(device_definitions RIPRAP_DEVICE RIPRAP_SCALAR RIPRAP_TARGET=device)
set(digest_definition RIPRAP_ENGINE_DIGEST="${riprap_engine_digest}")

# A kernel can call only what is compiled with it.
function(riprap_one_source name)
  list(TRANSFORM ARGN REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" text ${ARGN})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name} CONTENT "@text@" @ONLY)
endfunction()

function(riprap_device_module target name)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} PREFIX "" LINKER_LANGUAGE CXX
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(NOT RIPRAP_SANITIZE)  # whose symbols are in the program
    target_link_options(${target} PRIVATE -Wl,--no-undefined)
  endif()
endfunction()

if(RIPRAP_TESTS)
  find_package(TBB REQUIRED)
  find_path(THRUST_INCLUDE_DIR thrust/version.h HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include/cccl include
            REQUIRED)
  riprap_one_source(narrow_phase.cpp ${narrow_phase})
  add_library(riprap_cuda_host MODULE ${pipeline} src/device/algorithms.cpp src/device/backend_host.cpp
                                      ${PROJECT_BINARY_DIR}/generated/narrow_phase.cpp)
  target_include_directories(riprap_cuda_host PRIVATE src)
  target_include_directories(riprap_cuda_host SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
  target_compile_definitions(riprap_cuda_host PRIVATE ${device_definitions} THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
  set_property(SOURCE src/device/pipeline.cpp PROPERTY COMPILE_DEFINITIONS ${digest_definition})
  target_compile_options(riprap_cuda_host PRIVATE -fno-strict-aliasing)
  if(RIPRAP_SANITIZE)  # Thrust casts null pointers to choose among its back ends
    set_property(SOURCE src/device/algorithms.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=undefined)
  endif()
  target_link_libraries(riprap_cuda_host PRIVATE TBB::tbb)
  riprap_device_module(riprap_cuda_host riprap-cuda-host)
endif()

# CUDA is not enabled as a language, which keeps it out of compile_commands.json and away from the C++ flags.
find_package(CUDAToolkit 12 QUIET)
if(NOT CUDAToolkit_FOUND OR RIPRAP_SANITIZE OR SKBUILD)
  return()
endif()
set(RIPRAP_CUDA_ARCHITECTURES 80 CACHE STRING "Compute capabilities, such as 80;90. Later GPUs compile the last as they start.")
set(codes "")
foreach(architecture IN LISTS RIPRAP_CUDA_ARCHITECTURES)
  list(APPEND codes --generate-code=arch=compute_${architecture},code=sm_${architecture})
  set(last ${architecture})
endforeach()
list(APPEND codes --generate-code=arch=compute_${last},code=compute_${last})
list(TRANSFORM device_definitions PREPEND -D)
riprap_one_source(pipeline.cu ${pipeline} ${narrow_phase})
riprap_one_source(backend.cu ${folder}/device/algorithms.cpp ${folder}/device/backend_cuda.cu)
set(objects "")
foreach(name pipeline backend)
  set(object ${PROJECT_BINARY_DIR}/generated/${name}.cu.o)
  # A call from shared code to host code is only a warning by default. Without fused multiply-adds the GPU rounds as the
  # stand-in does.
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --compile --std=c++20 -O2 -DNDEBUG --extended-lambda --Werror all-warnings
            --allow-unsupported-compiler --compiler-bindir ${CMAKE_CXX_COMPILER}
            --compiler-options -fPIC,-fvisibility=hidden,-fno-strict-aliasing --generate-line-info ${codes}
            --fmad=false
            ${device_definitions} -D${digest_definition} -I${folder}
            -I${PROJECT_SOURCE_DIR}/include -MD -MF ${object}.d ${PROJECT_BINARY_DIR}/generated/${name}.cu -o ${object}
    DEPENDS ${PROJECT_BINARY_DIR}/generated/${name}.cu
    DEPFILE ${object}.d
    COMMENT "Compiling the ${name} for the GPU"
    VERBATIM)
  list(APPEND objects ${object})
endforeach()
add_library(riprap_cuda MODULE ${objects})
target_link_libraries(riprap_cuda PRIVATE CUDA::cudart_static)
riprap_device_module(riprap_cuda riprap-cuda)
install(TARGETS riprap_cuda LIBRARY DESTINATION ${CMAKE_INSTALL_BINDIR} OPTIONAL)
