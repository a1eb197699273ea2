// brushfire-mpi: searches on the ranks of an MPI job. Only rank 0 prints and writes.
#include "ranks.hpp"
#include "root.hpp"

#include <brushfire/cli/console.hpp>
#include <brushfire/cli/graph_input.hpp>
#include <brushfire/cli/page/page.hpp>
#include <brushfire/cli/placement.hpp>
#include <brushfire/cli/results.hpp>
#include <brushfire/cli/search.hpp>
#include <brushfire/distributed/detail/part.hpp>
#include <brushfire/distributed/validator.hpp>
#include <brushfire/frontier/threads.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <cstdlib>
#include <thread>
#include <utility>

namespace brushfire::cli::mpi {
namespace {

using detail::refuse;
using detail::mpi::Group;

/// Ranks that may run on the same cores divide them, or each would start a thread for every core.
void share_cores(Group& world) {
  struct Place {
    std::array<char, MPI_MAX_PROCESSOR_NAME> machine;
    cpu_set_t cores;
  } own{};
  int length = 0;
  MPI_Get_processor_name(own.machine.data(), &length);
  sched_getaffinity(0, sizeof own.cores, &own.cores);
  const auto sharers = std::ranges::count_if(world.gather(own), [&](Place other) {
    CPU_AND(&other.cores, &other.cores, &own.cores);
    return other.machine == own.machine && CPU_COUNT(&other.cores) > 0;
  });
  if (std::getenv("OMP_NUM_THREADS") == nullptr)
    set_threads(std::max(1, threads() / std::max(1, static_cast<int>(sharers))));
}

LoadOptions options_for(const Arguments& arguments, Metric metric) {
  LoadOptions options = load_options(arguments, metric == Metric::kHops ? Purpose::kHops : Purpose::kLengths);
  options.spare_bytes_per_vertex = 32;  // labels, frontiers, messages and results
  return options;
}

/// As `Group::together`, which cuts a message at 4 KiB and may name its rank. Rank 0 is the one that tells
/// the user, so it keeps an error of its own whole, such as a long cycle or a full disk.
void together(Group& group, const std::function<void()>& body) {
  std::exception_ptr own;
  try {
    group.together([&] {
      try {
        body();
      } catch (const std::bad_alloc&) {
        throw;  // the group has the better advice
      } catch (...) {
        own = std::current_exception();
        throw;
      }
    });
  } catch (...) {
    std::rethrow_exception(own ? own : std::current_exception());
  }
}

distributed::LoadedGraph load_share(const std::string& path, const LoadOptions& options) {
  watch_mapped_file(path);
  return distributed::load_graph(MPI_COMM_WORLD, path, options);
}

/// The graph on all ranks, and the searches that the command line asks for.
class Job {
 public:
  Job(const Arguments& arguments, const std::string& path, const SearchPlan& plan)
      : arguments_(arguments),
        plan_(plan),
        loaded_(load_share(path, options_for(arguments, plan.metric))),
        load_ms_(watch_.ms()),
        prepare_(plan.prepare),
        may_move_(prepare_.backend == Backend::kAuto && loaded_.graph.arcs() >= kAutoGpuArcs) {}

  [[nodiscard]] const distributed::LoadedGraph& loaded() const { return loaded_; }
  [[nodiscard]] Group& group() const { return loaded_.graph.detail().layout.group(); }

  struct Result {
    distributed::Paths paths;
    double ms;
  };

  /// As in one process, if `auto` took GPUs that then lack the memory, the first search is made again on the
  /// CPU.
  Result search(std::span<const GlobalVertex> sources, std::span<const GlobalVertex> targets = {}) {
    // From this meeting on an error is the library's, which all ranks throw, so all may reword it.
    group().meet();
    const bool may_move = std::exchange(may_move_, false);
    try {
      if (!context_) context_.emplace(loaded_.graph, prepare_);
      const Stopwatch watch;
      const auto search = plan_.metric == Metric::kHops ? distributed::bfs : distributed::sssp;
      return {search(*context_, sources, plan_.options, targets), watch.ms()};
    } catch (const distributed::NegativeCycleError& error) {
      refuse_negative_cycle(loaded_.reading, loaded_.graph.directed(), error.by_rounding(),
                            error.cycle().size(),
                            [&](std::size_t place) { return shown_id(loaded_.ids, error.cycle()[place]); });
    } catch (const InputError& error) {
      refuse(loaded_.reading.name, ": ", error.what());
    } catch (const ResourceError& error) {
      if (!may_move || (context_ && context_->placement().backend != Backend::kGpu)) throw;
      cpu_reason_ = error.what();
      prepare_.backend = Backend::kCpu;
      context_.reset();
      return search(sources, targets);
    }
  }

