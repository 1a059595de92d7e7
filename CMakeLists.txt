cmake_minimum_required(VERSION 3.22)
project(riprap VERSION 0.1.0 LANGUAGES C CXX)

option(RIPRAP_TESTS "Build the tests" ON)
option(RIPRAP_WERROR "Treat warnings as errors" OFF)
option(RIPRAP_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

include(cmake/compiler.cmake)
include(cmake/layers.cmake)

add_subdirectory(src)
include(cmake/program.cmake)
add_subdirectory(bench)
if(RIPRAP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
