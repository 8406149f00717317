gcsim_layer(analysis gcsim_sim gcsim_record Threads::Threads)

file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(gcsim_analysis PRIVATE ${parts})
gcsim_embed(gcsim_analysis calibration/kernels.ml kernels_source)
