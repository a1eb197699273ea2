find_package(cxxopts REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(brushfire_command
  main.cpp arguments.cpp bench.cpp console.cpp convert.cpp generate.cpp graph_input.cpp graph_output.cpp
  info.cpp json_reports.cpp search.cpp text_reports.cpp traverse.cpp)
set_target_properties(brushfire_command PROPERTIES
  OUTPUT_NAME brushfire RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# cxxopts would otherwise compile regular expressions at every start.
target_compile_definitions(brushfire_command PRIVATE CXXOPTS_NO_REGEX BRUSHFIRE_VERSION="${PROJECT_VERSION}")
target_link_libraries(brushfire_command PRIVATE
  brushfire_algorithms brushfire_loaders brushfire_validator
  cxxopts::cxxopts fmt::fmt-header-only nlohmann_json::nlohmann_json)
