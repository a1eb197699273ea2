#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <cstdint>

namespace brushfire::detail::walks {

struct PhiloxWords {
  std::uint32_t word[4];
};

/// Philox4x32-10, as Salmon, Moraes, Dror and Shaw define it in "Parallel random numbers: as easy as 1, 2, 3"
/// (2011). It is written out so that the installed library needs no further package; a test holds it equal to
/// the authors' Random123.
BRUSHFIRE_HD inline PhiloxWords philox(PhiloxWords counter, std::uint64_t key) {
  auto low_key = static_cast<std::uint32_t>(key);
  auto high_key = static_cast<std::uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.word[0];
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter.word[2];
    counter = {{static_cast<std::uint32_t>(second >> 32) ^ counter.word[1] ^ low_key,
                static_cast<std::uint32_t>(second),
                static_cast<std::uint32_t>(first >> 32) ^ counter.word[3] ^ high_key,
                static_cast<std::uint32_t>(first)}};
    low_key += 0x9E3779B9;
    high_key += 0xBB67AE85;
  }
  return counter;
}

}  // namespace brushfire::detail::walks
