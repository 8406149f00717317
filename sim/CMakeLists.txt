gcsim_layer(sim gcsim_heap gcsim_record cereal::cereal PkgConfig::hwloc TBB::tbb)
gcsim_embed(gcsim_sim machine/default_profile.json default_profile_json)
target_link_libraries(gcsim_sim PRIVATE Eigen3::Eigen ${CMAKE_DL_LIBS})
# Eigen is slow to compile, and this file seldom changes.
set_source_files_properties(evidence/posterior.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
