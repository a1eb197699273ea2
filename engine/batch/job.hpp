#pragma once

#include <brushfire/engine/batch/finished.hpp>
#include <brushfire/engine/batch/tuning.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/traversal.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

// Many searches while they run. A searcher holds all that depends on the operator, and a sink all that
// depends on the client, so the code that chooses and drives the methods is compiled once.
namespace brushfire::detail::batch {

class Job;
struct BlockBatch;

/// Takes finished searches. They come in groups, in order.
class AnySink {
 public:
  AnySink() = default;
  AnySink(const AnySink&) = delete;
  AnySink& operator=(const AnySink&) = delete;
  virtual ~AnySink() = default;

  /// The next group has at most so many searches.
  virtual void open(std::size_t /*first*/, std::size_t /*searches*/) {}
  /// Some of the group. On the CPU several threads may call it at once, each with an executor of its own.
  virtual void take(Executor& executor, const Finished& found) = 0;
  /// The group is complete. Like `open`, it is called on the job's own thread.
  virtual void close(std::size_t /*first*/, std::size_t /*searches*/) {}

  /// Whether it puts each column in its final place, and so on the CPU holds none.
  [[nodiscard]] virtual bool writes_through() const { return false; }

  // What it holds until `close`, by which groups are sized.
  std::uint64_t bytes_per_column = 0;
  std::uint64_t bytes_per_reach = 0;
};

/// One thread's searches, one at a time and in the order of their keys.
class SerialSearch {
 public:
  SerialSearch() = default;
  SerialSearch(const SerialSearch&) = delete;
  SerialSearch& operator=(const SerialSearch&) = delete;
  virtual ~SerialSearch() = default;

  virtual Finished search(std::size_t row) = 0;
  /// Carries the loads of the last search, into sums of its own.
  virtual void carry(const Finished& found) = 0;
  /// Adds those sums to the job's.
  virtual void flush() = 0;
};

/// An operator, as the methods use it.
class AnySearcher {
 public:
  using Lone = std::function<Traversal(Context&, const Seeds&, const Options&)>;

  AnySearcher(const RuleTraits& rule, Lone search) : traits(rule), lone(std::move(search)) {}
  AnySearcher(const AnySearcher&) = delete;
  AnySearcher& operator=(const AnySearcher&) = delete;
  virtual ~AnySearcher() = default;

  [[nodiscard]] virtual std::unique_ptr<SerialSearch> serial(const Job& job, Poll poll) const = 0;
  /// Queues `search_in_blocks`.
  virtual void launch_blocks(const Job& job, const BlockBatch& batch, unsigned threads) const = 0;
  /// Carries the loads of searches that have a key for each vertex, with the whole backend.
  virtual void carry(Job& job, const Finished& found) const = 0;
  /// A bit for each arc of `rows` that a search by hops may follow; none if it may follow all.
  [[nodiscard]] virtual Array<Word> admitted(const Job& job, const Rows& rows, bool turned) const = 0;

  RuleTraits traits;
  Lone lone;               ///< One whole traversal, with keys in the format of `traits`.
  bool lone_only = false;  ///< It checks something that the other methods do not.
  /// The key at which sums stop. A search that gives it to a target runs again under `wider`, or else
  /// `refuse` throws.
  std::uint64_t ceiling = kNoKey;
  const AnySearcher* wider = nullptr;
  void (*refuse)() = nullptr;
};

class Job {
 public:
  /// Throws InputError on bad arguments. `sink` may be null.
  Job(Context& context, const AnySearcher& searcher, const Searches& asked, AnySink* sink,
      const Tuning& tuning = {});

  Context& context;
  Executor& executor;
  const Profile& profile;
  const Searches& asked;
  AnySink* sink;
  Tuning tuning;
  GraphView graph;                  ///< With edges, if they are needed.
  Columns host_columns;             ///< Without chains.
  Columns columns;                  ///< In the backend's memory, as `sources` is.
  const Vertex* sources = nullptr;  ///< Both are set by `upload`.
  unsigned multiprocessors = 0;     ///< Of a GPU.
  Reusable nodes, order, waves;     ///< For `AnySearcher::carry`, which leaves the nodes zero.
  std::uint64_t zeroed_nodes = 0;

  /// Searches are done in order.
  [[nodiscard]] std::size_t done() const { return done_; }
  [[nodiscard]] std::size_t left() const { return asked.sources.size() - done_; }
  [[nodiscard]] const AnySearcher& searcher() const { return *searcher_; }
  /// Whether searches may run side by side.
  [[nodiscard]] bool plain() const {
    return searcher_->traits.promises.never_better && !searcher_->lone_only;
  }
  [[nodiscard]] bool by_hops() const { return searcher_->traits.kind == RuleKind::kDiscover; }
  [[nodiscard]] bool has_radius() const {
    return !std::holds_alternative<std::monostate>(asked.max_distance);
  }
  /// Whether searches may well stop short of most of the graph.
  [[nodiscard]] bool bounded() const { return asked.nearest > 0 || !asked.starts.empty() || has_radius(); }
  /// Whether the sink reads the targets that a search has not reached too.
  [[nodiscard]] bool reads_all() const { return sink != nullptr && sink->bytes_per_column > 0; }
  /// What the sink holds for the columns of one search.
  [[nodiscard]] std::uint64_t bytes_per_row() const;
  /// The highest key that counts as reached.
  [[nodiscard]] std::uint64_t limit(const AnySearcher& searcher) const;
  /// The scratch memory that searches may take.
  [[nodiscard]] std::uint64_t budget() const;
  /// So many searches from `row` on, with all filled in that no method changes.
  [[nodiscard]] Finished found(const AnySearcher& searcher, std::size_t row, std::uint32_t searches) const;

  /// Gives the next searches to the sink, and carries their loads. If their keys prove too narrow it returns
  /// false, and the wider searcher takes over.
  bool hand_over(Finished found);
  /// Whether no target has the ceiling. It throws if one has, and there is no wider searcher.
  static bool fits(Executor& executor, const AnySearcher& searcher, Finished& found);
  /// Counts searches as done, and reports that.
  void advance(std::size_t searches);
  void check_in() const {
    if (asked.poll) asked.poll();
  }

 private:
  template <class T>
  const T* upload(std::span<const T> items);
  void chain_columns();

  const AnySearcher* searcher_;
  std::size_t done_ = 0;
  Holdings holdings_;
};

/// Runs all the searches, by the methods that suit them.
void run(Context& context, const AnySearcher& searcher, const Searches& searches, AnySink* sink);

}  // namespace brushfire::detail::batch
