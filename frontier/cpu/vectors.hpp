#pragma once

#include <cstdint>  // for __GLIBC__

// GCC 11 cannot choose a clone by this level, and so goes without AVX-512's 64-bit multiplication.
#if __GNUC__ >= 12
#define BRUSHFIRE_AVX512 "arch=x86-64-v4"
#else
#define BRUSHFIRE_AVX512 "avx512f"
#endif

/// Compiles a function, with all that it calls, once for each width of vectors, and picks one when the
/// program starts. It must not throw. GCC is also kept from joining the rounds of an outer loop, after which
/// it would leave the inner one without vectors.
#if defined(__clang__)
#define BRUSHFIRE_WIDEST_VECTORS
#elif defined(__x86_64__) && defined(__GLIBC__)
#define BRUSHFIRE_WIDEST_VECTORS                           \
  [[gnu::flatten, gnu::optimize("no-loop-unroll-and-jam"), \
    gnu::target_clones(BRUSHFIRE_AVX512, "avx2", "default")]]
#else
#define BRUSHFIRE_WIDEST_VECTORS [[gnu::flatten, gnu::optimize("no-loop-unroll-and-jam")]]
#endif
