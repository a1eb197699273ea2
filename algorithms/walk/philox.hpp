#pragma once

#include <brushfire/frontier/vertex.hpp>

#include <cstdint>

namespace brushfire::detail::walks {

struct PhiloxWords {
  std::uint32_t word[4];

  [[nodiscard]] BRUSHFIRE_HD std::uint64_t first_half() const {
    return std::uint64_t{word[0]} << 32 | word[1];
  }
  [[nodiscard]] BRUSHFIRE_HD std::uint64_t second_half() const {
    return std::uint64_t{word[2]} << 32 | word[3];
  }
};

/// `whole` times `fraction / 2^64`, rounded down.
BRUSHFIRE_HD inline std::uint64_t part_of(std::uint64_t whole, std::uint64_t fraction) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(whole) * fraction >> 64);
}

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
