brushfire_test(route_index_test index_file_test.cpp route_index_test.cpp
               LIBRARIES brushfire_algorithms brushfire_loaders test_graphs)
target_compile_definitions(route_index_test PRIVATE BRUSHFIRE_SAMPLES="${PROJECT_SOURCE_DIR}/tests/loaders/samples")
