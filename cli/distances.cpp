#include "distance_referee.hpp"
#include "index_input.hpp"
#include "processes.hpp"
#include "results.hpp"

#include <brushfire/algorithms/detail/shortest_each.hpp>
#include <brushfire/algorithms/distances/grouped_pairs.hpp>
#include <brushfire/loaders/vertex_list.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace brushfire::cli {
namespace {

using detail::refuse;

// A list of pairs is answered a part at a time. Only pairs in one part share a search, so parts are large.
constexpr std::size_t kPairsPerPart = std::size_t{1} << 22;
// The rows of a table gather until all threads have some to format, or a reader has waited long enough.
constexpr std::size_t kRowsPerWrite = std::size_t{1} << 19;
constexpr double kLongestWaitMs = 250;
// Each of several processes holds about so many rows, until all have written theirs.
constexpr std::size_t kRowsPerTurn = std::size_t{1} << 22;

/// `answer(pairs)`, for which each partner runs a share of the searches.
template <class Answer>
Distances dealt_pair_distances(Context& context, std::span<const VertexPair> pairs,
                               const DistanceOptions& options, detail::Partners& partners,
                               const Answer& answer) {
  detail::GroupedPairs grouped(pairs, context.graph().vertices(),
                               [&] { return detail::reverses_exactly(context, options.hops); });
  grouped.keep_share(partners.rank, partners.count);
  const std::vector<std::size_t>& places = grouped.places;
  std::vector<VertexPair> own;
  for (const std::size_t place : places) own.push_back(pairs[place]);
  const auto share = [&]<class Length>(const Array<Length>& found) -> Distances {
    std::vector<std::uint64_t> bits(pairs.size());
    for (std::size_t i = 0; i < places.size(); ++i) bits[places[i]] = std::bit_cast<std::uint64_t>(found[i]);
    partners.keep_highest(bits);
    const Array<Length> all(bits.size());
    std::ranges::transform(bits, all.begin(), [](std::uint64_t one) { return std::bit_cast<Length>(one); });
    return all;
  };
  return std::visit(share, answer(own));
}

/// Which rows the command is to write.
struct Selection {
  bool sparse;
  std::size_t nearest;  ///< 0 for all.
};

/// One run of the command. It counts, checks and writes the answers as they come.
class DistanceJob {
 public:
  DistanceJob(const TimedGraph& graph, const Arguments& arguments, Selection selection, Processes& processes,
              OutputFile* output)
      : graph_(graph),
        processes_(processes),
        partners_(processes.partners()),
        output_(output),
        writes_(arguments.has("output") || !arguments.has("json")),
        backend_(arguments.choice<Backend>("backend")),
        selection_(selection),
        bar_({output}),
        options_{.hops = goes_by_hops(graph), .max_distance = radius_in(arguments)} {
    if (processes.leads()) options_.progress = search_progress(bar_);
    if (arguments.has("validate")) referee_.emplace(graph.loaded, options_.max_distance, rounding_of(graph));
  }

  void answer_pairs(const std::string& path) {
    detail::read_pairs(path, graph_.loaded, [&](Vertex source, Vertex target) { ask(source, target); });
    answer_asked();
  }

  void answer_table(std::span<const Vertex> sources, TableTargets targets) {
    placed_.emplace(processes_.place(graph_, backend_, sources.size()));
    if (partners_ == nullptr) return answer_rows(sources, targets);
    // Each process would repeat the searches from a few targets, so there it is those that are dealt out.
    if (targets && selection_.nearest == 0 && !selection_.sparse && 4 * targets->size() < sources.size() &&
        targets->size() * targets->size() < kPairsPerPart) {
      for (const Vertex source : sources) {
        for (const Vertex target : *targets) ask(source, target);
      }
      return answer_asked();
    }
    const std::size_t width = selection_.nearest > 0 ? selection_.nearest
                              : targets              ? targets->size()
                                                     : graph_.loaded.ids.size();
    for (std::size_t each = kRowsPerTurn / width + 1; !sources.empty();) {
      const auto turn = sources.first(std::min(each * partners_->count, sources.size()));
      const std::uint64_t before = written_;
      answer_rows(own_part(turn), targets);
      end_turn();
      // Sparse rows show their length only as they come.
      std::array most{written_ - before};
      partners_->keep_highest(most);
      if (2 * most[0] < kRowsPerTurn) each *= 2;
      if (most[0] > 2 * kRowsPerTurn) each = each / 2 + 1;
      sources = sources.subspan(turn.size());
    }
  }

  DistancesReport finish() {
    start_output();
    std::array counts{static_cast<double>(rows_), static_cast<double>(reachable_)};
    if (partners_ != nullptr) partners_->add(counts);
    return {{processes_.describe(*placed_), search_ms_, writes_ ? std::optional(output_ms_) : std::nullopt,
             referee_ ? std::optional(!fault_) : std::nullopt},
            static_cast<std::uint64_t>(counts[0]),
            static_cast<std::uint64_t>(counts[1])};
  }
  [[nodiscard]] std::optional<std::string> fault() const { return as_failure(graph_.loaded, fault_); }

