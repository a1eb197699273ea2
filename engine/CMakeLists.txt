# The host graph stands apart, so that the loaders link no CUDA.
brushfire_layer(graph edge_ids.cpp edges.cpp graph.cpp)
target_link_libraries(brushfire_graph PUBLIC brushfire_base OpenMP::OpenMP_CXX)

brushfire_layer(engine context.cpp frontier.cpp prepared_graph.cpp stepper.cpp traversal.cpp
                batch/cpu_masks.cpp batch/serial_loads.cpp batch/threads.cpp cpu/executor.cpp cpu/workspace.cpp
                detail/host_loop.cpp detail/settings.cpp detail/workspace.cpp
                prepare/derive.cpp prepare/indexer.cpp prepare/prepare.cpp prepare/profile.cpp)
brushfire_sources_for_both_backends(brushfire_engine batch/blocks.cpp batch/job.cpp batch/levels.cpp batch/run.cpp
                                    batch/waves.cpp buckets/queue.cpp detail/sweeps.cpp prepare/passes.cpp
                                    prepare/raster.cpp)
target_link_libraries(brushfire_engine PUBLIC brushfire_graph brushfire_frontier)
if(BRUSHFIRE_CUDA)
  target_sources(brushfire_engine PRIVATE batch/gpu_masks.cu gpu/cards.cpp gpu/executor.cu
                 gpu/sort_rows.cu gpu/workspace.cu)
else()
  target_sources(brushfire_engine PRIVATE gpu/absent.cpp)
endif()
