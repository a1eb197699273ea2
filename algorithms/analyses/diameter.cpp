// The diameter by bounds, after Takes and Kosters ("Determining the diameter of small world networks", 2011).
// A search from a pivot gives a lower bound, and an upper one for each vertex of its strong component: the
// way to the pivot plus the longest from it. Only a *candidate*, whose upper bound is above the lower one,
// can start a longer path. Pivots are by turns remote, to raise the lower bound, and central, to cut the
// upper ones. Between rounds of them a growing batch of candidates is searched at once, which ends the work
// where bounds say little, as on a ring or among many small components.
#include <brushfire/algorithms/analyses/analysis.hpp>
#include <brushfire/algorithms/analyses/component_bounds.hpp>
#include <brushfire/algorithms/bfs.hpp>
#include <brushfire/algorithms/sssp.hpp>

#include <algorithm>
#include <optional>

namespace brushfire {
namespace {

using namespace detail::bounds;

constexpr unsigned kPivotsPerRound = 8;

class DiameterSearch {
 public:
  DiameterSearch(Context& context, const AnalysisOptions& options)
      : context_(context),
        options_(options),
        all_(Frontier::all(context)),
        candidates_(all_),
        upper_(context.allocate<std::uint64_t>(all_.size())),
        lower_(filled(context, all_.size(), std::uint64_t{0})),
        bounds_{detail::is_real(context.graph(), options.hops), upper_.data(), lower_.data()} {}

  Diameter run() {
    for_each(context_, all_, BoundDeadEnd{bounds_, context_.graph().adjacency()});
    Vertex pivot = reduce(context_, all_, Best{}, Degree{context_.graph().adjacency()}, Best{}).vertex;
    longest_ = {0, pivot};
    source_ = pivot;
    std::uint64_t batch = kPivotsPerRound;
    for (std::uint64_t round = 1; !candidates_.empty(); ++round) {
      for (unsigned turn = 0; turn < kPivotsPerRound && !candidates_.empty(); ++turn) {
        const bool central = turn % 4 == 2;
        if (searches_ > 0 && central)
          pivot = reduce(context_, all_, Best{}, Centrality{bounds_}, Best{}).vertex;
        if (searches_ > 0 && (!central || pivot == kNoVertex))
          pivot = reduce(context_, candidates_, Best{}, Remoteness{bounds_}, Best{}).vertex;
        search_pivot(pivot);
      }
      if (!candidates_.empty() && context_.graph().directed()) bound_components(2 * round * kPivotsPerRound);
      // A batch does about as much work as the pivots, and more as those prove weak.
      if (!candidates_.empty() && search_batch(batch) < round * all_.size()) batch *= 4;
    }
    const Distance length = bounds_.real ? Distance(std::bit_cast<double>(longest_.score))
                                         : Distance(static_cast<std::int64_t>(longest_.score));
    return {length, source_, longest_.vertex, searches_};
  }

 private:
  LabelView search(Context& context, Vertex source) {
    ++searches_;
    const Options options{.poll = options_.poll};
    return (options_.hops ? bfs(context, source, options) : sssp(context, source, options))
        .traversal()
        .view();
  }

  void note(Vertex source, Best farthest) {
    if (farthest.score <= longest_.score) return;
    source_ = source;
    longest_ = farthest;
  }

  void search_pivot(Vertex pivot) {
    const bool directed = context_.graph().directed();
    const LabelView from = search(context_, pivot);
    const LabelView to = directed ? search(context_.reversed(), pivot) : from;
    const Best farthest = reduce(context_, all_, Best{}, Label{bounds_.real, from}, Best{});
    note(pivot, farthest);
    // Without directions both ends of a longer path are candidates.
    const Best onward =
        directed ? farthest : reduce(context_, candidates_, Best{}, Label{bounds_.real, from}, Best{});
    for_each(context_, all_, ThroughPivot{bounds_, pivot, from, to, farthest.score, onward.score});
    rule_out();
  }

  /// Returns the vertices that its searches reached.
  std::uint64_t search_batch(std::uint64_t size) {
    std::vector<Vertex> sources = candidates_.download(context_);
    std::ranges::sort(sources);
    sources.resize(std::min<std::uint64_t>(size, sources.size()));
    const Array<Vertex> uploaded = context_.upload(sources);
    const Array<Sweep> sweeps = context_.allocate<Sweep>(sources.size());
    detail::analyse(context_, {sources}, {.hops = options_.hops, .poll = options_.poll},
                    NoteSweep{bounds_, uploaded.data(), sweeps.data()});
    std::uint64_t reached = 0;
    const Array<Sweep> found = context_.download(sweeps);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      note(sources[i], found[i].farthest);
      reached += found[i].reached;
    }
    searches_ += sources.size();
    rule_out();
    return reached;
  }

  /// A pass over the arcs costs about as much as a pivot.
  void bound_components(std::uint64_t most_passes) {
    if (!components_) components_.emplace(context_, options_, bounds_);
    for (std::uint64_t pass = 0; pass < most_passes && !candidates_.empty() && components_->tighten(); ++pass)
      rule_out();
  }

  void rule_out() {
    candidates_ = filter(context_, candidates_, MayExceed{bounds_, longest_.score});
    if (options_.progress) options_.progress(all_.size() - candidates_.size(), all_.size());
  }

  Context& context_;
  const AnalysisOptions& options_;
  Frontier all_;
  Frontier candidates_;
  Array<std::uint64_t> upper_, lower_;
  Bounds bounds_;
  std::optional<ComponentBounds> components_;
  Vertex source_ = kNoVertex;
  Best longest_;
  std::uint64_t searches_ = 0;
};

}  // namespace

Diameter diameter(Context& context, const AnalysisOptions& options) {
  detail::check_graph_for(context, options, "the diameter");
  const PollScope polling(context, options.poll);
  return DiameterSearch(context, options).run();
}

}  // namespace brushfire
