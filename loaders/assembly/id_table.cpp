#include <brushfire/loaders/assembly/arc_list.hpp>
#include <brushfire/loaders/assembly/id_table.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <omp.h>

#include <algorithm>
#include <memory>
#include <numeric>

namespace brushfire::detail {

namespace {
/// Lookups whose cache misses overlap.
constexpr std::size_t kPrefetchGroup = 32;
}  // namespace

void IdRequests::add(std::string_view text, std::uint32_t answer) {
  requests_.push_back({std::hash<std::string_view>()(text), answer, static_cast<std::uint32_t>(texts_.size()),
                       static_cast<std::uint32_t>(text.size()), IdKind::kText});
  texts_ += text;
}

void IdRequests::withdraw_answers_from(std::uint32_t first) {
  for (auto request = requests_.rbegin(); request != requests_.rend(); ++request) {
    if (request->answer < first || request->answer == IdTable::kNoAnswer) return;
    request->answer = IdTable::kNoAnswer;
  }
}

std::size_t IdTable::Shard::home_of(std::uint64_t key) const { return (mix(key) >> 32) * slots.size() >> 32; }

std::string_view IdTable::Shard::text(std::uint32_t index) const {
  const std::size_t end = index + 1 < text_starts.size() ? text_starts[index + 1] : texts.size();
  return {texts.data() + text_starts[index], end - text_starts[index]};
}

/// A text lies three dependent loads away, so each is begun for the whole group before the next.
/// Unless it is inlined, GCC finds that it has no effect, and drops the call.
[[gnu::always_inline]] inline void IdTable::Shard::prefetch(
    std::span<const IdRequests::Request> group) const {
  if (slots.empty()) return;
  for (const auto& request : group) {
    const std::size_t home = home_of(request.key);
    __builtin_prefetch(&slots[home]);
    __builtin_prefetch(
        &slots[std::min(home + 3, slots.size() - 1)]);  // a probe often runs into the next line
  }
  if (text_starts.empty()) return;
  std::array<std::uint32_t, kPrefetchGroup> indexes{};
  std::size_t found = 0;
  for (const auto& request : group) {
    const Slot* slot = &slots[home_of(request.key)];
    while (slot->key != request.key && slot->used != 0 && slot != &slots.back()) ++slot;
    if (slot->index >= text_starts.size()) continue;
    indexes[found++] = slot->index;
    __builtin_prefetch(&text_starts[slot->index]);
  }
  for (std::size_t i = 0; i < found; ++i) __builtin_prefetch(texts.data() + text_starts[indexes[i]]);
}

void IdTable::Shard::grow() {
  if (size >= kFirstTableToken / kShards * 3 / 4) {
    refuse("it has more than ", std::uint64_t{size} * kShards,
           " ids that are sparse or text, which is the limit");
  }
  // The shards grow at about the same time, so each asks on behalf of all.
  require_memory((slots.size() * sizeof(Slot) + texts.size()) / 2 * kShards, "the table of vertex ids");
  std::vector<Slot> old(std::max<std::size_t>(16, slots.size() * 3 / 2));
  old.swap(slots);
  for (const Slot& slot : old) {
    if (slot.used == 0) continue;
    std::size_t place = home_of(slot.key);
    while (slots[place].used != 0) place = place + 1 < slots.size() ? place + 1 : 0;
    slots[place] = slot;
  }
}

std::uint32_t IdTable::Shard::find_or_add(std::uint64_t key, IdKind kind, std::string_view id_text) {
  if (size >= slots.size() * 2 / 3) grow();
  std::size_t place = home_of(key);
  for (; slots[place].used != 0; place = place + 1 < slots.size() ? place + 1 : 0) {
    const Slot& slot = slots[place];
    if (slot.key == key && slot.kind == static_cast<unsigned>(kind) &&
        (kind != IdKind::kText || text(slot.index) == id_text)) {
      return slot.index;
    }
  }
  if (kind == IdKind::kText) {
    text_starts.resize(size + 1, texts.size());
    texts += id_text;
  }
  slots[place] = {key, size, static_cast<unsigned>(kind), 1};
  return size++;
}

void IdTable::answer(IdRequests& requests, Vertex* from, Vertex* to) {
  if (requests.requests_.empty()) return;
  std::array<std::size_t, kShards + 1> starts{};
  for (const auto& request : requests.requests_) ++starts[mix(request.key) % kShards + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const auto grouped = std::make_unique_for_overwrite<IdRequests::Request[]>(starts.back());
  auto cursors = starts;
  for (const auto& request : requests.requests_) grouped[cursors[mix(request.key) % kShards]++] = request;

  const std::array columns{from, to};
  // Threads start at different shards, so that they do not queue behind each other.
  const auto first =
      static_cast<unsigned>(omp_get_thread_num()) * kShards / static_cast<unsigned>(omp_get_num_threads());
  for (unsigned turn = 0; turn < kShards; ++turn) {
    const unsigned number = (first + turn) % kShards;
    Shard& shard = shards_[number];
    const std::size_t end = starts[number + 1];
    const std::lock_guard lock(shard.mutex);
    for (std::size_t i = starts[number]; i < end; ++i) {
      if ((i - starts[number]) % kPrefetchGroup == 0)
        shard.prefetch({&grouped[i], std::min(kPrefetchGroup, end - i)});
      const auto& request = grouped[i];
      const std::string_view text(requests.texts_.data() + request.text_begin, request.text_size);
      const Vertex token = token_of(shard.find_or_add(request.key, request.kind, text), number);
      if (request.answer != kNoAnswer) columns[request.answer % 2][request.answer / 2] = token;
    }
  }
  requests.requests_.clear();
  requests.texts_.clear();
}

std::size_t IdTable::token_span() const {
  std::size_t largest = 0;
  for (const Shard& shard : shards_) largest = std::max<std::size_t>(largest, shard.size);
  return largest * kShards;
}

std::vector<IdTable::Entry> IdTable::take_entries() {
  require_memory(token_span() * sizeof(Entry), "sorting the vertex ids");
  std::vector<Entry> entries;
  entries.reserve(token_span());
  for (unsigned number = 0; number < kShards; ++number) {
    for (const Slot& slot : std::exchange(shards_[number].slots, {})) {
      if (slot.used != 0)
        entries.push_back({slot.key, token_of(slot.index, number), static_cast<IdKind>(slot.kind)});
    }
  }
  return entries;
}

std::string_view IdTable::text_of(Vertex token) const {
  return shards_[token % kShards].text((token - kFirstTableToken) >> kShardBits);
}

}  // namespace brushfire::detail
