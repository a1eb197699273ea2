#include "commands.hpp"
#include "results.hpp"
#include "search.hpp"

#include <brushfire/algorithms/distances.hpp>
#include <brushfire/algorithms/validator/reference.hpp>
#include <brushfire/loaders/io/parallel.hpp>
#include <brushfire/loaders/vertex_list.hpp>

#include <numeric>

namespace brushfire::cli {
namespace {

using detail::concat;
using detail::refuse;

// A list of pairs is answered a part at a time. Only pairs in one part share a search, so parts are large.
constexpr std::size_t kPairsPerPart = std::size_t{1} << 22;
// The rows of a table gather until all threads have some to format, or a reader has waited long enough.
constexpr std::size_t kRowsPerWrite = std::size_t{1} << 19;
constexpr double kLongestWaitMs = 250;

/// Whether an integer or a real distance is within --max-distance. A long double holds either exactly.
bool is_within(long double distance, const Radius& radius) {
  if (const auto* whole = std::get_if<std::int64_t>(&radius)) return distance <= *whole;
  const auto* real = std::get_if<double>(&radius);
  return real == nullptr || distance <= *real;
}

/// Compares answers with Boost.Graph's, which takes a serial search for each source.
class Referee {
 public:
  Referee(const LoadedGraph& loaded, const Radius& radius)
      : ids_(loaded.ids), arcs_(loaded.graph, loaded.graph.weights()), radius_(radius) {}

  template <class Length>
  [[nodiscard]] std::optional<std::string> find_fault_in(std::span<const VertexPair> pairs,
                                                         std::span<const Length> distances) const {
    std::vector<std::size_t> order(pairs.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return pairs[a].source < pairs[b].source; });
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i <= order.size(); ++i) {
      if (i == 0 || i == order.size() || pairs[order[i]].source != pairs[order[i - 1]].source)
        starts.push_back(i);
    }
    std::vector<std::optional<std::string>> faults(starts.size() - 1);
    detail::run_tasks(faults.size(), [&](std::size_t group) {
      faults[group] =
          check(pairs, distances, std::span(order).subspan(starts[group], starts[group + 1] - starts[group]));
    });
    const auto fault =
        std::find_if(faults.begin(), faults.end(), [](const auto& found) { return found.has_value(); });
    return fault == faults.end() ? std::nullopt : *fault;
  }

 private:
  /// `rows` share a source.
  template <class Length>
  [[nodiscard]] std::optional<std::string> check(std::span<const VertexPair> pairs,
                                                 std::span<const Length> distances,
                                                 std::span<const std::size_t> rows) const {
    using Exact = std::conditional_t<std::is_integral_v<Length>, detail::Exact, double>;
    const Vertex source = pairs[rows.front()].source;
    const auto reference = detail::reference_distances<Exact>(arcs_, {&source, 1});
    if (!reference) return concat("Boost.Graph finds a negative cycle from ", shown_id(ids_, source));
    for (const std::size_t row : rows) {
      const Exact expected = (*reference)[pairs[row].target];
      const bool reached =
          expected != detail::kNoPath<Exact> && is_within(static_cast<long double>(expected), radius_);
      if (distances[row] == (reached ? expected : kUnreached<Length>)) continue;
      return concat("the distance from ", shown_id(ids_, source), " to ", shown_id(ids_, pairs[row].target),
                    " is ", distances[row] == kUnreached<Length> ? "inf" : concat(distances[row]),
                    ", but Boost.Graph's is ", reached ? concat(static_cast<Length>(expected)) : "inf");
    }
    return std::nullopt;
  }

  const VertexIds& ids_;
  detail::Arcs arcs_;
  Radius radius_;
};

std::uint64_t count_distinct(std::vector<Vertex> vertices) {
  std::sort(vertices.begin(), vertices.end());
  return static_cast<std::uint64_t>(std::unique(vertices.begin(), vertices.end()) - vertices.begin());
}

