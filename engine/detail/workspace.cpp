#include <brushfire/engine/detail/schedule.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

namespace brushfire::detail {
namespace {

bool is_staged(const Options& options) {
  return options.enqueue != Enqueue::kAuto || options.dedup != Dedup::kAuto;
}

void check_options(const Prepared& prepared, const Options& options, const RuleTraits& rule) {
  if (!std::isfinite(options.delta) || options.delta < 0) {
    throw InputError("delta must be a positive number, not " + std::to_string(options.delta));
  }
  if (options.direction != Direction::kPull) return;
  if (rule.weighted) throw InputError("only a traversal by hops can be forced to pull");
  if (is_staged(options)) {
    throw InputError("forcing enqueue or dedup turns pull off, so the direction cannot also be pull");
  }
  if (prepared.view.likeliest == nullptr) {
    throw InputError("pull needs a graph prepared with PrepareOptions::hops and ::indexes");
  }
}

void check_weights(const Prepared& prepared, const RuleTraits& rule) {
  const auto type = static_cast<WeightType>(prepared.graph.weights().index());
  if (!prepared.options.weights && type != WeightType::kUnit) {
    throw InputError("a traversal by weight needs a graph prepared with PrepareOptions::weights");
  }
  if (!prepared.profile.weights_usable) throw InputError("the graph has a weight that is negative or NaN");
  const bool real = type == WeightType::kFloat || type == WeightType::kDouble;
  if ((real && !rule.real) || bytes_of(type) > rule.key_bytes) {
    throw InputError("the operator's label type cannot hold the graph's weights");
  }
}

Terms make_terms(const Prepared& prepared, const Tuning& tuning, const Options& options,
                 const RuleTraits& rule, unsigned workers) {
  const GraphView& graph = prepared.view;
  Terms terms{};
  terms.graph = prepared.profile;
  terms.tuning = tuning;
  terms.options = options;
  terms.unreached = rule.unreached;
  terms.small_arcs =
      static_cast<std::uint64_t>(std::max(tuning.small_arcs, tuning.small_share * graph.vertices));
  terms.burst_limit = static_cast<std::uint64_t>(tuning.burst_until * as_real(terms.small_arcs));
  terms.burst_arcs =
      static_cast<std::uint64_t>((rule.weighted ? tuning.burst_arcs : tuning.burst_arcs_by_hops) * workers);
  terms.pile_capacity = std::max<std::uint64_t>(graph.vertices / 4, std::min(graph.vertices, kSmallPile));
  terms.weighted = rule.weighted;
  terms.real = rule.real;
  terms.staged = is_staged(options);
  terms.sorted = graph.sorted && !terms.staged;
  terms.may_pull = !terms.staged && options.direction != Direction::kPush &&
                   (rule.weighted ? graph.sorted : graph.likeliest != nullptr);
  terms.may_burst = !terms.staged && options.direction != Direction::kPull;
  return terms;
}

}  // namespace

Progress Workspace::begin(std::span<const Vertex> sources, const Options& options, const RuleTraits& rule) {
  check_options(prepared_, options, rule);
  if (rule.weighted) check_weights(prepared_, rule);
  for (const Vertex source : sources) {
    if (source >= graph().vertices) {
      throw InputError("source " + std::to_string(source) + " is no vertex: the graph has " +
                       std::to_string(graph().vertices) + ", counted from 0");
    }
  }
  ++serial_;
  sources_.assign(sources.begin(), sources.end());
  std::sort(sources_.begin(), sources_.end());
  sources_.erase(std::unique(sources_.begin(), sources_.end()), sources_.end());
  key_bytes_ = rule.key_bytes;
  terms_ = make_terms(prepared_, tuning, options, rule, workers());
  reserve_scratch();
  reset();

  const Rows host_rows = rows_of(prepared_.graph, false);
  std::uint64_t arcs = 0;
  for (const Vertex source : sources_) arcs += host_rows.row(source).count;
  return starting_progress(terms_, sources_.size(), arcs);
}

unsigned Workspace::vertex_bits() const { return std::bit_width(std::max<Vertex>(graph().vertices, 2) - 1); }

void* Workspace::reserve_bytes(Buffer& buffer, std::size_t bytes) {
  constexpr std::size_t kVector = 16;  // so that a fill may use whole vector stores
  bytes = (bytes / kVector + 1) * kVector;
  if (bytes > buffer.bytes) {
    bytes_ -= buffer.bytes;
    buffer = {};
    buffer = {allocate(bytes), bytes};
    bytes_ += bytes;
  }
  return buffer.memory.get();
}

void Workspace::reserve_scratch() {
  const std::size_t vertices = graph().vertices;
  const std::size_t words = graph().words();
  const std::uint64_t arcs = prepared_.profile.arcs;
  const bool sorting = terms_.options.dedup == Dedup::kSort;
  const auto pair = [&]<class T>(DoubleBuffer<T>& view, std::array<Buffer, 2>& buffers, std::size_t bytes) {
    view = {static_cast<T*>(reserve_bytes(buffers[0], bytes)),
            static_cast<T*>(reserve_bytes(buffers[1], bytes))};
  };

  scratch_ = {};
  scratch_.labels = reserve_bytes(labels_, vertices * key_bytes_);
  if (terms_.options.parents) scratch_.parents = reserve<Vertex>(parents_, vertices);
  // Before a sort, every arc of the frontier may have queued its target.
  scratch_.queue_capacity = sorting ? std::max(arcs, vertices) : vertices;
  pair(scratch_.queues, queues_, scratch_.queue_capacity * sizeof(Vertex));
  pair(scratch_.bitmaps, bitmaps_, words * sizeof(Word));
  if (terms_.may_burst) pair(scratch_.piles, piles_, terms_.pile_capacity * 2 * key_bytes_);
  if (terms_.staged && terms_.weighted) {
    pair(scratch_.far, far_, vertices * sizeof(Vertex));
    scratch_.far_marks = reserve<Word>(far_marks_, words);
  }
  if (sorting && terms_.options.enqueue == Enqueue::kCompact) {
    scratch_.arc_flags = reserve<Word>(arc_flags_, words_for(arcs));
  }
}

}  // namespace brushfire::detail
