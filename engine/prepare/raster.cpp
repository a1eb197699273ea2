// From a caller's raster to a prepared graph, on either backend.
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/engine/prepare/raster.hpp>
#include <brushfire/frontier/error.hpp>
#include <brushfire/frontier/order.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

namespace brushfire {
namespace detail {
namespace {

constexpr unsigned kAxes = 3;
constexpr double kInfiniteCost = std::numeric_limits<double>::infinity();

std::string as_tuple(const std::vector<std::size_t>& numbers) {
  std::string text;
  for (const std::size_t number : numbers) text += (text.empty() ? "" : ", ") + std::to_string(number);
  return "(" + text + ")";
}

std::string as_short_text(double number) {
  std::array<char, 32> text{};
  static_cast<void>(std::snprintf(text.data(), text.size(), "%g", number));
  return std::isnan(number) ? "NaN" : text.data();
}

std::uint64_t cells_in(const Raster& raster) {
  return std::visit([](const auto& costs) { return costs.size(); }, raster.costs);
}

std::uint64_t cost_bytes(const Raster& raster) {
  return std::visit([](const auto& costs) { return costs.span().size_bytes(); }, raster.costs);
}

void check_raster(const Raster& raster) {
  const std::size_t axes = raster.shape.size();
  const std::string shape = "the shape " + as_tuple(raster.shape);
  if (axes < 2 || axes > kAxes)
    throw InputError("a raster has 2 or 3 dimensions, but " + shape + " has " + std::to_string(axes));
  const double cells =
      std::accumulate(raster.shape.begin(), raster.shape.end(), 1.0, std::multiplies<double>{});
  if (cells == 0) throw InputError(shape + " has no cells");
  if (cells > static_cast<double>(kMaxVertices))
    throw InputError(shape + " has too many cells: the limit is " + std::to_string(kMaxVertices));
  if (cells != static_cast<double>(cells_in(raster)))
    throw InputError(std::to_string(cells_in(raster)) + " costs do not match " + shape);
  if (!raster.spacing.empty() && raster.spacing.size() != axes) {
    throw InputError("the spacing needs a length for each of the " + std::to_string(axes) +
                     " axes, but has " + std::to_string(raster.spacing.size()));
  }
  for (const double length : raster.spacing) {
    if (!(length > 0) || std::isinf(length))
      throw InputError("a spacing must be positive and finite, not " + as_short_text(length));
  }
}

struct Axis {
  std::uint32_t extent = 1;
  double spacing = 1;
};

/// Those of one cell come first.
std::array<Axis, kAxes> axes_of(const Raster& raster) {
  std::array<Axis, kAxes> axes{};
  for (std::size_t given = raster.shape.size(), place = kAxes; given-- > 0;) {
    if (raster.shape[given] == 1) continue;
    axes.at(--place) = {static_cast<std::uint32_t>(raster.shape[given]),
                        raster.spacing.empty() ? 1 : raster.spacing[given]};
  }
  return axes;
}

std::vector<RasterStep> steps_of(const Raster& raster) {
  const std::array<Axis, kAxes> axes = axes_of(raster);
  std::vector<RasterStep> steps;
  for (int corner = 0; corner < 27; ++corner) {
    const std::array<int, kAxes> moves{corner / 9 - 1, corner / 3 % 3 - 1, corner % 3 - 1};
    RasterStep step{0, 0, 0};
    long double square = 0;  // a double could overflow
    bool fits = true;
    for (unsigned axis = 0; axis < kAxes; ++axis) {
      const auto [extent, spacing] = axes.at(axis);
      step.offset = step.offset * extent + static_cast<Vertex>(moves.at(axis));
      if (moves.at(axis) == 0) continue;
      step.sides |= RasterRows::side(axis, moves.at(axis) > 0);
      square += static_cast<long double>(spacing) * spacing;
      fits = fits && extent > 1;
    }
    step.half_length = static_cast<double>(std::sqrt(square) / 2);
    if (fits && step.sides != 0 && (raster.diagonals || std::has_single_bit(step.sides)))
      steps.push_back(step);
  }
  return steps;
}

struct CostRange {
  std::uint64_t open = 0;  ///< The cells that are no wall.
  double cheapest = kInfiniteCost;
  double dearest = 0;

