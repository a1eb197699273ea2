brushfire_benchmark(distances_benchmark distances_benchmark.cpp ../shapes.cpp
                    LIBRARIES brushfire_algorithms brushfire_loaders)
