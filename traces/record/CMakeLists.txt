# gcsim's side of a recording.
gcsim_layer(record gcsim_traces Threads::Threads)
target_compile_definitions(gcsim_record PRIVATE GCSIM_HELPER_DIR="${GCSIM_HELPER_DIR}")

# The user's side: a library loaded into their process. One file knows the CPU.
set(redirect ${CMAKE_CURRENT_SOURCE_DIR}/guest/redirect_${CMAKE_SYSTEM_PROCESSOR}.cpp)
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND EXISTS ${redirect})
  find_library(zydis Zydis REQUIRED)
  set(GCSIM_REDIRECT ${redirect} CACHE INTERNAL "")
else()
  message(STATUS "No recorder for this platform: gcsim will replay traces, but not record them")
endif()

# Makes libgcsim-RUNTIME.so from the guest folder of the runtime that calls it, and from any further
# files of the guest folder here. It exports a function or two and brings its own C++ runtime, so it
# cannot clash with the program's. Binding at load time keeps the dynamic linker's large frames off
# a nearly full stack.
function(gcsim_guest runtime)
  set(target gcsim-${runtime})
  set(shared guest.cpp hidden_environment.cpp memory_use.cpp own_memory.cpp sample_log.cpp stopwatch.cpp
    ../shared/resident.cpp ${ARGN})
  list(TRANSFORM shared PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/guest/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS guest/*.cpp)
  add_library(${target} MODULE ${shared} ${GCSIM_REDIRECT} ${sources})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${zydis} ${CMAKE_DL_LIBS} Threads::Threads)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc -Wl,-z,now
    -Wl,--gc-sections -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/guest/exports.map)
  target_compile_options(${target} PRIVATE -ftls-model=initial-exec)
  set_target_properties(${target} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${GCSIM_HELPER_DIR})
  install(TARGETS ${target} DESTINATION ${GCSIM_HELPER_DIR})
endfunction()
