# The host graph stands apart, so that the loaders link no CUDA.
brushfire_layer(graph edge_ids.cpp edges.cpp graph.cpp)
target_link_libraries(brushfire_graph PUBLIC brushfire_base OpenMP::OpenMP_CXX)

brushfire_layer(engine context.cpp frontier.cpp prepared_graph.cpp stepper.cpp traversal.cpp
                batch/cpu_masks.cpp batch/serial_loads.cpp batch/threads.cpp cpu/executor.cpp cpu/workspace.cpp
                detail/host_loop.cpp detail/settings.cpp detail/workspace.cpp
                prepare/derive.cpp prepare/indexer.cpp prepare/prepare.cpp prepare/profile.cpp)
brushfire_sources_for_both_backends(brushfire_engine batch/blocks.cpp batch/job.cpp batch/levels.cpp batch/run.cpp
                                    batch/waves.cpp buckets/queue.cpp)
brushfire_sources_for_both_backends(brushfire_engine detail/sweeps.cpp prepare/passes.cpp prepare/raster.cpp)
target_link_libraries(brushfire_engine PUBLIC brushfire_graph brushfire_frontier)
if(BRUSHFIRE_CUDA)
  target_sources(brushfire_engine PRIVATE batch/gpu_masks.cu gpu/cards.cpp gpu/executor.cu
                 gpu/sort_rows.cu gpu/workspace.cu)
else()
  target_sources(brushfire_engine PRIVATE gpu/absent.cpp)
endif()

target_sources(brushfire_engine PRIVATE hierarchy/budget.cpp hierarchy/cpu_queries.cpp hierarchy/cpu_triangles.cpp
               hierarchy/dissect.cpp hierarchy/hierarchy.cpp hierarchy/low_degrees.cpp hierarchy/routes.cpp
               hierarchy/selection.cpp hierarchy/skeleton.cpp)
brushfire_sources_for_both_backends(brushfire_engine hierarchy/metric.cpp hierarchy/queries.cpp)
if(BRUSHFIRE_CUDA)
  target_sources(brushfire_engine PRIVATE hierarchy/gpu_queries.cu hierarchy/gpu_triangles.cu)
endif()

# METIS is opened when it is first needed, so nothing links it.
find_path(METIS_INCLUDE_DIR metis.h)
find_library(METIS_LIBRARY "${CMAKE_SHARED_LIBRARY_PREFIX}metis${CMAKE_SHARED_LIBRARY_SUFFIX}")
if(METIS_INCLUDE_DIR AND METIS_LIBRARY)
  target_sources(brushfire_engine PRIVATE hierarchy/metis.cpp)
  set_source_files_properties(hierarchy/metis.cpp PROPERTIES INCLUDE_DIRECTORIES "${METIS_INCLUDE_DIR}"
                              COMPILE_DEFINITIONS BRUSHFIRE_METIS_LIBRARY="${METIS_LIBRARY}")
  target_link_libraries(brushfire_engine PRIVATE ${CMAKE_DL_LIBS})
else()
  message(STATUS "Brushfire will build no route index: METIS is missing; install libmetis-dev")
  target_sources(brushfire_engine PRIVATE hierarchy/no_metis.cpp)
endif()
