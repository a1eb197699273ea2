// A scatter straight into the rows would miss the cache at every arc, and need atomics. So the arcs move
// twice, both times within the cache: each range of the list is first grouped by band, a band being a stretch
// of rows, and then one thread gathers a band from all ranges and lays its rows out.
#include <brushfire/loaders/assembly/csr_builder.hpp>
#include <brushfire/loaders/assembly/row_merger.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/io/parallel.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <memory>
#include <numeric>
#include <vector>

namespace brushfire::detail {
namespace {

// More bands would leave too few arcs of a band in each range.
constexpr std::size_t kMostBands = 1024;
constexpr std::size_t kLeastBandItems = std::size_t{1} << 15;
// Bands are built in waves, and each wave's share of the list is freed before the next.
constexpr std::size_t kWaves = 8;

/// The list with each range of `kRangeItems` arcs grouped by band, in a stable order.
class BandedList {
 public:
  BandedList(ArcList arcs, Vertex vertices) : arcs_(std::move(arcs)), vertices_(vertices) {
    const std::size_t items = arcs_.size() + vertices;
    const std::size_t wanted = items <= kRangeItems ? 1 : std::min(kMostBands, items / kLeastBandItems);
    while (divide_up(vertices, std::size_t{1} << shift_) > wanted) ++shift_;
    bands_ = divide_up(vertices, std::size_t{1} << shift_);
    cuts_.resize(ranges() * (bands_ + 1));
    for_each_range(arcs_.size(), [&](std::size_t begin, std::size_t end) { group(begin, end - begin); });
    starts_.resize(bands_ + 1);
    for (std::size_t range = 0; range < ranges(); ++range) {
      for (std::size_t band = 0; band <= bands_; ++band) starts_[band] += cuts(range)[band];
    }
  }

  [[nodiscard]] const ArcList& arcs() const { return arcs_; }
  [[nodiscard]] std::size_t bands() const { return bands_; }
  [[nodiscard]] std::size_t first_row(std::size_t band) const {
    return std::min<std::size_t>(band << shift_, vertices_);
  }
  [[nodiscard]] std::uint64_t arcs_before(std::size_t band) const { return starts_[band]; }

  /// Calls visit(begin, end) for each stretch of the list that belongs to `band`.
  template <class Visit>
  void for_each_stretch(std::size_t band, Visit visit) const {
    for (std::size_t range = 0; range < ranges(); ++range) {
      visit(range * kRangeItems + cuts(range)[band], range * kRangeItems + cuts(range)[band + 1]);
    }
  }

  void release_bands_before(std::size_t band) {
    for (std::size_t range = 0; range < ranges(); ++range) {
      const std::size_t begin = range * kRangeItems;
      const std::size_t end = begin + cuts(range)[band];
      arcs_.from.release(begin, end);
      arcs_.to.release(begin, end);
      arcs_.values.release(begin, end);
    }
  }

 private:
  [[nodiscard]] std::size_t ranges() const { return divide_up(arcs_.size(), kRangeItems); }
  [[nodiscard]] const std::uint32_t* cuts(std::size_t range) const { return &cuts_[range * (bands_ + 1)]; }

  void group(std::size_t begin, std::size_t count) {
    Vertex* from = &arcs_.from[begin];
    std::uint32_t* cuts = &cuts_[begin / kRangeItems * (bands_ + 1)];
    const unsigned shift = shift_;
    const auto band_of = [shift](Vertex row) { return std::size_t{row} >> shift; };
    if (std::is_sorted(from, from + count, [&](Vertex a, Vertex b) { return band_of(a) < band_of(b); })) {
      for (std::size_t band = 0; band <= bands_; ++band) {
        const auto is_before = [&](Vertex row) { return band_of(row) < band; };
        cuts[band] = static_cast<std::uint32_t>(std::partition_point(from, from + count, is_before) - from);
      }
      return;
    }
    for (std::size_t i = 0; i < count; ++i) ++cuts[band_of(from[i]) + 1];
    std::partial_sum(cuts, cuts + bands_ + 1, cuts);
    std::vector<std::uint32_t> cursors(cuts, cuts + bands_);
    const auto places = std::make_unique_for_overwrite<std::uint32_t[]>(count);
    for (std::size_t i = 0; i < count; ++i) places[i] = cursors[band_of(from[i])]++;
    permute(from, places.get(), count);
    permute(&arcs_.to[begin], places.get(), count);
    if (arcs_.type != ValueType::kNone) permute(&arcs_.values[begin], places.get(), count);
  }

