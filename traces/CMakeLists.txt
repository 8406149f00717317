gcsim_layer(traces fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash PkgConfig::zstd)
add_subdirectory(record)
