find_package(GTest REQUIRED)
include(GoogleTest)

# brushfire_test(NAME SOURCES... [LIBRARIES ...]) makes the program NAME and gives CTest each test in it.
function(brushfire_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${test_UNPARSED_ARGUMENTS} ${test_SOURCES})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(frontier)
add_subdirectory(engine)
if(TARGET brushfire_validator)
  add_subdirectory(validator)
endif()
