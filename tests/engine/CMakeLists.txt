brushfire_test(engine_test context_test.cpp operator_test.cpp operators.cpp query_test.cpp
               raster_test.cpp schedule_test.cpp traversal_test.cpp
               LIBRARIES brushfire_algorithms brushfire_validator brushfire_example_traversals test_graphs)
brushfire_sources_for_both_backends(engine_test raster_operators.cpp)
brushfire_test(clients_test cliffs_test.cpp edges_test.cpp
               LIBRARIES brushfire_algorithms brushfire_validator brushfire_example_traversals test_graphs)
brushfire_sources_for_both_backends(clients_test execute_test.cpp)
if(BRUSHFIRE_CUDA)
  set_source_files_properties(operators.cpp PROPERTIES LANGUAGE CUDA)
  target_sources(engine_test PRIVATE device_memory_test.cpp)
endif()
