gcsim_layer(traces fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::zstd)
add_subdirectory(record)

# It has its own C++ runtime, to start quickly and stay small.
add_executable(keeper record/keeper/main.cpp record/shared/process_table.cpp)
target_include_directories(keeper PRIVATE ${PROJECT_SOURCE_DIR})
target_link_options(keeper PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
set_target_properties(keeper PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${GCSIM_HELPER_DIR})
add_dependencies(gcsim_record keeper)
install(TARGETS keeper DESTINATION ${GCSIM_HELPER_DIR})
