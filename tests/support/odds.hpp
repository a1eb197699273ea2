#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>

namespace brushfire::test {

/// Whether `hits` in so many `draws` suit a probability. Bernstein's inequality lets a right count fail less
/// than once in 10^8 times; what cannot happen, or must, is held to that.
inline testing::AssertionResult suits_odds(std::uint64_t hits, std::uint64_t draws, double probability) {
  constexpr double kSurprise = 20;
  const double expected = static_cast<double>(draws) * probability;
  const double variance = std::max(expected * (1 - probability), 0.0);
  const double slack = variance < 1e-9 ? 0.5 : std::sqrt(2 * kSurprise * variance) + 2 * kSurprise / 3;
  if (std::abs(static_cast<double>(hits) - expected) <= slack) return testing::AssertionSuccess();
  return testing::AssertionFailure() << hits << " of " << draws << ", where " << expected << " were expected";
}

}  // namespace brushfire::test
