brushfire_layer(algorithms cycle.cpp negative_cycle.cpp paths.cpp starts.cpp
                analyses/analysis.cpp analyses/parallel_edges.cpp analyses/pivots.cpp analyses/zero_cycle.cpp
                distances/distances.cpp distances/grouped_pairs.cpp
                route_index/queries.cpp route_index/route_index.cpp)
target_link_libraries(brushfire_algorithms PUBLIC brushfire_engine)
# The searches stand alone: they take longest to compile, and a program then loads only the kernels that it runs.
foreach(search sssp.cpp bfs.cpp distances/nearest_rounds.cpp detail/shortest_each.cpp)
  brushfire_sources_for_both_backends(brushfire_algorithms ${search})
endforeach()
brushfire_sources_for_both_backends(brushfire_algorithms cores.cpp topological_levels.cpp detail/peeling.cpp
                                    components/strong.cpp components/totals.cpp components/weak.cpp)
brushfire_sources_for_both_backends(brushfire_algorithms analyses/accessibility.cpp analyses/betweenness.cpp
                                    analyses/closeness.cpp analyses/component_bounds.cpp analyses/diameter.cpp
                                    analyses/eccentricity.cpp analyses/flows.cpp
                                    distances/reweighted.cpp distances/sparse.cpp distances/table.cpp)
brushfire_sources_for_both_backends(brushfire_algorithms sample/chances.cpp sample/sample.cpp walk/tables.cpp
                                    walk/walk.cpp)
target_sources(brushfire_algorithms PRIVATE detail/given_rows.cpp walk/cpu_mover.cpp)
if(BRUSHFIRE_CUDA)
  target_sources(brushfire_algorithms PRIVATE walk/gpu_mover.cu)
endif()

# Programs may link these by name.
foreach(part components walk)
  add_library(brushfire_${part} INTERFACE)
  target_link_libraries(brushfire_${part} INTERFACE brushfire_algorithms)
endforeach()

if(BRUSHFIRE_CLI)
  add_subdirectory(validator)
endif()