  /// Keeps the first fault, if the plan is to validate.
  void validate(const distributed::Paths& paths, const Distances& distances,
                std::span<const GlobalVertex> sources, std::span<const GlobalVertex> targets = {}) {
    if (!plan_.validate || fault_) return;
    fault_ = find_fault(loaded_.graph, {plan_.metric, sources, targets, plan_.options.max_distance},
                        distances, paths.parents().span(),
                        [&](GlobalVertex vertex) { return shown_id(loaded_.ids, vertex); });
  }

  [[nodiscard]] std::optional<bool> valid() const {
    return plan_.validate ? std::optional(!fault_) : std::nullopt;
  }

  [[nodiscard]] Setup setup(std::uint64_t bytes_exchanged) const {
    Setup described = describe(loaded_, *context_, load_ms_, bytes_exchanged);
    if (!cpu_reason_.empty()) described.backend_reason = cpu_reason_;
    return described;
  }

  /// Lets the files appear unless there is a fault, and prints the report.
  template <class Report>
  void conclude(const Report& report, std::initializer_list<OutputFile*> files = {}) const {
    if (group().rank() != 0) return;
    cli::conclude(
        arguments_, report, files,
        fault_ ? std::optional(loaded_.reading.name + ": validation failed: " + *fault_) : std::nullopt);
    const int cores = omp_get_num_procs();
    if (report.setup.backend == Backend::kCpu && report.setup.arcs >= kAutoGpuArcs && cores <= 2 &&
        std::cmp_greater(std::thread::hardware_concurrency(), 2 * cores * group().local_size())) {
      tell("hint",
           "each rank is bound to one core; 'mpirun --bind-to none' or 'srun --cpus-per-task N' gives it "
           "more");
    }
  }

