# Host memory and errors stand apart, so that the loaders link no CUDA.
brushfire_layer(base array.cpp cpu/team.cpp detail/arguments.cpp detail/machine.cpp)
target_link_libraries(brushfire_base PUBLIC OpenMP::OpenMP_CXX)

add_library(brushfire_frontier INTERFACE)
target_link_libraries(brushfire_frontier INTERFACE brushfire_base OpenMP::OpenMP_CXX)
if(BRUSHFIRE_CUDA)
  brushfire_layer(frontier_gpu gpu/device_arena.cu gpu/memory.cu gpu/runtime.cu gpu/sort_unique.cu
                  gpu/split_pass.cu gpu/transfer.cu)
  target_link_libraries(brushfire_frontier_gpu PUBLIC brushfire_base CUDA::cudart_static)
  target_compile_options(brushfire_frontier_gpu PUBLIC
                         "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS};--expt-relaxed-constexpr>")
  target_link_libraries(brushfire_frontier INTERFACE brushfire_frontier_gpu)
endif()
