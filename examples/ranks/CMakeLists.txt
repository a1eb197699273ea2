# A project of its own, which needs MPI and a Brushfire that was also installed with --component mpi:
#   cmake -B build -DCMAKE_PREFIX_PATH=WHERE_BRUSHFIRE_IS_INSTALLED && cmake --build build && mpirun -n 3 build/ring
cmake_minimum_required(VERSION 3.22)
project(ring LANGUAGES CXX)

find_package(brushfire REQUIRED COMPONENTS mpi)
add_executable(ring ring.cpp)
target_link_libraries(ring PRIVATE brushfire::distributed)