 private:
  template <class T>
  [[nodiscard]] std::span<const T> own_part(std::span<const T> all) const {
    if (partners_ == nullptr) return all;
    const auto start = [&](std::size_t rank) { return all.size() * rank / partners_->count; };
    return all.subspan(start(partners_->rank), start(partners_->rank + 1) - start(partners_->rank));
  }

  void ask(Vertex source, Vertex target) {
    if (pairs_.size() == kPairsPerPart) answer_asked();
    pairs_.push_back({source, target});
  }

  void answer_asked() {
    if (!placed_)
      placed_.emplace(processes_.place(
          graph_, backend_, detail::count_ends(pairs_, &VertexPair::source, graph_.loaded.ids.size())));
    Distances distances;
    search_ms_ += placed_->run([&](Context& context) {
      const auto answer = [&](std::span<const VertexPair> pairs) {
        return placed_->ask(context, [&](auto& engine) { return pair_distances(engine, pairs, options_); });
      };
      distances = partners_ != nullptr ? dealt_pair_distances(context, pairs_, options_, *partners_, answer)
                                       : answer(pairs_);
    });
    std::visit(
        [&]<class Length>(const Array<Length>& all) {
          deliver(own_part<VertexPair>(pairs_), own_part<Length>(all.span()));
        },
        distances);
    rows_ += own_part<VertexPair>(pairs_).size();
    pairs_.clear();
    end_turn();
  }

  void answer_rows(std::span<const Vertex> sources, TableTargets targets) {
    std::tuple<std::vector<std::int64_t>, std::vector<double>> gathered;
    Stopwatch waiting;
    const auto flush = [&]<class Length>(std::vector<Length>& distances) {
      if (distances.empty()) return;
      deliver<Length>(pairs_, distances);
      pairs_.clear();
      distances.clear();
      waiting = {};
    };
    // Without `columns` the row is whole.
    const auto take = [&]<class Length>(Vertex source, const std::uint64_t* columns,
                                        std::span<const Length> row) {
      placed_->stay();
      auto& distances = std::get<std::vector<Length>>(gathered);
      for (std::size_t i = 0; i < row.size(); ++i) {
        const std::uint64_t column = columns != nullptr ? columns[i] : i;
        pairs_.push_back({source, targets ? (*targets)[column] : static_cast<Vertex>(column)});
        distances.push_back(row[i]);
        // Boost.Graph would search again for each piece of a row.
        if (distances.size() == kRowsPerWrite && !referee_) flush(distances);
      }
      if (distances.size() >= kRowsPerWrite || waiting.ms() > kLongestWaitMs) flush(distances);
    };
    const auto take_whole = [&](std::size_t index, TableRow row) {
      std::visit([&](auto span) { take(sources[index], nullptr, span); }, row);
    };
    const auto take_sparse = [&](std::size_t index, SparseRow row) {
      if (referee_ && !fault_)
        fault_ = referee_->find_gap_in(sources[index], targets, selection_.nearest, row.columns);
      std::visit([&](auto span) { take(sources[index], row.columns.data(), span); }, row.distances);
    };
    const auto find_rows = [&](auto& engine) {
      if (selection_.nearest > 0)
        return nearest(engine, sources, targets, selection_.nearest, take_sparse, options_);
      if (selection_.sparse) return within(engine, sources, targets, take_sparse, options_);
      distance_table(engine, sources, targets, take_whole, options_);
    };
    delivery_ms_ = 0;
    const double ms = placed_->run([&](Context& context) { placed_->ask(context, find_rows); });
    search_ms_ += ms - delivery_ms_;
    std::apply([&](auto&... distances) { (flush(distances), ...); }, gathered);
    const std::size_t width = targets ? targets->size() : graph_.loaded.ids.size();
    rows_ += sources.size() * (selection_.nearest > 0 ? std::min(selection_.nearest, width) : width);
  }

  template <class Length>
  void deliver(std::span<const VertexPair> pairs, std::span<const Length> distances) {
    const Stopwatch watch;
    if (referee_ && !fault_) fault_ = referee_->find_fault_in<Length>(pairs, distances);
    if (writes_ && !fault_) write(pairs, distances);
    written_ += distances.size();
    reachable_ += distances.size() - static_cast<std::size_t>(
                                         std::count(distances.begin(), distances.end(), kUnreached<Length>));
    delivery_ms_ += watch.ms();
  }