/// One run of the command. It counts, checks and writes the answers as they come.
class DistanceJob {
 public:
  DistanceJob(const TimedGraph& graph, Backend backend, const Radius& radius, bool validate,
              OutputFile* output)
      : graph_(graph), output_(output), bar_({output}) {
    const bool hops = std::holds_alternative<std::monostate>(graph.loaded.graph.weights());
    prepare_ = {.backend = backend, .hops = hops, .weights = !hops};
    options_.hops = hops;
    options_.max_distance = radius;
    if (const ProgressListener progress = bar_.listener())
      options_.progress = [progress](std::size_t done, std::size_t total) {
        progress("searching", done, total);
      };
    if (validate) referee_.emplace(graph.loaded, radius);
  }

  void answer_pairs(const std::string& path) {
    const auto answer_part = [&] {
      Distances distances;
      if (!placed_) {
        std::vector<Vertex> sources(pairs_.size());
        std::transform(pairs_.begin(), pairs_.end(), sources.begin(),
                       [](VertexPair pair) { return pair.source; });
        place(count_distinct(std::move(sources)));
      }
      search_ms_ +=
          placed_->run([&](Context& context) { distances = pair_distances(context, pairs_, options_); });
      std::visit([&]<class Length>(const Array<Length>& array) { deliver<Length>(array.span()); }, distances);
    };
    detail::read_pairs(path, graph_.loaded, [&](Vertex source, Vertex target) {
      if (pairs_.size() == kPairsPerPart) answer_part();
      pairs_.push_back({source, target});
    });
    answer_part();
  }

  void answer_table(std::span<const Vertex> sources, TableTargets targets) {
    std::tuple<std::vector<std::int64_t>, std::vector<double>> gathered;
    Stopwatch waiting;
    const auto flush = [&]<class Length>(std::vector<Length>& distances) {
      if (distances.empty()) return;
      deliver<Length>(distances);
      distances.clear();
      waiting = {};
    };
    const auto take = [&]<class Length>(Vertex source, std::span<const Length> row) {
      placed_->stay();
      auto& distances = std::get<std::vector<Length>>(gathered);
      for (std::size_t column = 0; column < row.size(); ++column) {
        pairs_.push_back({source, targets ? (*targets)[column] : static_cast<Vertex>(column)});
        distances.push_back(row[column]);
        // Boost.Graph would search again for each piece of a row.
        if (distances.size() == kRowsPerWrite && !referee_) flush(distances);
      }
      if (distances.size() >= kRowsPerWrite || waiting.ms() > kLongestWaitMs) flush(distances);
    };
    place(sources.size());
    const double ms = placed_->run([&](Context& context) {
      const auto take_row = [&](std::size_t index, TableRow row) {
        std::visit([&](auto span) { take(sources[index], span); }, row);
      };
      distance_table(context, sources, targets, take_row, options_);
    });
    search_ms_ = ms - delivery_ms_;
    std::apply([&](auto&... distances) { (flush(distances), ...); }, gathered);
  }

  [[nodiscard]] DistancesReport report() const {
    return {{placed_->setup(), search_ms_, output_ != nullptr ? std::optional(output_ms_) : std::nullopt,
             referee_ ? std::optional(!fault_) : std::nullopt},
            rows_,
            reachable_};
  }
  [[nodiscard]] std::optional<std::string> fault() const { return as_failure(graph_.loaded, fault_); }

 private:
  void place(std::uint64_t searches) {
    placed_.emplace(graph_, prepare_, Workload::of_searches(searches, graph_.loaded.graph));
  }

  /// Takes the distances of `pairs_`, and empties those.
  template <class Length>
  void deliver(std::span<const Length> distances) {
    const Stopwatch watch;
    if (referee_ && !fault_) fault_ = referee_->find_fault_in<Length>(pairs_, distances);
    if (output_ != nullptr && !fault_) write(distances);
    rows_ += distances.size();
    reachable_ += distances.size() - static_cast<std::size_t>(
                                         std::count(distances.begin(), distances.end(), kUnreached<Length>));
    pairs_.clear();
    delivery_ms_ += watch.ms();
  }

