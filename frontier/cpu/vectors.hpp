#pragma once

#include <cstdint>  // for __GLIBC__

/// Compiles a function, with all that it calls, once for each width of vectors, and picks one when the program
/// starts. It must not throw.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define BRUSHFIRE_WIDEST_VECTORS [[gnu::flatten, gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define BRUSHFIRE_WIDEST_VECTORS
#endif
