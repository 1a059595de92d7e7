# libriprap: the API of include/riprap, with the engine hidden inside it.
add_library(riprap_library SHARED $<TARGET_OBJECTS:riprap_api>)
add_library(riprap::riprap ALIAS riprap_library)
target_link_libraries(riprap_library PRIVATE riprap_api)
target_include_directories(riprap_library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(riprap_library INTERFACE cxx_std_20)
# A minor version may add members to the structs, so programs are compiled again for it.
set_target_properties(
  riprap_library
  PROPERTIES OUTPUT_NAME riprap EXPORT_NAME riprap LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
             SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(RIPRAP_TESTS)
  add_executable(embedding examples/embedding/main.cpp)
  target_link_libraries(embedding PRIVATE riprap::riprap)
endif()

include(CMakePackageConfigHelpers)
set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/riprap)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/riprap-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS riprap)
install(TARGETS riprap_library EXPORT riprap)
install(DIRECTORY include/riprap TYPE INCLUDE)
install(EXPORT riprap NAMESPACE riprap:: DESTINATION ${folder} FILE riprap-config.cmake)
install(FILES ${PROJECT_BINARY_DIR}/riprap-config-version.cmake DESTINATION ${folder})