  template <class T>
  static void permute(T* items, const std::uint32_t* places, std::size_t count) {
    const auto moved = std::make_unique_for_overwrite<T[]>(count);
    for (std::size_t i = 0; i < count; ++i) moved[places[i]] = items[i];
    std::copy_n(moved.get(), count, items);
  }

  ArcList arcs_;
  Vertex vertices_;
  unsigned shift_ = 0;
  std::size_t bands_ = 0;
  std::vector<std::uint32_t> cuts_;  ///< Where each band starts within each range.
  std::vector<std::uint64_t> starts_;
};

template <class Narrow, class Wide>
Array<const Narrow> narrowed(const Array<Wide>& wide) {
  const Array<Narrow> narrow(wide.size());
  for_each_range(wide.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) narrow[i] = static_cast<Narrow>(wide[i]);
  });
  return narrow;
}

bool fit_32_bits(const std::int64_t* values, std::size_t count) {
  std::atomic<bool> fit = true;
  for_each_range(count, [&](std::size_t begin, std::size_t end) {
    std::uint64_t excess = 0;
    for (std::size_t i = begin; i < end; ++i)
      excess |= (static_cast<std::uint64_t>(values[i]) + (1U << 31)) >> 32;
    if (excess != 0) fit = false;
  });
  return fit;
}

/// `Weight` is `std::monostate` for none.
template <class Weight>
class RowBuilder {
 public:
  RowBuilder(BandedList& list, Vertex vertices, Duplicates duplicates)
      : list_(list),
        duplicates_(duplicates),
        targets_(list.arcs().size()),
        weights_(kWeighted ? targets_.size() : 0) {
    if (targets_.size() <= std::numeric_limits<std::uint32_t>::max()) {
      offsets_ = Array<std::uint32_t>(std::size_t{vertices} + 1);
    } else {
      offsets_ = Array<std::uint64_t>(std::size_t{vertices} + 1);
    }
  }

  Graph build(Symmetry symmetry, const ProgressListener& progress) {
    const std::uint64_t listed = targets_.size();
    for (std::size_t first = 0, last = 0; first < list_.bands(); first = last) {
      const std::uint64_t goal =
          list_.arcs_before(first) + std::max<std::uint64_t>(listed / kWaves, kRangeItems);
      for (++last; last < list_.bands() && list_.arcs_before(last) < goal;) ++last;
      build_wave(first, last);
      if (last < list_.bands()) list_.release_bands_before(last);
      if (progress) progress("building", last, list_.bands());
    }
    list_.release_bands_before(list_.bands());
    return {finished_offsets(), targets_.first(size_), finished_weights(), symmetry};
  }

 private:
  static constexpr bool kWeighted = !std::is_same_v<Weight, std::monostate>;

  /// Each band is built where it would lie if no arcs merged. The gaps are closed afterwards.
  void build_wave(std::size_t first, std::size_t last) {
    const std::uint64_t wave_start = size_;
    const auto place_of = [&](std::size_t band) {
      return wave_start + list_.arcs_before(band) - list_.arcs_before(first);
    };
    std::vector<std::uint64_t> sizes(last - first);
    run_tasks(last - first, [&](std::size_t i) { sizes[i] = build_band(first + i, place_of(first + i)); });
    for (std::size_t band = first; band < last; ++band) {
      const std::uint64_t place = place_of(band);
      const std::uint64_t count = sizes[band - first];
      if (place != size_) {
        std::copy_n(targets_.data() + place, count, targets_.data() + size_);
        if constexpr (kWeighted) std::copy_n(weights_.data() + place, count, weights_.data() + size_);
        std::visit([&](const auto& offsets) { lower_offsets(offsets.data(), band, place - size_); },
                   offsets_);
      }
      size_ += count;
    }
  }

  template <class Offset>
  void lower_offsets(Offset* offsets, std::size_t band, std::uint64_t gap) const {
    std::for_each(offsets + list_.first_row(band), offsets + list_.first_row(band + 1),
                  [gap](Offset& offset) { offset -= static_cast<Offset>(gap); });
  }

