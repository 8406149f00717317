find_package(benchmark QUIET)
if(NOT benchmark_FOUND)
  message(STATUS "Google Benchmark not found: cache_bench will not be built")
  return()
endif()

# The simulator's fast path is inlined here, so it must be compiled as in the product.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_executable(cache_bench cache_bench.cpp)
target_link_libraries(cache_bench PRIVATE gcsim_sim benchmark::benchmark)