  template <class Length>
  void write(std::span<const VertexPair> pairs, std::span<const Length> distances) {
    const Stopwatch watch;
    start_output();
    processes_.write(
        output_, distances.size(), [&](std::uint64_t begin, std::uint64_t end, detail::TableText& text) {
          for (std::uint64_t row = begin; row < end; ++row) {
            if (selection_.sparse && distances[row] == kUnreached<Length>) continue;
            text.id(graph_.loaded.ids, pairs[row].source);
            text.id(graph_.loaded.ids, pairs[row].target);
            distances[row] == kUnreached<Length> ? text.word("inf") : text.number(distances[row]);
            text.end_row();
          }
        });
    output_ms_ += watch.ms();
  }

  void start_output() {
    if (!std::exchange(started_, true) && output_ != nullptr && !fault_)
      output_->write("source,target,distance\n");
  }

  /// Only the leader reports, so any other process must throw its fault.
  void end_turn() {
    if (fault_ && !processes_.leads()) throw std::runtime_error(*fault());
    const Stopwatch watch;
    start_output();
    processes_.flush(output_);
    output_ms_ += watch.ms();
  }

  const TimedGraph& graph_;
  Processes& processes_;
  detail::Partners* partners_;
  OutputFile* output_;
  bool writes_;
  Backend backend_;
  Selection selection_;
  ProgressBar bar_;
  DistanceOptions options_;
  std::optional<PlacedGraph> placed_;
  std::optional<DistanceReferee> referee_;
  std::vector<VertexPair> pairs_;  ///< Those not yet delivered.
  std::optional<std::string> fault_;
  bool started_ = false;
  std::uint64_t rows_ = 0;  ///< That were asked for.
  std::uint64_t written_ = 0;
  std::uint64_t reachable_ = 0;
  double search_ms_ = 0;
  double delivery_ms_ = 0;
  double output_ms_ = 0;
};

void find_distances(const Arguments& arguments, Processes& processes) {
  const bool by_pairs = arguments.has("pairs");
  if (by_pairs == arguments.has("sources")) refuse("distances needs either --pairs FILE or --sources FILE");
  for (const char* option : {"targets", "nearest"}) {
    if (by_pairs && arguments.has(option)) refuse("--", option, " goes with --sources, not with --pairs");
  }
  if (arguments.count("nearest") == 0U)
    refuse("--nearest ", detail::quote(arguments.text("nearest")), " is not 1 or more");
  const Selection selection{arguments.has("sparse"), arguments.count("nearest").value_or(0)};
  processes.check_inputs(arguments);
  // A typing error must cost no load.
  static_cast<void>(std::pair(arguments.choice<Backend>("backend"), radius_in(arguments)));
  std::unique_ptr<OutputFile> output;
  if (processes.leads()) output = open_output(arguments, "output");
  if (processes.leads() && !output && !arguments.has("json")) output = std::make_unique<OutputFile>("-");

  const TimedGraph graph = processes.load(arguments, false);
  const auto read_list = [&](const std::string& role) {
    return detail::read_vertex_list(arguments.text(role + "s"), graph.loaded.ids, graph.loaded.reading.name,
                                    role);
  };
  const auto [report, fault] = [&] {
    DistanceJob job(graph, arguments, selection, processes, output.get());
    if (by_pairs) {
      job.answer_pairs(arguments.text("pairs"));
    } else {
      const std::vector<Vertex> sources = read_list("source");
      job.answer_table(sources, arguments.has("targets") ? TableTargets(read_list("target")) : kAllVertices);
    }
    return std::pair(job.finish(), job.fault());
  }();
  if (processes.leads()) conclude(arguments, report, {output.get()}, fault);
}

}  // namespace

Command distances_command(Processes& processes) {
  return {"distances",
          {"GRAPH"},
          "Distances for a list of pairs, or from each source to each target",
          {"distances roads.gr --pairs trips.csv --output lengths.csv",
           "distances roads.gr --sources depots.txt --targets shops.txt --max-distance 900 --sparse",
           "distances roads.gr --sources homes.txt --targets schools.txt --nearest 3",
           "distances friends.txt --sources seeds.txt --weights unit --output hops.csv"},
          with_input_options(
              {{"",
                {{"pairs", "FILE", "A source and a target on each line"},
                 {"sources", "FILE", "A vertex on each line"},
                 {"targets", "FILE", "Likewise (default: every vertex)"},
                 {"max-distance", "D", "Give inf for what is farther"},
                 {"sparse", "", "Leave out the rows of inf"},
                 {"nearest", "K", "Only each source's K nearest targets, nearest first"},
                 kIndexOption,
                 {"validate", "", "Check every distance against Boost.Graph"},
                 {"json", "", "Print one JSON object; the table then needs --output"},
                 {"output", "FILE", "Write CSV: source,target,distance (default: standard output)"},
                 kBackendOption}}}),
          [&processes](const Arguments& arguments) { find_distances(arguments, processes); }};
}

}  // namespace brushfire::cli
