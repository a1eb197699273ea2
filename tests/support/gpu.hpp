#pragma once

#include <brushfire/engine/prepared_graph.hpp>

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

namespace brushfire::test {

inline bool gpu_required() {
  const char* value = std::getenv("BRUSHFIRE_REQUIRE_GPU");
  return value != nullptr && std::string_view(value) == "1";
}

}  // namespace brushfire::test

/// Ends a test, or a fixture's SetUp, on a machine with no GPU: as skipped, or as failed when the environment
/// has BRUSHFIRE_REQUIRE_GPU=1.
#define BRUSHFIRE_NEED_GPU()                                                                             \
  do {                                                                                                   \
    if (!::brushfire::gpu_available()) {                                                                 \
      if (::brushfire::test::gpu_required()) FAIL() << "BRUSHFIRE_REQUIRE_GPU=1, but no GPU works here"; \
      GTEST_SKIP() << "needs a GPU";                                                                     \
    }                                                                                                    \
  } while (false)
