# A project of its own, which needs a C++ compiler and no nvcc:
#   cmake -B build -DCMAKE_PREFIX_PATH=WHERE_BRUSHFIRE_IS_INSTALLED && cmake --build build && build/quickstart
cmake_minimum_required(VERSION 3.22)
project(quickstart LANGUAGES CXX)

find_package(brushfire REQUIRED)
add_executable(quickstart quickstart.cpp)
target_link_libraries(quickstart PRIVATE brushfire::brushfire)
