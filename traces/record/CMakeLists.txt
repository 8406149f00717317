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

# Each exports a function or two and brings its own C++ runtime, so it cannot clash with the
# program's. Binding at load time keeps the dynamic linker's large frames off a nearly full stack.
function(gcsim_guest runtime)
  set(target gcsim-${runtime})
  file(GLOB sources CONFIGURE_DEPENDS ${runtime}/*.cpp)
  add_library(${target} MODULE guest/guest.cpp guest/memory_use.cpp guest/stopwatch.cpp resident.cpp
    ${redirect} ${sources} ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE ${zydis} ${CMAKE_DL_LIBS} Threads::Threads)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc -Wl,-z,now
    -Wl,--gc-sections -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${runtime}/exports.map)
  target_compile_options(${target} PRIVATE -ftls-model=initial-exec)
  set_target_properties(${target} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${GCSIM_HELPER_DIR})
  install(TARGETS ${target} DESTINATION ${GCSIM_HELPER_DIR})
endfunction()

gcsim_guest(ocaml guest/counters.cpp guest/measurer.cpp)
# These use the same private names as their counterparts.
set_source_files_properties(ocaml/measure.cpp ocaml/runtime5.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Any JDK's headers will do: the agent links nothing of it.
file(GLOB jdks /usr/lib/jvm/*)
find_path(GCSIM_JDK_INCLUDE jvmti.h HINTS ENV JAVA_HOME PATHS ${jdks} PATH_SUFFIXES include)
if(NOT GCSIM_JDK_INCLUDE)
  message(STATUS "No JDK found: gcsim will not record or measure Java programs")
  return()
endif()
gcsim_guest(hotspot)
target_include_directories(gcsim-hotspot SYSTEM PRIVATE
  ${GCSIM_JDK_INCLUDE} ${GCSIM_JDK_INCLUDE}/linux)
