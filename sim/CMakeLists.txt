gcsim_layer(sim gcsim_heap)

# The default profile is compiled in, so there is no file to lose.
file(READ default_profile.json default_profile)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS default_profile.json)
file(CONFIGURE OUTPUT default_profile.hpp @ONLY CONTENT
  "inline constexpr const char* default_profile_json = R\"(@default_profile@)\";\n")
target_include_directories(gcsim_sim PRIVATE ${PROJECT_BINARY_DIR})
