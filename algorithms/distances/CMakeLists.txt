# The tables call bfs and sssp, so they join that library. Their kernels instantiate no operator.
set(batch "${PROJECT_SOURCE_DIR}/engine/batch")
target_sources(brushfire_algorithms PRIVATE distances.cpp)
target_sources(brushfire_engine PRIVATE "${batch}/table.cpp" "${batch}/cpu_masks.cpp")
if(BRUSHFIRE_CUDA)
  target_sources(brushfire_engine PRIVATE "${batch}/gpu_blocks.cu" "${batch}/gpu_masks.cu" "${batch}/gpu_table.cu")
else()
  target_sources(brushfire_engine PRIVATE "${batch}/gpu_absent.cpp")
endif()
