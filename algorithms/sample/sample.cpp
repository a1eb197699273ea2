// Neighbourhood samples. A call costs what it draws: it reads one count back for each hop, and touches no
// array of all vertices except at its own.
#include <brushfire/algorithms/detail/given_rows.hpp>
#include <brushfire/algorithms/sample.hpp>
#include <brushfire/algorithms/sample/layer.hpp>
#include <brushfire/engine/execute.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <bit>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace brushfire {
namespace detail::samples {

/// Tables with a position for each vertex, all `kAbsent`. A graph keeps one for each call that ran at once.
class SpareTables {
 public:
  Array<std::uint32_t> take(const Context& context) {
    if (const std::scoped_lock lock(mutex_); !spare_.empty()) {
      Array<std::uint32_t> table = std::move(spare_.back());
      spare_.pop_back();
      return table;
    }
    const auto table = context.allocate<std::uint32_t>(context.graph().vertices());
    context.detail().executor().fill(table.data(), 0xFF, table.span().size_bytes());
    return table;
  }

  void give_back(Array<std::uint32_t> table) {
    const std::scoped_lock lock(mutex_);
    spare_.push_back(std::move(table));
  }

 private:
  std::mutex mutex_;
  std::vector<Array<std::uint32_t>> spare_;
};

class Sampler {
 public:
  Sampler(Context& context, const SampleOptions& options)
      : executor_(context.detail().executor()),
        profile_(context.graph().detail().profile),
        drawing_{rows_as_given(context), options.weighted ? chances_of(context) : Chances{}, options.seed},
        edges_(edges_as_given(context)),
        spare_(table_of<SpareTables>(context.graph())),
        table_(spare_.take(context)) {}

  /// After an exception, queued passes may still use the table, which is dropped.
  ~Sampler() {
    if (!table_.empty()) executor_.wait_quietly();
  }

  void grow(std::span<const Vertex> seeds, std::span<const std::int64_t> fanouts) {
    if (seeds.empty()) return;
    executor_.send(add_layer(seeds.size()).ends, seeds.data(), seeds.size_bytes());
    for (std::size_t hop = 0;; ++hop) {
      // As an unsigned number, `kAllArcs` is above any degree.
      const auto asked = static_cast<std::uint64_t>(hop < fanouts.size() ? fanouts[hop] : 0);
      const auto fanout = static_cast<std::uint32_t>(std::min(asked, profile_.max_degree));
      const std::uint64_t arcs = admit(layers_.back(), fanout);
      if (arcs == 0) return;
      draw(arcs, fanout);
    }
  }

  [[nodiscard]] std::uint32_t count_vertices() const {
    return layers_.empty() ? 0 : layers_.back().first_position + layers_.back().newcomers;
  }

  [[nodiscard]] std::uint64_t count_arcs() const {
    std::uint64_t arcs = 0;
    for (std::size_t hop = 1; hop < layers_.size(); ++hop) arcs += layers_[hop].candidates;
    return arcs;
  }

  void write_out(std::span<std::int64_t> items) {
    const std::uint64_t vertices = count_vertices();
    const std::uint64_t arcs = count_arcs();
    if (items.size() != 2 * vertices + 3 * arcs) throw InputError("an array has the wrong number of items");
    const bool staged = !items.empty() && !executor_.reaches(items.data());
    const auto stage = staged ? executor_.scratch<std::int64_t>(items.size()) : Array<std::int64_t>();

    std::int64_t* vertex_out = staged ? stage.data() : items.data();
    std::int64_t* arc_out = vertex_out + 2 * vertices;
    for (std::uint32_t hop = 0; hop < layers_.size(); ++hop) {
      const Layer& layer = layers_[hop];
      const Columns out{vertex_out, vertex_out + vertices, arc_out, arc_out + arcs, arc_out + 2 * arcs};
      run(layer.candidates,
          WriteOut{layer, table_.data(), edges_, out, hop, hop > 0 ? layers_[hop - 1].first_position : 0});
      vertex_out += layer.newcomers;
      if (hop > 0) arc_out += layer.candidates;
    }
    if (staged) executor_.send(items.data(), stage.data(), items.size_bytes());
    executor_.wait();
    spare_.give_back(std::exchange(table_, {}));
  }

 private:
  [[noreturn]] void refuse_size() const {
    throw ResourceError(
        "at hop " + std::to_string(layers_.size()) +
        " the sample would pass 32 bits of vertices and arcs; take fewer seeds or lower fan-outs");
  }

  template <class... Functors>
  void run(std::uint64_t count, const Functors&... functors) {
    (launch_each(executor_, Indices{count}, functors), ...);
  }

