gcsim_embed(gcsim_runtimes kernels.ml ocaml_kernels)

install(FILES phases/phase.h DESTINATION include/gcsim)
install(DIRECTORY phases/ DESTINATION share/gcsim/ocaml)

if(GCSIM_REDIRECT)
  gcsim_guest(ocaml counters.cpp measurer.cpp)
  # These use the same private names as their counterparts.
  set_source_files_properties(guest/measure/measure.cpp guest/v5/runtime5.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
