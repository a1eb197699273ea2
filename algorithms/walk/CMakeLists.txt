# A target of its own, so that its tests need not wait for the other algorithms to compile.
add_library(brushfire_walk STATIC walk.cpp)
target_include_directories(brushfire_walk PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/algorithms>")
target_link_libraries(brushfire_walk PUBLIC brushfire_engine)
target_link_libraries(brushfire_algorithms PUBLIC brushfire_walk)
if(BRUSHFIRE_CUDA)
  target_sources(brushfire_walk PRIVATE gpu_mover.cu)
  target_compile_definitions(brushfire_walk PRIVATE BRUSHFIRE_WALK_ON_GPU)
endif()
