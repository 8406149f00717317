# Nothing here is hot, and the parser is slow to optimise.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gcsim ${sources})
target_link_libraries(gcsim PRIVATE gcsim_commands CLI11::CLI11)
target_compile_definitions(gcsim PRIVATE GCSIM_VERSION="${PROJECT_VERSION}")
set_target_properties(gcsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS gcsim DESTINATION bin)

add_custom_command(OUTPUT gcsim.1 gcsim.bash DEPENDS gcsim
  COMMAND gcsim --man-page >gcsim.1
  COMMAND gcsim --bash-completion >gcsim.bash)
add_custom_target(gcsim_manual ALL DEPENDS gcsim.1 gcsim.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gcsim.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gcsim.bash
  DESTINATION share/bash-completion/completions RENAME gcsim)
