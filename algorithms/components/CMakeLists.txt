# A target of its own, so that its tests need not wait for the other algorithms to compile.
add_library(brushfire_components STATIC components.cpp)
target_include_directories(brushfire_components PUBLIC "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/algorithms>")
target_link_libraries(brushfire_components PUBLIC brushfire_engine)
target_link_libraries(brushfire_algorithms PUBLIC brushfire_components)
if(BRUSHFIRE_CUDA)
  target_sources(brushfire_components PRIVATE gpu.cu)
  target_compile_definitions(brushfire_components PRIVATE BRUSHFIRE_COMPONENTS_ON_GPU)
endif()

if(BRUSHFIRE_CLI)
  # Apart from the library, which needs no Boost.
  find_package(Boost 1.71 CONFIG REQUIRED)
  add_library(brushfire_components_validator STATIC validator.cpp)
  target_link_libraries(brushfire_components_validator PUBLIC brushfire_components
                        PRIVATE "$<BUILD_INTERFACE:Boost::headers>")
endif()
