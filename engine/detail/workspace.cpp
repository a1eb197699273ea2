#include <brushfire/engine/detail/settings.hpp>
#include <brushfire/engine/detail/workspace.hpp>
#include <brushfire/engine/prepare/raster.hpp>
#include <brushfire/engine/schedule/schedule.hpp>
#include <brushfire/frontier/error.hpp>

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

namespace brushfire::detail {

namespace {

void check_labels(const Seeds& seeds, const RuleTraits& rule) {
  if (rule.kind != RuleKind::kRelax) throw InputError("only relax takes a seed with a label");
  if (seeds.labels()->index() != static_cast<std::size_t>(rule.format.type))
    throw InputError("the seeds' labels must have the operator's label type");
  const std::size_t count = std::visit([](const auto& labels) { return labels.size(); }, *seeds.labels());
  if (count != seeds.frontier().size())
    throw InputError(std::to_string(count) + " labels do not match " +
                     std::to_string(seeds.frontier().size()) + " seeds");
}

}  // namespace

Progress Workspace::begin(const Seeds& seeds, const Options& options, RuleTraits rule, Pace pace) {
  check_vertices(seeds.sources_on_host(), "source", graph().vertices);
  static_cast<void>(seeds.frontier().detail(prepared_));
  if (seeds.labels()) {
    check_labels(seeds, rule);
    rule.start = 0;  // the best label, until the seeds' own are known
  }
  // Peers look for a cycle among whole frontiers.
  if (peers != nullptr && !rule.promises.never_better) pace = Pace::kStepped;
  Settings next = make_settings(prepared_, tuning, options, rule, pace, workers());
  next.seeds_improve = next.seeds_improve || seeds.labels();
  if (peers != nullptr) {  // they trade in the entries of worklists, and no one of them has all labels
    next.may_order = false;
    next.recall_cost = ~std::uint64_t{0};
  }
  traversed_ = rule.reads_edges && !prepared_.raster ? prepared_.view_with_edges() : graph();
  traversed_.sorted = next.sorted;
  const Settings last = std::exchange(settings_, next);
  ++serial_;
  // If memory runs out below, nothing is known of the scratch.
  const bool was_local = std::exchange(local_, false);
  if (!was_local && last.options.parents) parents_clear_ = false;
  const bool parents_were_clear = std::exchange(parents_clear_, false);
  reserve_scratch();
  if (settings_.has_targets) {
    auto* targets = reserve<Vertex>(targets_, options.targets.size());
    executor_->send(targets, options.targets.data(), options.targets.size_bytes());
    scratch_.targets = targets;
    scratch_.target_count = options.targets.size();
  }

  Clear clear{scratch_, keys(), settings_.unreached};
  clear.arrays.parents = parents_were_clear ? static_cast<Vertex*>(parents_.memory.get()) : nullptr;
  const bool undo = was_local && last.unreached == settings_.unreached && !settings_.staged &&
                    (parents_were_clear || !settings_.options.parents);
  reset(undo ? &clear : nullptr);
  parents_clear_ = settings_.options.parents || (parents_were_clear && (undo || !last.options.parents));

  host_seeds_.clear();
  held_seeds_ = seeds.frontier().empty() ? Seeds(Frontier()) : seeds;
  const Progress start = seeds.frontier().empty() ? plant_sources(seeds.sources_on_host()) : plant_frontier();
  if (prepared_.raster) prepared_.raster->refuse_walls(*executor_, {scratch_.queues.in, start.vertices});
  return start;
}

Progress Workspace::plant_sources(std::span<const Vertex> sources) {
  for (const Vertex source : sources) host_seeds_.push_back({source, settings_.start});
  std::ranges::sort(host_seeds_, {}, &Seed::vertex);
  const auto same_vertex = [](const Seed& a, const Seed& b) { return a.vertex == b.vertex; };
  host_seeds_.erase(std::unique(host_seeds_.begin(), host_seeds_.end(), same_vertex), host_seeds_.end());
  plant(host_seeds_, host_seeds_.size(), scratch_, 0);
  return starting_progress(settings_, host_seeds_.size(), arcs_of(host_seeds_));
}

void Workspace::seed(std::span<const Seed> seeds, std::size_t queued, const Scratch& arrays,
                     std::uint64_t size) {
  if (prepared_.raster) {
    const Array<Vertex> cells = executor_->allocate<Vertex>(seeds.size(), Executor::Memory::kMailbox);
    std::ranges::transform(seeds, cells.begin(), &Seed::vertex);
    prepared_.raster->refuse_walls(*executor_, cells.span());
  }
  host_seeds_.insert(host_seeds_.end(), seeds.begin(), seeds.end());
  plant(seeds, queued, arrays, size);
  executor_->wait();
}

Array<Word> Workspace::take_marks() {
  if (!marks_.empty()) return std::exchange(marks_, {});
  const Array<Word> marks = executor_->allocate<Word>(graph().words());
  executor_->fill(marks.data(), 0, marks.span().size_bytes());
  return marks;
}

Word* Workspace::visited_in(const Scratch& arrays) const {
  return settings_.kind == RuleKind::kDiscover ? arrays.bitmaps.in : nullptr;
}

std::uint64_t Workspace::arcs_of(std::span<const Seed> seeds) const {
  if (prepared_.raster) return seeds.size() * prepared_.profile.max_degree;
  const Rows rows = rows_of(prepared_.offsets);
  std::uint64_t arcs = 0;
  for (const Seed& seed : seeds) arcs += rows.row(seed.vertex).count;
  return arcs;
}

unsigned Workspace::vertex_bits() const { return std::bit_width(std::max<Vertex>(graph().vertices, 2) - 1); }

void* Workspace::reserve_bytes(Buffer& buffer, std::size_t bytes) {
  constexpr std::size_t kVector = 16;  // so that a fill may use whole vector stores
  bytes = (bytes / kVector + 1) * kVector;
  if (bytes > buffer.bytes) {
    bytes_ -= buffer.bytes;
    buffer = {};
    buffer = {executor_->allocate_bytes(bytes, Executor::Memory::kLasting), bytes};
    bytes_ += bytes;
  }
  return buffer.memory.get();
}

void Workspace::reserve_scratch() {
  const std::size_t vertices = graph().vertices;
  const std::size_t words = graph().words();
  const std::size_t key_bytes = settings_.format.bytes();
  const std::size_t pages = Touched::pages_for(graph().vertices);
  const std::uint64_t arcs = prepared_.profile.arcs;
  const bool sorting = settings_.options.dedup == Dedup::kSort;
  const auto pair = [&]<class T>(DoubleBuffer<T>& view, std::array<Buffer, 2>& buffers, std::size_t bytes) {
    view = {static_cast<T*>(reserve_bytes(buffers[0], bytes)),
            static_cast<T*>(reserve_bytes(buffers[1], bytes))};
  };

  scratch_ = {};
  scratch_.labels = reserve_bytes(labels_, vertices * key_bytes);
  if (settings_.options.parents) scratch_.parents = reserve<Vertex>(parents_, vertices);
  // Before a sort, every arc of the frontier may have queued its target.
  scratch_.queue_capacity = sorting ? std::max(arcs, vertices) : vertices;
  const std::size_t queue_bytes = scratch_.queue_capacity * sizeof(Vertex);
  const std::size_t worklist_bytes = settings_.may_burst ? settings_.worklist_capacity * 2 * key_bytes : 0;
  // With no hubs to list and no peers, a burst needs no queue once it has read its first.
  const bool shared = prepared_.raster != nullptr;
  pair(scratch_.queues, queues_, std::max(queue_bytes, shared ? worklist_bytes : 0));
  if (settings_.may_burst) pair(scratch_.worklists, shared ? queues_ : worklists_, worklist_bytes);
  pair(scratch_.bitmaps, bitmaps_, words * sizeof(Word));
  scratch_.touched = {reserve<Flag>(touched_words_, pages * kPageWords),
                      reserve<Flag>(touched_pages_, pages)};
  if (settings_.staged && settings_.weighted) {
    pair(scratch_.far, far_, vertices * sizeof(Vertex));
    scratch_.far_marks = reserve<Word>(far_marks_, words);
  }
  if (sorting && settings_.options.enqueue == Enqueue::kCompact) {
    scratch_.arc_flags = reserve<Word>(arc_flags_, words_for(arcs));
  }
}

}  // namespace brushfire::detail
