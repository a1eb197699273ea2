# The host graph stands apart, so that the loaders link no CUDA.
brushfire_layer(graph graph.cpp)
target_link_libraries(brushfire_graph PUBLIC brushfire_base OpenMP::OpenMP_CXX)
