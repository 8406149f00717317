find_package(GTest REQUIRED)
find_package(NLopt REQUIRED PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/nlopt_cxx)
include(GoogleTest)

# Tests compile faster unoptimised, and spend their time in the libraries.
set(CMAKE_CXX_FLAGS_RELEASE "-O0")

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE gcsim_analysis GTest::gmock GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE GCSIM_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
if(TARGET gcsim-ocaml AND NOT GCSIM_SANITIZE)
  add_dependencies(unit_tests gcsim-ocaml)
endif()
gtest_discover_tests(unit_tests PROPERTIES LABELS unit)

add_executable(fit_prices validation/fit_prices.cpp)
target_link_libraries(fit_prices PRIVATE gcsim_analysis)

add_executable(score_tunings validation/stored_tunings/main.cpp)
target_link_libraries(score_tunings PRIVATE gcsim_analysis NLopt::nlopt_cxx)
target_compile_options(score_tunings PRIVATE -O1)

add_subdirectory(end_to_end)
add_subdirectory(bench)
add_subdirectory(fuzz)
