# Built by `make bench` alone, for the commonest vector instructions of this kind of processor.
add_executable(bench_layouts EXCLUDE_FROM_ALL layouts.cpp)
target_link_libraries(bench_layouts PRIVATE riprap_collision)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  riprap_compile_for(bench_layouts avx2 8 ${riprap_avx2_flags})
else()
  riprap_compile_for(bench_layouts neon 4)
endif()

add_custom_target(bench_programs)
add_dependencies(bench_programs bench_layouts)

find_package(Bullet QUIET)
if(BULLET_FOUND)
  add_executable(bench_bullet EXCLUDE_FROM_ALL bullet_shear.cpp)
  target_include_directories(bench_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(bench_bullet PRIVATE ${BULLET_LIBRARIES})
  add_dependencies(bench_programs bench_bullet)
endif()
