# Nothing here is hot.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gcsim_commands OBJECT ${sources})
target_link_libraries(gcsim_commands PUBLIC gcsim_analysis)
target_include_directories(gcsim_commands PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# A shared library, so that its users need none of the libraries that gcsim is built from.
add_library(gcsim_api SHARED)
add_library(gcsim::gcsim ALIAS gcsim_api)
target_link_libraries(gcsim_api PRIVATE gcsim_commands)
target_link_options(gcsim_api PRIVATE -Wl,--gc-sections)
target_compile_features(gcsim_api PUBLIC cxx_std_20)
target_include_directories(gcsim_api PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR};${PROJECT_SOURCE_DIR}>"
  $<INSTALL_INTERFACE:include>)
set_target_properties(gcsim_api PROPERTIES
  OUTPUT_NAME gcsim EXPORT_NAME gcsim VERSION ${PROJECT_VERSION} SOVERSION 0)

install(TARGETS gcsim_api EXPORT gcsim DESTINATION lib)
install(FILES gcsim/commands.hpp gcsim/gcsim.hpp DESTINATION include/gcsim)
install(FILES ../traces/epoch.hpp ../traces/event.hpp ../traces/metadata.hpp ../traces/sampling.hpp
  ../traces/units.hpp ../traces/warning.hpp DESTINATION include/gcsim/traces)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(gcsim-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT gcsim NAMESPACE gcsim:: FILE gcsim-config.cmake DESTINATION lib/cmake/gcsim)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gcsim-config-version.cmake DESTINATION lib/cmake/gcsim)
