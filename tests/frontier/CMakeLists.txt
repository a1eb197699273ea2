brushfire_test(frontier_test atomics_test.cpp cpu_primitives.cpp engine_forms_test.cpp machine_test.cpp
               primitives_test.cpp
               LIBRARIES brushfire_engine)
if(BRUSHFIRE_CUDA)
  target_sources(frontier_test PRIVATE gpu_engine_forms.cu gpu_primitives.cu)
  target_compile_definitions(frontier_test PRIVATE BRUSHFIRE_TEST_GPU)
  # A program of its own, since it resets the card and stands in for some of CUDA's functions.
  brushfire_test(cuda_rules_test cuda_rules_test.cu LIBRARIES brushfire_algorithms)
  foreach(function cudaDeviceGetAttribute cudaGetDevice cudaMemPoolCreate cudaSetDevice
                   cudaGetDriverEntryPoint cudaGetDriverEntryPointByVersion)
    target_link_options(cuda_rules_test PRIVATE "LINKER:--wrap=${function}")
  endforeach()
endif()