  /// All its arrays come from one allocation, which costs as much as a small pass.
  Layer& add_layer(std::uint64_t candidates) {
    if (count_vertices() + candidates >= kAbsent) refuse_size();
    Layer layer{count_vertices(), static_cast<std::uint32_t>(candidates)};
    layer.tally_bits = std::bit_width(std::min(candidates, profile_.vertices));
    constexpr std::size_t kItemBytes = 2 * sizeof(std::uint64_t) + 5 * sizeof(std::uint32_t);
    std::byte* next = memory_.emplace_back(executor_.scratch<std::byte>(candidates * kItemBytes)).data();
    const auto carve = [&]<class... Items>(Items*&... arrays) {
      ((arrays = reinterpret_cast<Items*>(std::exchange(next, next + candidates * sizeof(Items)))), ...);
    };
    carve(layer.arcs, layer.tallies, layer.ends, layer.positions, layer.sources, layer.vertices,
          layer.starts);
    return layers_.emplace_back(layer);
  }

  /// Numbers the layer's new vertices, and returns how many arcs they will draw.
  std::uint64_t admit(Layer& layer, std::uint32_t fanout) {
    const std::uint64_t most_arcs = std::min(std::uint64_t{layer.candidates} * fanout, profile_.arcs);
    if (std::bit_width(most_arcs) + layer.tally_bits > 64) refuse_size();
    run(layer.candidates, Bid{layer, table_.data()}, Tally{layer, table_.data(), drawing_, fanout});
    executor_.sum_in_place(layer.tallies, layer.candidates);
    const std::uint64_t tally = executor_.read(layer.tallies + layer.candidates - 1);
    layer.newcomers = layer.newcomers_in(tally);
    run(layer.candidates, Admit{layer, table_.data()});
    return layer.arcs_in(tally);
  }

  /// Adds the layer whose candidates are the targets of what the last one's newcomers draw.
  void draw(std::uint64_t arcs, std::uint32_t fanout) {
    const Layer from = layers_.back();
    const Layer& to = add_layer(arcs);
    const auto slots =
        fanout > kFewPicks ? executor_.scratch<std::uint32_t>(2 * arcs) : Array<std::uint32_t>();
    const Hop hop{from, to, drawing_, fanout, slots.data()};
    launch_each(executor_, Indices{from.newcomers, from.newcomers + arcs}, Pick{hop});
    if (!slots.empty()) run(arcs, FindArc{hop});
    run(arcs, Follow{to, drawing_.rows});
  }

  Executor& executor_;
  const Profile& profile_;
  Drawing drawing_;
  EdgeColumn edges_;
  SpareTables& spare_;
  Array<std::uint32_t> table_;  ///< Each vertex's position in the sample, or the lowest bid for it.
  std::vector<Layer> layers_;
  std::vector<Array<std::byte>> memory_;
};

}  // namespace detail::samples

detail::DrawnSample::DrawnSample(Context& context, std::span<const Vertex> seeds,
                                 std::span<const std::int64_t> fanouts, const SampleOptions& options) {
  context.graph().detail().require_stored_arcs("a sample");
  if (!seeds.empty()) check_vertex("seed vertex", std::ranges::max(seeds), context.graph().vertices());
  for (const std::int64_t fanout : fanouts) {
    if (fanout < kAllArcs)
      throw InputError("a fan-out must be 0 or more, or -1 for all arcs, not " + std::to_string(fanout));
  }
  const PollScope polling(context, options.poll);
  sampler_ = std::make_unique<samples::Sampler>(context, options);
  sampler_->grow(seeds, fanouts);
}

detail::DrawnSample::~DrawnSample() = default;
std::uint64_t detail::DrawnSample::vertices() const { return sampler_->count_vertices(); }
std::uint64_t detail::DrawnSample::arcs() const { return sampler_->count_arcs(); }
void detail::DrawnSample::write(std::span<std::int64_t> items) { sampler_->write_out(items); }

Sample sample(Context& context, std::span<const Vertex> seeds, std::span<const std::int64_t> fanouts,
              const SampleOptions& options) {
  detail::DrawnSample drawn(context, seeds, fanouts, options);
  const std::uint64_t vertices = drawn.vertices();
  const std::uint64_t arcs = drawn.arcs();
  const auto items = context.allocate<std::int64_t>(2 * vertices + 3 * arcs);
  drawn.write(items.span());
  std::int64_t* next = items.data();
  const auto take = [&](std::uint64_t size) {
    return Array<std::int64_t>({std::exchange(next, next + size), size}, items.owner());
  };
  return {take(vertices), take(vertices), take(arcs), take(arcs), take(arcs)};
}

}  // namespace brushfire
