find_package(cxxopts REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# What brushfire and brushfire-mpi share, so that their options and outputs agree. It is not installed.
add_library(brushfire_cli STATIC
  analyses.cpp arguments.cpp console.cpp distance_referee.cpp distances.cpp graph_input.cpp index_input.cpp
  json_reports.cpp placement.cpp processes.cpp search.cpp text_reports.cpp
  page/analysis_page.cpp page/figures.cpp page/map.cpp page/parts.cpp page/search_page.cpp page/walk_page.cpp)
target_include_directories(brushfire_cli PUBLIC "${PROJECT_BINARY_DIR}/include/cli")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/cli/brushfire")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/include/cli/brushfire/cli" SYMBOLIC)
# cxxopts would otherwise compile regular expressions at every start.
target_compile_definitions(brushfire_cli PRIVATE CXXOPTS_NO_REGEX BRUSHFIRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(brushfire_cli
  PUBLIC brushfire_algorithms brushfire_loaders brushfire_validator
  PRIVATE cxxopts::cxxopts fmt::fmt-header-only nlohmann_json::nlohmann_json)

add_executable(brushfire_command
  main.cpp bench.cpp components.cpp convert.cpp generate.cpp graph_output.cpp info.cpp peeling.cpp
  route_index.cpp traverse.cpp walk.cpp walk_files.cpp)
set_target_properties(brushfire_command PROPERTIES
  OUTPUT_NAME brushfire RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(brushfire_command PRIVATE brushfire_cli)

# These mostly join strings, which takes long to optimise and gains nothing.
set_source_files_properties(arguments.cpp graph_input.cpp json_reports.cpp text_reports.cpp page/figures.cpp
  page/analysis_page.cpp page/parts.cpp page/search_page.cpp page/walk_page.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
