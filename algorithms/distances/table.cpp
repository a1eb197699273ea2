#include <brushfire/algorithms/distances/table.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/unreached.hpp>

#include <algorithm>

namespace brushfire::detail {
namespace {

using batch::Finished;

/// Lays the keys of the targets out as a table.
struct GatherKeys {
  Finished found;
  void* keys;

  BRUSHFIRE_HD void operator()(batch::Share share) const {
    const std::size_t row = found.first + share.search;
    const std::uint64_t start = found.columns.entries(found.first, share.search);
    share.for_each(found.columns.entries(row), [&](std::uint64_t column) {
      const std::uint64_t key =
          found.key_at(found.base(share.search) + found.columns.targets_of(row)[column]);
      if (found.format.bytes() == 8) {
        static_cast<std::uint64_t*>(keys)[start + column] = key;
      } else {
        static_cast<std::uint32_t*>(keys)[start + column] = static_cast<std::uint32_t>(key);
      }
    });
  }
};

template <class Entry>
struct KeyToEntry {
  const void* keys;
  KeyFormat format;
  std::uint64_t bound;
  Entry far;
  Entry* to;

  [[nodiscard]] BRUSHFIRE_HD Entry at(std::uint64_t index) const {
    const std::uint64_t key = format.bytes() == 8 ? static_cast<const std::uint64_t*>(keys)[index]
                                                  : static_cast<const std::uint32_t*>(keys)[index];
    return key > bound ? far : format.label<Entry>(key);
  }
  BRUSHFIRE_HD void operator()(std::uint64_t index) const { to[index] = at(index); }
};

/// Writes in the order of the entries, which are wider than the keys and so cost more to scatter.
template <class Entry>
struct KeyToTurnedEntry {
  KeyToEntry<Entry> plain;
  std::uint32_t searches;
  std::uint64_t columns;
  std::uint64_t turned_width;

  BRUSHFIRE_HD void operator()(std::uint64_t index) const {
    const std::uint64_t column = index / searches;
    const std::uint64_t search = index % searches;
    plain.to[column * turned_width + search] = plain.at(search * columns + column);
  }
};

}  // namespace

void Table::open(std::size_t first, std::size_t searches) {
  first_ = first;
  const std::uint64_t bytes = columns_.entries(first, searches) * kEntryBytes;
  if (!take_row || bytes <= staging_.size()) return;
  staging_ = {};
  staging_ = Array<std::byte>(bytes);
}

void Table::take(Executor& executor, const Finished& found) {
  const void* keys = found.keys;
  Array<std::byte> gathered;
  if (!found.tabular()) {
    gathered =
        executor.scratch<std::byte>(columns_.entries(found.first, found.searches) * found.format.bytes() + 1);
    const batch::Sharing sharing(found, executor.on_host());
    launch_each(executor, sharing.workers, sharing.of(GatherKeys{found, gathered.data()}));
    keys = gathered.data();
  }
  doubles_ ? write<double>(executor, found, keys) : write<std::int64_t>(executor, found, keys);
}

/// On the CPU all threads write, since a fresh buffer costs more in page faults than in stores.
template <class Entry>
void Table::write(Executor& executor, const Finished& found, const void* keys) {
  Entry* const room =
      take_row ? reinterpret_cast<Entry*>(staging_.data()) + columns_.entries(first_, found.first - first_)
               : static_cast<Entry*>(buffer) + (turned_width > 0 ? found.first : columns_.start(found.first));
  const auto convert = [&](Executor& by, const void* from, std::uint64_t count, Entry* to) {
    const KeyToEntry<Entry> plain{from, found.format, found.extent.bound, kUnreached<Entry>, to};
    if (turned_width == 0) return launch_each(by, Indices{count, count / 16}, plain);
    launch_each(by, Indices{count, count / 4},
                KeyToTurnedEntry<Entry>{plain, found.searches, columns_.width, turned_width});
  };
  const std::uint64_t entries = columns_.entries(found.first, found.searches);
  if (executor.reaches(room)) return convert(executor, keys, entries, room);

  if (turned_width == 0 && 2 * entries >= piece_entries) {
    // In a long copy each of the host's threads takes whole huge pages, and faults while the others' travel.
    const Array<Entry> piece = executor.scratch<Entry>(std::min(entries, piece_entries));
    for (std::uint64_t done = 0; done < entries; done += piece.size()) {
      const std::uint64_t count = std::min<std::uint64_t>(piece.size(), entries - done);
      convert(executor, static_cast<const std::byte*>(keys) + done * found.format.bytes(), count,
              piece.data());
      executor.copy(room + done, piece.data(), count * sizeof(Entry));
    }
    return;
  }
  // Keys are often half the size of entries, so they cross the bus and the host widens them.
  const std::uint64_t bytes = entries * found.format.bytes();
  if (bytes > mailbox_.size()) mailbox_ = executor.allocate<std::byte>(bytes, Executor::Memory::kMailbox);
  executor.copy(mailbox_.data(), keys, bytes);
  cpu::HostExecutor host;
  convert(host, mailbox_.data(), entries, room);
}

void Table::close(std::size_t first, std::size_t searches) {
  for (std::size_t row = 0; take_row && row < searches; ++row)
    take_row(first + row, staging_.data() + columns_.entries(first, row) * kEntryBytes);
}

}  // namespace brushfire::detail
