add_executable(brushfire_survey EXCLUDE_FROM_ALL survey.cpp shapes.cpp)
set_target_properties(brushfire_survey PROPERTIES OUTPUT_NAME survey RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(brushfire_survey PRIVATE brushfire_algorithms brushfire_loaders)

add_executable(cliff_search EXCLUDE_FROM_ALL cliff_search.cpp)
set_target_properties(cliff_search PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(cliff_search PRIVATE brushfire_algorithms)
add_subdirectory(baseline)
add_subdirectory(route_index)

find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

# brushfire_benchmark(NAME SOURCES... [LIBRARIES ...]) makes the Google Benchmark program NAME, on request only.
function(brushfire_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "LIBRARIES")
  add_executable(${name} EXCLUDE_FROM_ALL ${program_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(${name} PRIVATE ${program_LIBRARIES} benchmark::benchmark)
endfunction()

add_subdirectory(analyses)
add_subdirectory(clients)
add_subdirectory(distances)
add_subdirectory(learning)
add_subdirectory(primitives)

brushfire_benchmark(query_benchmark queries.cpp LIBRARIES brushfire_algorithms brushfire_loaders)
target_include_directories(query_benchmark PRIVATE "${PROJECT_SOURCE_DIR}/examples")
if(BRUSHFIRE_CUDA)
  set_source_files_properties(queries.cpp PROPERTIES LANGUAGE CUDA)
endif()
