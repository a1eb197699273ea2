#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// docs/formats.md describes this layout. Files of version 1 must stay readable.
namespace brushfire::detail {

inline constexpr std::string_view kBfgSignature =
    "\x89"
    "BFG\r\n\x1a\n";
inline constexpr std::uint32_t kBfgVersion = 1;

/// Each block of the body has its own checksum, so that a part can be checked alone.
inline constexpr std::uint64_t kBfgBlockBytes = std::uint64_t{1} << 16;

struct BfgHeader {
  static constexpr std::uint32_t kUndirected = 1;
  static constexpr std::uint32_t kHasTranspose = 2;

  // Both count as the alternatives of `Weights` and `VertexIds::Storage` do.
  enum class WeightType : std::uint8_t { kNone, kInt32, kInt64, kFloat, kDouble };
  enum class IdType : std::uint8_t { kConsecutive, kSigned, kUnsigned, kText };

  std::array<char, 8> signature;
  std::uint32_t version;
  std::uint32_t flags;
  std::uint64_t vertices;
  std::uint64_t arcs;
  std::uint8_t offset_bytes;
  std::uint8_t target_bytes;
  WeightType weight_type;
  IdType id_type;
  std::uint32_t reserved;
  std::int64_t first_id;
  std::uint64_t text_bytes;
  std::uint64_t checksum;  ///< Of the bytes before it.

  [[nodiscard]] std::uint64_t weight_bytes() const;
  [[nodiscard]] std::uint64_t compute_checksum() const;
  /// The seed ties a block to its file and its place.
  [[nodiscard]] std::uint64_t block_checksum(std::uint64_t block, std::string_view bytes) const;
};
static_assert(sizeof(BfgHeader) == 64);

/// Where each array starts, counting from the start of the body, which follows the header.
struct BfgLayout {
  struct Rows {
    std::uint64_t offsets, targets, weights;
  };

  explicit BfgLayout(const BfgHeader& header);
  [[nodiscard]] std::uint64_t blocks() const { return (body_bytes + kBfgBlockBytes - 1) / kBfgBlockBytes; }
  [[nodiscard]] std::uint64_t file_bytes() const {
    return sizeof(BfgHeader) + body_bytes + blocks() * sizeof(std::uint64_t);
  }

  Rows graph{};
  Rows transpose{};
  std::uint64_t ids = 0;
  std::uint64_t text = 0;
  std::uint64_t body_bytes = 0;  ///< The checksums of its blocks come next.
};

}  // namespace brushfire::detail
