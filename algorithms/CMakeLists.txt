brushfire_layer(algorithms bfs.cpp sssp.cpp negative_cycle.cpp paths.cpp)
target_link_libraries(brushfire_algorithms PUBLIC brushfire_engine)
if(BRUSHFIRE_CUDA)
  # A client is plain C++. Compiling it with nvcc is what gives it the GPU backend.
  set_source_files_properties(bfs.cpp sssp.cpp PROPERTIES LANGUAGE CUDA)
endif()

add_subdirectory(components)
add_subdirectory(distances)
add_subdirectory(walk)
if(BRUSHFIRE_CLI)
  add_subdirectory(validator)
endif()