  BRUSHFIRE_HD CostRange operator()(const CostRange& a, const CostRange& b) const {
    return {a.open + b.open, std::min(a.cheapest, b.cheapest), std::max(a.dearest, b.dearest)};
  }
};

/// Also samples the weights, at the first `samples` indices. Missing arcs are infinite there.
struct SurveyCell {
  RasterRows rows;
  std::uint64_t cells;
  std::uint32_t samples;
  double* sample;

  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t index, Sink& sink) const {
    const double cost = rows.cost(static_cast<Vertex>(index));
    if (RasterRows::is_open(cost)) sink.total = sink.total(sink.total, {1, cost, cost});
    if (index >= samples) return;
    // Steps of the golden ratio spread evenly, and fall in with no stride of the raster.
    const auto cell = static_cast<Vertex>((index * 2654435769U & 0xFFFF'FFFF) * cells >> 32);
    const std::uint64_t arc = rows.row(cell).begin + index % rows.neighbours;
    const bool real = RasterRows::is_open(rows.cost(cell)) && rows.target(arc) != cell;
    sample[index] = real ? rows.weight(arc) : kInfiniteCost;
  }
};

struct CountArcsOfCell {
  RasterRows rows;

  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t index, Sink& sink) const {
    const auto cell = static_cast<Vertex>(index);
    if (!RasterRows::is_open(rows.cost(cell))) return;
    const Row row = rows.row(cell);
    for (std::uint64_t arc = row.begin; arc < row.end(); ++arc)
      sink.total += rows.target(arc) != cell ? 1 : 0;
  }
};

struct FindLowestWall {
  RasterRows rows;
  const Vertex* cells;

