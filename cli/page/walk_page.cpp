#include "figures.hpp"
#include "parts.hpp"

#include <brushfire/loaders/io/message.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace brushfire::cli {
namespace {

using detail::concat;

/// Bins double in width, since visits fall off by orders of magnitude.
BarChart visits_histogram(std::span<const std::uint64_t> visits, std::uint64_t most) {
  constexpr std::size_t kMostTicks = 7;
  std::vector<std::uint64_t> counts(std::bit_width(most));
  for (const std::uint64_t count : visits) {
    if (count > 0) ++counts[std::bit_width(count) - 1];
  }
  BarChart chart{kHalfChartWidth, kChartHeight, "visits", "vertices"};
  const auto bins = static_cast<double>(counts.size());
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    const std::uint64_t least = std::uint64_t{1} << bin;
    const double at = static_cast<double>(bin) / bins;
    chart.bars.push_back({static_cast<double>(counts[bin]), shade_colour(1 - at - 0.5 / bins),
                          concat(grouped(least), " to ", grouped(least - 1 + least),
                                 " visits: ", grouped(counts[bin]), " vertices")});
    if (bin % (counts.size() / kMostTicks + 1) == 0)
      chart.ticks.push_back({at, brief(static_cast<double>(least))});
  }
  return chart;
}

std::vector<Vertex> most_visited(std::span<const std::uint64_t> visits) {
  constexpr std::size_t kListed = 6;
  std::vector<Vertex> top;
  for (Vertex v = 0; v < visits.size(); ++v) {
    if (visits[v] <= (top.size() < kListed ? 0 : visits[top.back()])) continue;
    top.insert(std::find_if(top.begin(), top.end(), [&](Vertex other) { return visits[other] < visits[v]; }),
               v);
    if (top.size() > kListed) top.pop_back();
  }
  return top;
}

}  // namespace

std::string as_html(const PageSubject& subject, const WalkReport& report,
                    std::span<const std::uint64_t> visits) {
  const Setup& setup = report.job.setup;
  const std::vector<Vertex> top = most_visited(visits);
  const std::uint64_t most = top.empty() ? 1 : visits[top.front()];
  Facts tiles{{"walkers", grouped(report.walkers)},
              {"steps", brief(static_cast<double>(report.steps), 4)},
              {"visited, of " + grouped(setup.vertices), grouped(report.visited)},
              {concat("walk, on the ", setup.backend == Backend::kGpu ? "GPU" : "CPU"),
               duration(report.job.traverse_ms)}};
  if (report.has_target) tiles.emplace_back("arrived", grouped(report.arrived));
  std::string sections;
  if (subject.coordinates) {
    const double log_most = std::log(most);
    const auto shading = [&](Vertex vertex) {
      return visits[vertex] == 0 ? std::nullopt
                                 : std::optional(most > 1 ? 1 - std::log(visits[vertex]) / log_most : 0);
    };
    sections =
        section("map", Width::kWide, "Visits",
                draw_map(subject, shading, {}) +
                    map_key(subject, "visits 1", grouped(most) + " (log scale)", false, "not visited"));
  }
  std::string rows = row("th", {"vertex", "visits", "share"});
  const double all_visits = static_cast<double>(report.walkers) + static_cast<double>(report.steps);
  for (const Vertex vertex : top)
    rows += row("td", {id_of(subject.loaded.ids, vertex), grouped(visits[vertex]),
                       percent(static_cast<double>(visits[vertex]), all_visits)});
  sections +=
      concat(section("histogram", Width::kHalf, "Visits to a vertex", draw(visits_histogram(visits, most))),
             section("top", Width::kHalf, "Most visited", "<table class='numbers'>" + rows + "</table>"),
             time_section(setup, "walk", report.job.traverse_ms, report.job.output_ms),
             graph_section(subject.loaded, setup, Width::kHalf));
  return page("Random walks on", subject, tiles, sections);
}

}  // namespace brushfire::cli
