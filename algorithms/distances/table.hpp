#pragma once

#include <brushfire/engine/batch/job.hpp>
#include <brushfire/frontier/array.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>

namespace brushfire::detail {

/// The sink that fills a table of distances: a row for each search, and rows end to end.
class Table final : public batch::AnySink {
 public:
  /// Entries are doubles or 64-bit integers.
  static constexpr std::size_t kEntryBytes = 8;

  Table(const batch::Columns& columns, bool doubles) : columns_(columns), doubles_(doubles) {
    bytes_per_column = kEntryBytes;
  }

  void open(std::size_t first, std::size_t searches) override;
  void take(Executor& executor, const batch::Finished& found) override;
  void close(std::size_t first, std::size_t searches) override;
  [[nodiscard]] bool writes_through() const override { return !take_row; }

  [[nodiscard]] bool doubles() const { return doubles_; }

  void* buffer = nullptr;  ///< Where the rows go, unless they are streamed to `take_row`.
  std::function<void(std::size_t row, const void* entries)> take_row;
  /// If not 0, each search fills a column of `buffer`, whose rows have so many.
  std::size_t turned_width = 0;
  /// Entries cross the bus in pieces of this many. Turned ones, and fewer than half a piece, cross as keys.
  std::uint64_t piece_entries = 1 << 23;

 private:
  template <class Entry>
  void write(Executor& executor, const batch::Finished& found, const void* keys);

  batch::Columns columns_;  ///< In host memory.
  bool doubles_;
  std::size_t first_ = 0;  ///< Of the open group.
  Array<std::byte> staging_;
  Array<std::byte> mailbox_;
};

}  // namespace brushfire::detail
