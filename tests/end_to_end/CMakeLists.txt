find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(test_file IN LISTS test_files)
  get_filename_component(module ${test_file} NAME_WE)
  string(REGEX REPLACE "^test_" "end_to_end." name ${module})
  add_test(NAME ${name}
    COMMAND Python3::Interpreter -m unittest -v end_to_end.${module}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_tests_properties(${name} PROPERTIES
    LABELS end_to_end
    TIMEOUT 600
    ENVIRONMENT "GCSIM=$<TARGET_FILE:gcsim>;GCSIM_BUILD=${PROJECT_BINARY_DIR}"
    SKIP_REGULAR_EXPRESSION "Ran 0 tests[^\n]*\n+OK \\(skipped=")
endforeach()
