if(BRUSHFIRE_CUDA)
  brushfire_benchmark(primitives_benchmark atomics.cu multisplit.cu queues.cu sort.cu
                      LIBRARIES brushfire_frontier benchmark::benchmark_main)
endif()