  template <class Length>
  void write(std::span<const Length> distances) {
    const Stopwatch watch;
    if (rows_ == 0) output_->write("source,target,distance\n");
    detail::write_table(*output_, ',', distances.size(),
                        [&](std::uint64_t begin, std::uint64_t end, detail::TableText& text) {
                          for (std::uint64_t row = begin; row < end; ++row) {
                            text.id(graph_.loaded.ids, pairs_[row].source);
                            text.id(graph_.loaded.ids, pairs_[row].target);
                            distances[row] == kUnreached<Length> ? text.word("inf")
                                                                 : text.number(distances[row]);
                            text.end_row();
                          }
                        });
    output_ms_ += watch.ms();
  }

  const TimedGraph& graph_;
  OutputFile* output_;
  ProgressBar bar_;
  PrepareOptions prepare_;
  DistanceOptions options_;
  std::optional<PlacedGraph> placed_;
  std::optional<Referee> referee_;
  std::vector<VertexPair> pairs_;  ///< Those not yet delivered.
  std::optional<std::string> fault_;
  std::uint64_t rows_ = 0;
  std::uint64_t reachable_ = 0;
  double search_ms_ = 0;
  double delivery_ms_ = 0;
  double output_ms_ = 0;
};

void find_distances(const Arguments& arguments) {
  const bool by_pairs = arguments.has("pairs");
  if (by_pairs == arguments.has("sources")) refuse("distances needs either --pairs FILE or --sources FILE");
  if (by_pairs && arguments.has("targets")) refuse("--targets goes with --sources, not with --pairs");
  const std::array inputs{arguments.operand(0), arguments.text("pairs"), arguments.text("sources"),
                          arguments.text("targets")};
  if (std::count(inputs.begin(), inputs.end(), "-") > 1)
    refuse("only one of the files can be standard input");
  const auto backend = arguments.choice<Backend>("backend");
  const Radius radius = radius_in(arguments);
  auto output = open_output(arguments, "output");
  if (!output && !arguments.has("json")) output = std::make_unique<OutputFile>("-");

  const TimedGraph graph = load_for_search(arguments, arguments.operand(0), Metric::kWeights);
  const auto read_list = [&](const std::string& role) {
    return detail::read_vertex_list(arguments.text(role + "s"), graph.loaded.ids, graph.loaded.reading.name,
                                    role);
  };
  const auto [report, fault] = [&] {
    DistanceJob job(graph, backend, radius, arguments.has("validate"), output.get());
    if (by_pairs) {
      job.answer_pairs(arguments.text("pairs"));
    } else {
      const std::vector<Vertex> sources = read_list("source");
      job.answer_table(sources, arguments.has("targets") ? TableTargets(read_list("target")) : kAllVertices);
    }
    return std::pair(job.report(), job.fault());
  }();
  conclude(arguments, report, {output.get()}, fault);
}

}  // namespace

Command distances_command() {
  return {"distances",
          {"GRAPH"},
          "Distances for a list of pairs, or from each source to each target",
          {"distances roads.gr --pairs trips.csv --output lengths.csv",
           "distances roads.gr --sources depots.txt --targets shops.txt --max-distance 900",
           "distances friends.txt --sources seeds.txt --weights unit --output hops.csv"},
          with_input_options(
              {{"",
                {{"pairs", "FILE", "A source and a target on each line"},
                 {"sources", "FILE", "A vertex on each line"},
                 {"targets", "FILE", "Likewise (default: every vertex)"},
                 {"max-distance", "D", "Give inf for what is farther"},
                 {"validate", "", "Check every distance against Boost.Graph"},
                 {"json", "", "Print one JSON object; the table then needs --output"},
                 {"output", "FILE", "Write CSV: source,target,distance (default: standard output)"},
                 kBackendOption}}}),
          find_distances};
}

}  // namespace brushfire::cli
