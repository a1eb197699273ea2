brushfire_test(cli_test commands_test.cpp shared_files_test.cpp LIBRARIES brushfire_algorithms)
add_dependencies(cli_test brushfire_command)
target_compile_definitions(cli_test PRIVATE
  BRUSHFIRE_COMMAND="$<TARGET_FILE:brushfire_command>" BRUSHFIRE_SHARED="${PROJECT_SOURCE_DIR}/../shared"
  BRUSHFIRE_ARCHIVES=$<BOOL:${BRUSHFIRE_ARCHIVES}>)
target_compile_options(cli_test PRIVATE -O0) # assertions take long to optimise

find_package(nlohmann_json REQUIRED)
target_sources(cli_test PRIVATE command.cpp)
target_link_libraries(cli_test PRIVATE nlohmann_json::nlohmann_json)
