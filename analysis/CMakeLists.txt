gcsim_layer(analysis gcsim_runtimes)

find_file(GCSIM_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
gcsim_embed(gcsim_analysis ${GCSIM_CHART_JS} chart_library)
gcsim_embed(gcsim_analysis report/pictures/page.html page_head)
