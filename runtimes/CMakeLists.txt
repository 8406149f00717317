gcsim_layer(runtimes gcsim_sim)

# Each instantiates collectors, and must not share its inlining budget.
if(NOT CMAKE_BUILD_TYPE STREQUAL None)
  file(GLOB_RECURSE collectors models*.cpp summary_engine.cpp)
  set_source_files_properties(${collectors} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

# A runtime that can be recorded has a library of its own.
file(GLOB recorded CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list_file IN LISTS recorded)
  get_filename_component(folder ${list_file} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
