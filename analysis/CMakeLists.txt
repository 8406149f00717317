gcsim_layer(analysis gcsim_runtimes)
target_link_libraries(gcsim_analysis PRIVATE Eigen3::Eigen)
# Eigen is slow to compile, and these files seldom change.
set_source_files_properties(inference/error_model.cpp calibration/least_squares.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

find_file(GCSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
gcsim_embed(gcsim_analysis ${GCSIM_CHART_JS} chart_library)
gcsim_embed(gcsim_analysis ../sim/machine/default_priors.json default_priors_json)
gcsim_embed(gcsim_analysis report/pictures/page.html page_head)
