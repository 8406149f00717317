# gcsim's side of a recording.
gcsim_layer(record gcsim_traces Threads::Threads)
target_compile_definitions(gcsim_record PRIVATE GCSIM_HELPER_DIR="${GCSIM_HELPER_DIR}")

install(FILES phases/phase.h DESTINATION include/gcsim)
install(DIRECTORY phases/ DESTINATION share/gcsim/ocaml)

# The user's side: a library loaded into their process. One file knows the CPU.
set(redirect guest/redirect_${CMAKE_SYSTEM_PROCESSOR}.cpp)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${redirect})
  message(STATUS "No recorder for this platform: gcsim will replay traces, but not record them")
  return()
endif()

find_library(zydis Zydis REQUIRED)
file(GLOB ocaml_sources CONFIGURE_DEPENDS ocaml/*.cpp)
add_library(gcsim-ocaml MODULE guest/counters.cpp guest/guest.cpp guest/measurer.cpp guest/memory_use.cpp
  guest/stopwatch.cpp ${redirect} ${ocaml_sources})
target_include_directories(gcsim-ocaml PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(gcsim-ocaml PRIVATE ${zydis} ${CMAKE_DL_LIBS} Threads::Threads)
# It exports one function and brings its own C++ runtime, so it cannot clash with the program's.
# Binding at load time keeps the dynamic linker's large frames off a nearly full stack.
target_link_options(gcsim-ocaml PRIVATE -static-libstdc++ -static-libgcc -Wl,-z,now
  -Wl,--gc-sections -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/guest/exports.map)
target_compile_options(gcsim-ocaml PRIVATE -ftls-model=initial-exec)
set_target_properties(gcsim-ocaml PROPERTIES
  UNITY_BUILD OFF
  CXX_VISIBILITY_PRESET hidden
  INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${GCSIM_HELPER_DIR})
install(TARGETS gcsim-ocaml DESTINATION ${GCSIM_HELPER_DIR})
