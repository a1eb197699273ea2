brushfire_test(cli_test analyses_test.cpp commands_test.cpp queries_test.cpp report_test.cpp route_index_test.cpp
  shared_files_test.cpp
  LIBRARIES brushfire_algorithms)
add_library(no_tmpfile MODULE no_tmpfile.cpp)
add_dependencies(cli_test brushfire_command no_tmpfile)
target_compile_definitions(cli_test PRIVATE
  BRUSHFIRE_COMMAND="$<TARGET_FILE:brushfire_command>" BRUSHFIRE_SHARED="${PROJECT_SOURCE_DIR}/../shared"
  BRUSHFIRE_NO_TMPFILE="$<TARGET_FILE:no_tmpfile>" BRUSHFIRE_INSPECT_PAGE="${CMAKE_CURRENT_SOURCE_DIR}/inspect_page.html"
  BRUSHFIRE_ARCHIVES=$<BOOL:${BRUSHFIRE_ARCHIVES}> BRUSHFIRE_GRAPHML=$<BOOL:${BRUSHFIRE_GRAPHML}>)

find_package(nlohmann_json REQUIRED)
target_sources(cli_test PRIVATE command.cpp)
target_link_libraries(cli_test PRIVATE nlohmann_json::nlohmann_json)
