#include <brushfire/engine/batch/table.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>

namespace brushfire::detail::batch {
namespace {

/// All threads write, since a fresh buffer costs more in page faults than in stores.
template <class Distance>
void convert_all(const void* keys, KeyType type, std::uint64_t count, Distance* to) {
#pragma omp parallel for num_threads(cpu::threads_for(count / 16))
  for (std::uint64_t i = 0; i < count; ++i) to[i] = distance_at<Distance>(keys, type, i);
}

}  // namespace

std::byte* Table::room_for(std::size_t rows) {
  if (!take) return static_cast<std::byte*>(buffer) + columns.start(done_) * kEntryBytes;
  const std::uint64_t bytes = columns.entries(done_, rows) * kEntryBytes;
  if (bytes > staging_.size()) {
    staging_ = {};
    staging_ = Array<std::byte>(bytes);
  }
  return staging_.data();
}

void Table::finish(std::size_t rows) {
  for (std::size_t row = 0; take && row < rows; ++row) {
    take(done_ + row, staging_.data() + columns.entries(done_, row) * kEntryBytes);
  }
  done_ += rows;
  if (progress) progress(done_, sources.size());
  check_in();
}

void Table::deliver(std::size_t rows, const Writer& write) {
  const std::size_t first = done_;
  const std::size_t step =
      std::max<std::size_t>(tuning.piece_entries / std::max<std::uint64_t>(columns.width, 1), 1);
  while (done_ < first + rows) {
    const std::size_t count = std::min(step, first + rows - done_);
    const std::uint64_t offset = columns.entries(first, done_ - first);
    const std::uint64_t entries = columns.entries(done_, count);
    std::byte* room = room_for(count);
    for (std::uint64_t at = 0; at < entries; at += tuning.piece_entries) {
      write(offset + at, std::min(tuning.piece_entries, entries - at), room + at * kEntryBytes);
    }
    finish(count);
  }
}

void Table::convert(const void* keys, KeyType type, std::uint64_t count, void* to) const {
  if (doubles) return convert_all(keys, type, count, static_cast<double*>(to));
  convert_all(keys, type, count, static_cast<std::int64_t*>(to));
}

}  // namespace brushfire::detail::batch