  template <class Sink>
  BRUSHFIRE_HD void operator()(std::uint64_t index, Sink& sink) const {
    if (!RasterRows::is_open(rows.cost(cells[index]))) sink.total = std::min(sink.total, cells[index]);
  }
};

/// The arcs count every slot of the open cells, since those are what steps examine.
Profile measure_raster(const Raster& raster, const RasterRows& rows, Executor& executor) {
  constexpr std::uint64_t kSamples = 1024;
  const std::uint64_t cells = cells_in(raster);
  const auto samples = static_cast<std::uint32_t>(rows.neighbours > 0 ? std::min(kSamples, cells) : 0);
  const Array<double> sample = executor.allocate<double>(kSamples, Executor::Memory::kMailbox);
  const CostRange costs =
      fold(executor, Indices{cells, cells / 16}, SurveyCell{rows, cells, samples, sample.data()},
           Folding<CostRange, CostRange>{});
  const double degree = rows.neighbours;
  Profile profile{};
  static_cast<DegreeProfile&>(profile) = {
      cells, costs.open * rows.neighbours, costs.open, rows.neighbours, degree, degree, true};
  WeightSurvey weights;
  if (profile.arcs > 0) {
    const std::vector<RasterStep> steps = steps_of(raster);
    const auto [shortest, longest] = std::ranges::minmax(steps, {}, &RasterStep::half_length);
    const double heaviest = longest.weight(costs.dearest, costs.dearest);
    weights = {shortest.weight(costs.cheapest, costs.cheapest),
               heaviest,
               heaviest,
               {sample.begin(), sample.begin() + samples}};
    weights.sample.push_back(heaviest);  // which tells their scale, if the others have met only walls
  }
  measure_weights(std::move(weights), profile);
  return profile;
}

std::shared_ptr<const Prepared> place_raster(const Raster& raster, const PrepareOptions& options,
                                             Backend backend, std::string reason = {}) {
  // Wide labels, parents, and two queues that the worklists share.
  constexpr std::uint64_t kContextBytesPerCell = 21;
  // Asking for the free memory empties the pool, which would cost a small raster more than its search.
  constexpr std::uint64_t kSureToFit = 64 << 20;
  const Stopwatch stopwatch;
  const auto prepared = std::make_shared<Prepared>();
  prepared->options = {.backend = options.backend, .stream = options.stream};
  prepared->directed = false;
  prepared->weight_type = WeightType::kDouble;
  prepared->backend = backend;
  prepared->backend_reason = std::move(reason);
  if (backend == Backend::kGpu) {
    prepared->device_number = raster.on_gpu ? gpu::locate_costs(data_of(raster.costs)) : gpu::current_card();
    prepared->device_bytes = raster.on_gpu ? 0 : cost_bytes(raster);
    const std::uint64_t needed = prepared->device_bytes + kContextBytesPerCell * cells_in(raster);
    if (needed > kSureToFit) gpu::require_room(prepared->device_number, needed);
  }
  prepared->name_device();
  const auto executor = prepared->make_executor(options.stream);
  prepared->raster = std::make_shared<PreparedRaster>(raster, *executor);
  prepared->upload_ms = backend == Backend::kGpu ? stopwatch.milliseconds() : 0;
  prepared->profile = measure_raster(raster, prepared->raster->rows(), *executor);
  prepared->view.vertices = static_cast<Vertex>(cells_in(raster));
  prepared->topology = std::make_shared<Topology>();
  prepared->extras = std::make_shared<Extras>();
  prepared->prepare_ms = stopwatch.milliseconds() - prepared->upload_ms;
  return prepared;
}

}  // namespace

PreparedRaster::PreparedRaster(Raster given, Executor& executor) : given_(std::move(given)) {
  costs_ = given_.on_gpu
               ? given_.costs
               : map_array(given_.costs, [&](const auto& costs) { return executor.to_backend(costs); });
  std::vector<RasterStep> steps = steps_of(given_);
  const auto neighbours = static_cast<std::uint32_t>(steps.size());
  std::uint32_t sides = 0;
  double least_half_length = kInfiniteCost;
  for (const RasterStep& step : steps) {
    sides |= step.sides;
    least_half_length = std::min(least_half_length, step.half_length);
  }
  steps.resize(RasterRows::kSlots);
  host_steps_ = Array<const RasterStep>::copy_of(steps);
  steps_ = executor.to_backend(host_steps_);
  const auto [planes, lines, columns] = axes_of(given_);
  rows_ = {.costs = data_of(costs_),
           .steps = steps_.data(),
           .planes = planes.extent,
           .lines = {lines.extent},
           .columns = {columns.extent},
           .neighbours = neighbours,
           .shift = static_cast<std::uint32_t>(std::countr_zero(std::bit_ceil(neighbours))),
           .inner_sides = sides,
           .least_half_length = neighbours > 0 ? least_half_length : 0,
           .wide = std::holds_alternative<Array<const double>>(costs_)};
}

RasterRows PreparedRaster::host_rows(const Executor& executor) const {
  const auto download = [&] {
    return map_array(costs_, [&](const auto& costs) { return executor.to_host(costs); });
  };
  RasterRows rows = rows_;
  rows.costs = data_of(given_.on_gpu ? host_costs_.get(download) : given_.costs);
  rows.steps = host_steps_.data();
  return rows;
}

std::uint64_t PreparedRaster::arcs(const Prepared& graph) const {
  return arcs_.get([&] {
    return fold(*graph.make_executor(), Indices{graph.profile.vertices}, CountArcsOfCell{rows_},
                Folding<std::uint64_t, std::plus<>>{});
  });
}

void PreparedRaster::refuse_walls(Executor& executor, std::span<const Vertex> sources) const {
  const Vertex wall = fold(executor, Indices{sources.size()}, FindLowestWall{rows_, sources.data()},
                           Folding<Vertex, Minimum>{kNoVertex, {}});
  if (wall == kNoVertex) return;
  std::vector<std::size_t> indices(given_.shape.size());
  for (std::size_t axis = indices.size(), rest = wall; axis-- > 0; rest /= given_.shape[axis])
    indices[axis] = rest % given_.shape[axis];
  const double cost =
      std::visit([&](const auto& costs) -> double { return executor.read(costs.data() + wall); }, costs_);
  throw InputError("the source " + as_tuple(indices) + " is on a wall: its cost is " + as_short_text(cost));
}

}  // namespace detail

PreparedGraph from_raster(const Raster& raster, const PrepareOptions& options) {
  detail::check_raster(raster);
  if (raster.on_gpu && options.backend == Backend::kCpu)
    throw InputError("a raster in GPU memory cannot run on the CPU backend");
  const std::uint64_t slots = detail::cells_in(raster) * detail::steps_of(raster).size();
  std::shared_ptr<const detail::Prepared> prepared;
  detail::choose_backend(raster.on_gpu ? Backend::kGpu : options.backend, slots,
                         [&](Backend backend, std::string reason) {
                           prepared = detail::place_raster(raster, options, backend, std::move(reason));
                         });
  return PreparedGraph(prepared);
}

}  // namespace brushfire
