# A project of its own, which compiles its operator with nvcc:
#   cmake -B build -DCMAKE_PREFIX_PATH=WHERE_BRUSHFIRE_IS_INSTALLED && cmake --build build && build/open_roads
cmake_minimum_required(VERSION 3.22)
project(own_operator LANGUAGES CXX)

find_package(brushfire REQUIRED)
if(brushfire_cuda_FOUND)
  enable_language(CUDA)
else()
  # The same source is plain C++, and then runs on the CPU.
  set_source_files_properties(open_roads.cu PROPERTIES LANGUAGE CXX)
endif()

add_executable(open_roads open_roads.cu)
target_link_libraries(open_roads PRIVATE brushfire::brushfire)
