find_package(GTest CONFIG QUIET)
if(TARGET GTest::gmock)
  include(GoogleTest) # whose variables do not reach here from tests/
  find_package(Boost 1.71 CONFIG REQUIRED)
  brushfire_test(package_test construction_test.cpp LIBRARIES brushfire_algorithms Boost::headers)
endif()

if(BRUSHFIRE_INSTALL AND BRUSHFIRE_CLI)
  add_test(NAME Package.ExamplesBuildAgainstAnInstalledCopy
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/installed.sh" "${PROJECT_BINARY_DIR}")
  # Flags such as a sanitizer's must reach the examples too.
  set_tests_properties(Package.ExamplesBuildAgainstAnInstalledCopy PROPERTIES COST 1000 # the longest starts first
                       ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS};CUDACXX=${CMAKE_CUDA_COMPILER}")
endif()

# Puts the example in compile_commands.json.
add_executable(quickstart EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/examples/quickstart/quickstart.cpp")
target_link_libraries(quickstart PRIVATE brushfire::brushfire)
