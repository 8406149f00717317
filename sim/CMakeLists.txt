gcsim_layer(sim gcsim_heap gcsim_record cereal::cereal PkgConfig::hwloc TBB::tbb)
gcsim_embed(gcsim_sim machine/default_profile.json default_profile_json)
target_link_libraries(gcsim_sim PRIVATE ${CMAKE_DL_LIBS})