  /// Returns the arcs that are left after merging.
  std::uint64_t build_band(std::size_t band, std::uint64_t place) const {
    const std::size_t first_row = list_.first_row(band);
    const Vertex* from = list_.arcs().from.data();
    const Vertex* to = list_.arcs().to.data();
    const Value* values = list_.arcs().values.data();
    Vertex* targets = targets_.data();
    Weight* weights = weights_.data();

    std::vector<std::uint64_t> cursors(list_.first_row(band + 1) - first_row);
    list_.for_each_stretch(band, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) ++cursors[from[i] - first_row];
    });
    std::exclusive_scan(cursors.begin(), cursors.end(), cursors.begin(), place);
    list_.for_each_stretch(band, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const std::uint64_t arc = cursors[from[i] - first_row]++;
        targets[arc] = to[i];
        if constexpr (std::is_same_v<Weight, double>) {
          weights[arc] = real_of(values[i]);
        } else if constexpr (kWeighted) {
          weights[arc] = static_cast<Weight>(values[i]);
        }
      }
    });

    // Each cursor comes in as its row's end, and leaves as its start.
    RowMerger<Weight> merger(targets, weights, duplicates_);
    std::uint64_t row_begin = place;
    std::uint64_t merged_end = place;
    for (std::uint64_t& cursor : cursors) {
      const std::uint64_t row_end = std::exchange(cursor, merged_end);
      merged_end = merger.merge(std::exchange(row_begin, row_end), row_end, merged_end);
    }
    std::visit([&](const auto& offsets) { std::copy(cursors.begin(), cursors.end(), &offsets[first_row]); },
               offsets_);
    return merged_end - place;
  }

  [[nodiscard]] Offsets finished_offsets() const {
    return std::visit(
        [&]<class Offset>(const Array<Offset>& offsets) -> Offsets {
          offsets[offsets.size() - 1] = static_cast<Offset>(size_);
          const bool too_wide = sizeof(Offset) > 4 && size_ <= std::numeric_limits<std::uint32_t>::max();
          return too_wide ? Offsets(narrowed<std::uint32_t>(offsets)) : Offsets(Array<const Offset>(offsets));
        },
        offsets_);
  }

  [[nodiscard]] Weights finished_weights() const {
    if constexpr (std::is_same_v<Weight, std::int64_t>) {
      if (fit_32_bits(weights_.data(), size_)) return narrowed<std::int32_t>(weights_.first(size_));
    }
    if constexpr (kWeighted) return Array<const Weight>(weights_.first(size_));
    return {};
  }

  BandedList& list_;
  Duplicates duplicates_;
  std::variant<Array<std::uint32_t>, Array<std::uint64_t>> offsets_;
  Array<Vertex> targets_;
  Array<Weight> weights_;
  std::uint64_t size_ = 0;
};

}  // namespace

void require_numbers_for_vertices(std::uint64_t vertices) {
  if (vertices > kMaxVertices) refuse(vertices, " vertices are more than the limit of ", kMaxVertices);
}

void require_room_for_vertices(std::uint64_t vertices, const LoadOptions& options) {
  require_numbers_for_vertices(vertices);
  require_memory(vertices * (sizeof(std::uint64_t) + options.spare_bytes_per_vertex),
                 concat("a graph of ", vertices, " vertices"));
}

Graph build_csr(ArcList arcs, Vertex vertices, Symmetry symmetry, const LoadOptions& options) {
  require_room_for_vertices(vertices, options);
  require_memory(arcs.size() / kWaves * (sizeof(Vertex) + sizeof(Value)),
                 concat("sorting ", arcs.size(), " arcs"));
  const ValueType type = arcs.type;
  const bool narrow = type == ValueType::kInteger && options.duplicates == Duplicates::kMin &&
                      fit_32_bits(arcs.values.data(), arcs.size());
  BandedList list(std::move(arcs), vertices);
  const auto build = [&]<class Weight>(Weight) {
    return RowBuilder<Weight>(list, vertices, options.duplicates).build(symmetry, options.progress);
  };
  if (type == ValueType::kNone) return build(std::monostate());
  if (type == ValueType::kReal) return build(double{});
  return narrow ? build(std::int32_t{}) : build(std::int64_t{});
}

}  // namespace brushfire::detail
