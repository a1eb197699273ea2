brushfire_test(frontier_test cpu_test.cpp LIBRARIES brushfire_engine)
if(BRUSHFIRE_CUDA)
  target_sources(frontier_test PRIVATE gpu_primitives.cu gpu_test.cpp)
endif()
