# Host memory and errors stand apart, so that the loaders link no CUDA.
brushfire_layer(base array.cpp)
