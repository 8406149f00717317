find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(test_file IN LISTS test_files)
  string(REGEX REPLACE "\\.py$" "" module ${test_file})
  string(REPLACE "/" "." module ${module})
  string(REPLACE "test_" "" name end_to_end.${module})
  add_test(NAME ${name}
    COMMAND Python3::Interpreter -m unittest -v end_to_end.${module}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(${name} PROPERTIES
    LABELS end_to_end
    TIMEOUT 1000
    ENVIRONMENT "GCSIM=$<TARGET_FILE:gcsim>;GCSIM_BUILD=${PROJECT_BINARY_DIR}"
    SKIP_REGULAR_EXPRESSION "Ran 0 tests[^\n]*\n+OK \\(skipped=")
endforeach()

# The longest go first, so that no core idles at the end.
set_tests_properties(end_to_end.advice end_to_end.sites end_to_end.ocaml.domains
  PROPERTIES COST 1000)
set_tests_properties(end_to_end.java.collectors end_to_end.windows end_to_end.recording_cases
  end_to_end.whole_command end_to_end.java.jvm_lines end_to_end.ocaml.ocaml_later
  PROPERTIES COST 500)
