#pragma once

#include <brushfire/frontier/error.hpp>

#include <gmock/gmock.h>

#include <string>

#include "frontier/primitives.hpp"
#include "support/gpu.hpp"

namespace brushfire::test {

/// A suite that runs on the backend that its parameter names.
class OnBackend : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "Cpu") {
      primitives = cpu_primitives();
      return;
    }
    BRUSHFIRE_NEED_GPU();
#ifdef BRUSHFIRE_TEST_GPU
    primitives = gpu_primitives();
#endif
  }

  std::unique_ptr<Primitives> primitives;
};

inline auto refused_with(const char* text) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(text));
}

}  // namespace brushfire::test

#define BRUSHFIRE_ON_BOTH_BACKENDS(suite)                                                    \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(std::string("Cpu"), std::string("Gpu")), \
                           [](const auto& backend) { return backend.param; })
