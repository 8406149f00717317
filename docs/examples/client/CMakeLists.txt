cmake_minimum_required(VERSION 3.22)
project(client LANGUAGES CXX)

if(GCSIM_URL)
  include(FetchContent)
  FetchContent_Declare(gcsim GIT_REPOSITORY ${GCSIM_URL} GIT_TAG main)
  FetchContent_MakeAvailable(gcsim)
else()
  find_package(gcsim 0.1 REQUIRED)
endif()

add_executable(client client.cpp)
target_link_libraries(client PRIVATE gcsim::gcsim)
