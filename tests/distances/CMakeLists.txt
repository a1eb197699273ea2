brushfire_test(distances_test batches_test.cpp distances_test.cpp LIBRARIES brushfire_validator test_graphs)
target_compile_definitions(distances_test PRIVATE $<$<BOOL:${BRUSHFIRE_CUDA}>:BRUSHFIRE_TEST_CUDA>)
