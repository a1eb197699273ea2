#include <brushfire/loaders/binary/bfg_layout.hpp>

#include <xxhash.h>

#include <cstddef>
#include <utility>

namespace brushfire::detail {

std::uint64_t BfgHeader::weight_bytes() const {
  constexpr std::array<std::uint64_t, 5> kBytes{0, 4, 8, 4, 8};
  return kBytes.at(static_cast<std::size_t>(weight_type));
}

std::uint64_t BfgHeader::compute_checksum() const { return XXH3_64bits(this, offsetof(BfgHeader, checksum)); }

std::uint64_t BfgHeader::block_checksum(std::uint64_t block, std::string_view bytes) const {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), checksum + block);
}

BfgLayout::BfgLayout(const BfgHeader& header) {
  constexpr std::uint64_t kAlignment = 64;
  const auto append = [&](std::uint64_t bytes) {
    return std::exchange(body_bytes, (body_bytes + bytes + kAlignment - 1) / kAlignment * kAlignment);
  };
  const auto append_rows = [&] {
    return Rows{append((header.vertices + 1) * header.offset_bytes),
                append(header.arcs * header.target_bytes), append(header.arcs * header.weight_bytes())};
  };
  graph = append_rows();
  if ((header.flags & BfgHeader::kHasTranspose) != 0) transpose = append_rows();
  if (header.id_type == BfgHeader::IdType::kConsecutive) return;
  ids = append((header.vertices + (header.id_type == BfgHeader::IdType::kText ? 1 : 0)) *
               sizeof(std::uint64_t));
  text = append(header.text_bytes);
}

}  // namespace brushfire::detail