 private:
  const Arguments& arguments_;
  const SearchPlan& plan_;
  Stopwatch watch_;
  distributed::LoadedGraph loaded_;
  double load_ms_;
  PrepareOptions prepare_;
  bool may_move_;
  std::string cpu_reason_;
  std::optional<distributed::Context> context_;
  std::optional<std::string> fault_;
};

struct Outputs {
  std::unique_ptr<OutputFile> csv, trace, page;
};

void traverse(Job& job, const Arguments& arguments, const Outputs& outputs) {
  const distributed::LoadedGraph& loaded = job.loaded();
  check_radius(arguments, loaded.reading,
               [&] { return job.group().any(has_negative_weight(loaded.graph.detail().local)); });
  const std::vector<GlobalVertex> sources = find_vertices(arguments, "source", loaded);
  const std::vector<GlobalVertex> targets = find_vertices(arguments, "target", loaded);
  const auto outline = outputs.page ? std::optional(outline_of(loaded)) : std::nullopt;
  const auto coordinates = outline ? load_coordinates(arguments, *outline) : std::nullopt;
  const auto [paths, ms] = job.search(sources, targets);
  const Distances distances = paths.distances();
  job.validate(paths, distances, sources, targets);

  // The page draws routes by the vertices' own numbers.
  const distributed::Ids names = outline ? distributed::Ids(outline->ids) : loaded.ids;
  Mentions mentions(names);
  std::vector<Route> routes;
  for (const GlobalVertex target : targets) {
    Route& route = routes.emplace_back(Route{mentions.add(target), paths.distance(target), {}});
    for (const GlobalVertex vertex : paths.route(target)) route.vertices.push_back(mentions.add(vertex));
  }
  const Summary summary = summarize(loaded.graph, distances);
  std::optional<double> output_ms;
  if (job.valid() != false && arguments.has("output")) {
    const Stopwatch watch;
    const auto origins = arguments.has("nearest") ? std::optional(paths.origins()) : std::nullopt;
    write_paths(outputs.csv.get(), loaded, distances, paths.parents().span(), origins);
    output_ms = watch.ms();
  }
  if (job.valid() != false && outputs.trace) outputs.trace->write(as_json(paths.statistics().trace));
  const VertexIds ids = mentions.ids();
  const TraversalReport report{job.setup(paths.bytes_exchanged()),
                               ids,
                               summary,
                               paths.statistics(),
                               ms,
                               output_ms,
                               job.valid(),
                               routes};
  if (job.valid() != false && arguments.has("report")) {
    const Distances all = gather(loaded.graph, distances);
    const std::vector<Vertex> from(sources.begin(), sources.end());
    const std::vector<Vertex> to(targets.begin(), targets.end());
    if (outline)
      outputs.page->write(
          as_html({*outline, coordinates, from, to}, report, all, arguments.command() == "bfs"));
  }
  job.conclude(report, {outputs.csv.get(), outputs.trace.get(), outputs.page.get()});
  if (job.group().rank() == 0) hint_at_direction(arguments, report);
}

/// As in one process: a warm-up, the timed runs one after another, and a second pass for the answers.
void bench(Job& job, const Arguments& arguments) {
  const std::vector<GlobalVertex> sources = read_sources(arguments.text("sources"), job.loaded());
  job.search({sources.data(), 1});
  Mentions mentions(job.loaded().ids);
  std::vector<BenchReport::Run> runs;
  std::vector<std::uint64_t> bytes;
  for (const GlobalVertex& source : sources) {
    const auto [paths, ms] = job.search({&source, 1});
    runs.push_back({mentions.add(source), ms, {}, paths.statistics().rounds});
    bytes.push_back(paths.bytes_exchanged());
  }
  for (std::size_t run = 0; run < runs.size(); ++run) {
    const distributed::Paths paths = job.search({&sources[run], 1}).paths;
    const Distances distances = paths.distances();
    runs[run].summary = summarize(job.loaded().graph, distances);
    job.validate(paths, distances, {&sources[run], 1});
  }
  std::ranges::sort(bytes);
  const VertexIds ids = mentions.ids();
  job.conclude(BenchReport{job.setup(bytes[bytes.size() / 2]), ids, runs, job.valid()});
}

void run(Group& world, const Arguments& arguments) {
  const bool is_bench = arguments.command() == "bench";
  const SearchPlan plan = is_bench ? plan_bench(arguments) : plan_traversal(arguments);
  Outputs outputs;
  together(world, [&] {
    if (world.rank() == 0)
      outputs = {open_output(arguments, "output"), open_output(arguments, "trace"), open_report(arguments)};
  });
  Job job(arguments, arguments.operand(is_bench ? 1 : 0), plan);
  together(job.group(), [&] { is_bench ? bench(job, arguments) : traverse(job, arguments, outputs); });
}

std::vector<Command> commands(Group& world, Ranks& ranks) {
  const auto action = [&world](const Arguments& arguments) { run(world, arguments); };
  std::vector<Command> all{{"bfs",
                            {"GRAPH"},
                            "Hops from the nearest source to each vertex",
                            {"bfs graph.bfg --source 1"},
                            traversal_options(true),
                            action},
                           {"sssp",
                            {"GRAPH"},
                            "Weighted distance from the nearest source to each vertex",
                            {"sssp graph.bfg --source 1 --validate"},
                            traversal_options(false),
                            action},
                           {"bench",
                            {"bfs|sssp", "GRAPH"},
                            "Time one traversal from each source in a list",
                            {"bench bfs kron.bfg --sources sources.txt"},
                            bench_options(),
                            action}};
  for (Command& command : all) {
    for (Option& option : command.groups.front().options) {
      if (option.name == "validate") option.help = "Prove every distance and parent right, arc by arc";
    }
  }
  for (const auto make : {distances_command, centrality_command, accessibility_command, flows_command}) {
    Command& command = all.emplace_back(make(ranks));
    command.run = [&world, dealt = command.run](const Arguments& arguments) {
      together(world, [&] { Ranks::run([&] { dealt(arguments); }); });
    };
  }
  for (Command& command : all) command.program = "brushfire-mpi";
  return all;
}

void dispatch_on_all(Group& world, std::span<const char* const> words) {
  Ranks ranks(world);
  // Rank 0 reads the words first, so that help is printed once.
  const bool has_work = world.together([&] {
    bool named = false;
    std::vector<Command> idle = commands(world, ranks);
    for (Command& command : idle) command.run = [&](const Arguments&) { named = true; };
    if (world.rank() == 0) dispatch(idle, words);
    share_cores(world);
    return world.any(named);
  });
  if (has_work) dispatch(commands(world, ranks), words);
}

}  // namespace
}  // namespace brushfire::cli::mpi

int main(int argc, char** argv) {
  int granted = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
  const int status = brushfire::cli::run_program([&] {
    brushfire::detail::mpi::Group world(MPI_COMM_WORLD);
    try {
      brushfire::cli::mpi::dispatch_on_all(world, {argv + 1, argv + argc});
    } catch (const std::exception&) {
      if (world.rank() == 0) throw;  // all ranks have the same error, and one tells it
    }
  });
  MPI_Finalize();
  return status;
}
