gcsim_layer(analysis gcsim_sim gcsim_record Threads::Threads)

file(GLOB parts CONFIGURE_DEPENDS */*.cpp)
target_sources(gcsim_analysis PRIVATE ${parts})
gcsim_embed(gcsim_analysis calibration/kernels.ml ocaml_kernels)
gcsim_embed(gcsim_analysis calibration/Kernels.java java_kernels)

find_file(GCSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
gcsim_embed(gcsim_analysis ${GCSIM_CHART_JS} chart_library)
gcsim_embed(gcsim_analysis pictures/page.html page_head)
