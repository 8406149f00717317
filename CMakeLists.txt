cmake_minimum_required(VERSION 3.22)
project(gcsim VERSION 0.1.0 LANGUAGES CXX)

option(GCSIM_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(GCSIM_WERROR "Treat warnings as errors" OFF)
option(GCSIM_SANITIZE "Build under ASan and UBSan, and with Clang the fuzzers too" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a file's compile time goes on the libraries' templates, which a target's files can share.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${GCSIM_WERROR}>:-Werror>)
# The layers also go into the shared library, which exports only its own functions.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

if(GCSIM_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all
    $<$<CXX_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
  add_compile_options(${sanitizers})
  add_link_options(${sanitizers})
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
endif()

find_package(Boost 1.74 REQUIRED)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# The build tree is laid out like an installed one, so gcsim finds its helpers in one way.
set(GCSIM_HELPER_DIR lib/gcsim)

# One library for each folder, linked only to the layers below it. A folder named record, keeper or
# guest is a target of its own.
function(gcsim_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  list(FILTER sources EXCLUDE REGEX "(^|/)(record|keeper|guest)/")
  add_library(gcsim_${name} STATIC ${sources})
  target_include_directories(gcsim_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(gcsim_${name} PUBLIC ${ARGN})
endfunction()

# Compiles a text file into a target, so that there is no file to lose: NAME.hpp defines NAME.
function(gcsim_embed target file name)
  file(READ ${file} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(CONFIGURE OUTPUT ${name}.hpp @ONLY CONTENT
    "inline constexpr const char* @name@ = R\"embedded(@text@)embedded\";\n")
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR})
endfunction()

add_subdirectory(traces)
add_subdirectory(heap)
add_subdirectory(sim)
add_subdirectory(runtimes)
add_subdirectory(analysis)
add_subdirectory(api)
add_subdirectory(cli)

if(GCSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md traces/warnings.def DESTINATION share/doc/gcsim)
  install(DIRECTORY docs DESTINATION share/doc/gcsim)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The gcsim project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "predicts the cost of garbage collection under any settings")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
