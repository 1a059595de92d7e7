find_package(GTest REQUIRED)

# One program a layer, so that a change rebuilds little.
foreach(layer core geometry collision dynamics mechanism bonded eulerian lab io run device)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(sources)
    add_executable(test_${layer} ${sources})
    target_include_directories(test_${layer} PRIVATE .)
    target_compile_definitions(test_${layer} PRIVATE RIPRAP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    string(REPLACE device run library ${layer})
    target_link_libraries(test_${layer} PRIVATE riprap_${library} riprap_io GTest::gmock GTest::gtest_main)
    gtest_discover_tests(test_${layer} DISCOVERY_MODE PRE_TEST)
  endif()
endforeach()

add_dependencies(test_device riprap_cuda_host)
target_sources(test_run PRIVATE fuzz/targets.cpp fuzz/inputs_test.cpp)

if(RIPRAP_SANITIZE)
  add_executable(fuzzer fuzz/fuzzer.cpp fuzz/targets.cpp)
  target_include_directories(fuzzer PRIVATE .)
  target_link_libraries(fuzzer PRIVATE riprap_run -fsanitize=fuzzer)
endif()

# pytest starts this one, with mpirun.
add_executable(test_ranks ranks/ranks_test.cpp)
target_link_libraries(test_ranks PRIVATE riprap_lab GTest::gmock)

add_executable(write_sample_frames tools/write_sample_frames.cpp)
target_link_libraries(write_sample_frames PRIVATE riprap_io)
