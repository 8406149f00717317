gcsim_layer(sim gcsim_heap)
gcsim_embed(gcsim_sim default_profile.json default_profile_json)

# Each instantiates collectors, and must not share its inlining budget.
if(NOT CMAKE_BUILD_TYPE STREQUAL None)
  file(GLOB engines collectors_*.cpp estimator.cpp)
  set_source_files_properties(${engines} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
