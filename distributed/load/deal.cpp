// Arcs that lie anywhere find their ranks by a sample sort on (source, target). Parallel arcs so meet on one
// rank, and a cut may fall inside a hub's row.
#include <brushfire/distributed/load/shares.hpp>
#include <brushfire/loaders/assembly/csr_builder.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>

#include <algorithm>

namespace brushfire::detail::mpi {
namespace {

/// Enough for parts that differ by about 2%.
constexpr std::uint64_t kSamplesPerRank = 4096;

using Key = std::uint64_t;

constexpr Key key_of(std::uint64_t from, Vertex to) { return from << 32 | to; }
constexpr Vertex source_in(Key key) { return static_cast<Vertex>(key >> 32); }
constexpr Vertex target_in(Key key) { return static_cast<Vertex>(key); }

/// The least key of each rank, and then one above all. A vertex counts as much as an arc.
std::vector<Key> choose_cuts(Group& group, const ArcList& arcs, Vertex vertices) {
  const std::uint64_t stride = (group.sum(arcs.size()) + vertices) / (kSamplesPerRank * group.size()) + 1;
  std::vector<Key> samples;
  for (std::uint64_t first = 0; first < arcs.size(); first += stride) {
    const std::uint64_t arc = first + mix(first) % stride;  // a fixed stride could fall in step with the file
    if (arc < arcs.size()) samples.push_back(key_of(arcs.from[arc], arcs.to[arc]));
  }
  samples = group.concatenate<Key>(samples);
  for (std::uint64_t vertex = 0; vertex < vertices; vertex += stride) samples.push_back(key_of(vertex, 0));
  std::sort(samples.begin(), samples.end());

  std::vector<Key> cuts(group.size() + 1, key_of(vertices, 0));
  cuts[0] = 0;
  for (std::size_t rank = 1; rank < group.size() && !samples.empty(); ++rank) {
    const Key key = samples[samples.size() * rank / group.size()];
    const auto start_of = [&](std::uint64_t row) {
      return std::lower_bound(samples.begin(), samples.end(), key_of(row, 0));
    };
    const auto degree = static_cast<std::size_t>(start_of(source_in(key) + 1) - start_of(source_in(key)));
    cuts[rank] = degree > samples.size() / group.size() / kSplitShare ? key : key_of(source_in(key), 0);
  }
  return cuts;
}

/// A multisplit of a list's arcs by rank, one column at a time, which keeps the peak of memory low.
class Dealer {
 public:
  Dealer(const ArcList& arcs, const std::vector<Key>& cuts)
      : arcs_(arcs),
        cuts_(cuts),
        starts_(cuts.size()),
        places_(divide_up(arcs.size(), kRangeItems), Starts(cuts.size() - 1)) {
    for_each_range(arcs.size(), [&](std::size_t begin, std::size_t end) {
      Starts counts(cuts.size() - 1);
      for (std::size_t arc = begin; arc < end; ++arc) ++counts[rank_of(arc)];
      places_[begin / kRangeItems] = std::move(counts);
    });
    for (std::size_t rank = 0, place = 0; rank + 1 < cuts.size(); starts_[++rank] = place) {
      for (Starts& places : places_) place += std::exchange(places[rank], place);
    }
  }

  [[nodiscard]] const Starts& starts() const { return starts_; }
  [[nodiscard]] Key key_at(std::size_t arc) const { return key_of(arcs_.from[arc], arcs_.to[arc]); }

  template <class ItemAt>
  [[nodiscard]] auto grouped(ItemAt item_at) const {
    require_memory(arcs_.size() * sizeof(Key), concat("sending ", arcs_.size(), " arcs"));
    const Array<decltype(item_at(0))> items(arcs_.size());
    for_each_range(arcs_.size(), [&](std::size_t begin, std::size_t end) {
      Starts places = places_[begin / kRangeItems];
      for (std::size_t arc = begin; arc < end; ++arc) items[places[rank_of(arc)]++] = item_at(arc);
    });
    return items;
  }

 private:
  [[nodiscard]] std::size_t rank_of(std::size_t arc) const {
    return static_cast<std::size_t>(std::upper_bound(cuts_.begin(), cuts_.end(), key_at(arc)) -
                                    cuts_.begin() - 1);
  }

  const ArcList& arcs_;
  const std::vector<Key>& cuts_;
  Starts starts_;
  std::vector<Starts> places_;  ///< For each range of arcs, where those for each rank go.
};

/// The arcs between this rank's cuts, with their sources counted from its first row.
ArcList swap_arcs(Group& group, ArcList arcs, const std::vector<Key>& cuts) {
  const Dealer dealer(arcs, cuts);
  ArcList own(arcs.type);
  own.resize(group.incoming(dealer.starts()).back());
  if (arcs.type != ValueType::kNone) {
    const auto values = dealer.grouped([&](std::size_t arc) { return arcs.values[arc]; });
    arcs.values = {};
    group.exchange(values.data(), dealer.starts(), own.values.data(), sizeof(Value));
  }
  const Array<Key> keys(own.size());
  {
    const auto outgoing = dealer.grouped([&](std::size_t arc) { return dealer.key_at(arc); });
    arcs.from = {};
    arcs.to = {};
    group.exchange(outgoing.data(), dealer.starts(), keys.data(), sizeof(Key));
  }
  for_each_range(keys.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t arc = begin; arc < end; ++arc) {
      own.from[arc] = source_in(keys[arc]) - source_in(cuts[group.rank()]);
      own.to[arc] = target_in(keys[arc]);
    }
  });
  return own;
}

}  // namespace

Part deal_arcs(const std::shared_ptr<Group>& group, ArcList arcs, Vertex vertices, Symmetry symmetry,
               const LoadOptions& options) {
  const std::vector<Key> cuts = choose_cuts(*group, arcs, vertices);
  ArcList own = group->size() > 1 ? swap_arcs(*group, std::move(arcs), cuts) : std::move(arcs);
  const Vertex first = source_in(cuts[group->rank()]);
  const Key end = cuts[group->rank() + 1];
  Layout layout(group, {first, source_in(end) + (target_in(end) != 0 ? 1 : 0) - first});
  layout.number<Vertex>({own.to.data(), own.size()}, own.to.data());
  require_spare_room(layout, options);
  Graph local = build_csr(std::move(own), layout.locals(), symmetry, options);
  return {std::move(layout), std::move(local)};
}

}  // namespace brushfire::detail::mpi
