#include "page.hpp"

#include "figures.hpp"
#include "style.hpp"

#include <brushfire/loaders/io/message.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace brushfire::cli {
namespace {

using detail::concat;
using Facts = std::vector<std::pair<std::string, std::string>>;

constexpr int kHalfChartWidth = 500;
constexpr int kWideChartWidth = 1050;
constexpr int kChartHeight = 230;
constexpr std::size_t kLongestName = 300;

std::string id_of(const VertexIds& ids, Vertex vertex) {
  return "<bdi>" + escape(ids.spell(vertex)) + "</bdi>";
}

/// A long list loses its middle.
std::string list_of(const VertexIds& ids, std::span<const Vertex> vertices, std::string_view joint) {
  constexpr std::size_t kAtEachEnd = 5;
  std::string list;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (i > 0) list += joint;
    if (i == kAtEachEnd && vertices.size() > 2 * kAtEachEnd + 1) {
      i = vertices.size() - kAtEachEnd;
      list += concat("(", grouped(i - kAtEachEnd), " more)", joint);
    }
    list += id_of(ids, vertices[i]);
  }
  return list;
}

std::string duration(double ms) {
  if (ms < 0.9995) return brief(1000 * ms) + " µs";
  return ms < 999.5 ? brief(ms) + " ms" : brief(ms / 1000) + " s";
}

std::string percent(double part, double whole) {
  return concat(whole > 0 ? tenths(100 * part / whole) : 0.0, "%");
}

std::string figure(const Quantity& quantity) {
  if (const auto* real = std::get_if<double>(&quantity)) return brief(*real, 6);
  const std::int64_t whole = std::get<std::int64_t>(quantity);
  return whole < 0 ? concat("-", grouped(-static_cast<std::uint64_t>(whole))) : grouped(whole);
}

std::string row(std::string_view tag, std::initializer_list<std::string> cells) {
  std::string html = "<tr>";
  for (const std::string& cell : cells) html += concat("<", tag, ">", cell, "</", tag, ">");
  return html + "</tr>";
}

enum class Width { kHalf, kWide };

std::string section(std::string_view id, Width width, std::string_view title, std::string_view body) {
  return concat("<section id='", id, width == Width::kWide ? "' class='wide" : "", "'><h2>", title, "</h2>",
                body, "</section>\n");
}

std::string swatch(std::string_view colour) { return concat("<i style='background:", colour, "'></i>"); }

/// The scale runs from `first` to `last`.
std::string map_key(const PageSubject& subject, std::string_view first, std::string_view last, bool hot_first,
                    std::string_view untouched) {
  std::string ramp = hot_first ? "to right" : "to left";
  for (const double shade : {0.0, 0.2, 0.4, 0.6, 0.8, 1.0}) ramp += concat(",", shade_colour(shade));
  return concat("<div class='key'><span>", first, "<i class='ramp' style='background:linear-gradient(", ramp,
                ")'></i>", last, "</span><span>", swatch(kUntouchedColour), untouched,
                "</span><span><i class='source'></i>source</span>",
                subject.targets.empty() ? "" : "<span><i class='target'></i>target</span>", "</div>");
}

std::string time_section(const Setup& setup, std::string_view work, double work_ms,
                         std::optional<double> output_ms) {
  std::vector<std::pair<std::string_view, double>> stages{{"load", setup.load_ms}};
  if (setup.backend == Backend::kGpu) stages.emplace_back("upload", setup.upload_ms);
  stages.insert(stages.end(), {{"prepare", setup.prepare_ms}, {work, work_ms}});
  if (output_ms) stages.emplace_back("output", *output_ms);
  double total = 0;
  for (const auto& stage : stages) total += stage.second;
  std::string rows;
  for (const auto& [stage, ms] : stages) {
    rows += row("td", {std::string(stage),
                       concat("<span class='meter' style='width:", percent(ms, total), "'></span>"),
                       duration(ms), percent(ms, total)});
  }
  return section(
      "time", Width::kHalf, "Where the time went",
      concat("<table class='numbers'>", rows, row("td", {"in all", "", duration(total), ""}), "</table>"));
}

std::string graph_section(const LoadedGraph& loaded, const Setup& setup, Width width) {
  const Reading& reading = loaded.reading;
  Facts facts{
      {"file", concat("<bdi>", escape(reading.name, kLongestName), "</bdi> (", name(reading.format), ")")},
      {"vertices", grouped(setup.vertices)},
      {"arcs", grouped(setup.arcs) + (setup.directed ? ", directed" : ", undirected")},
      {"mean degree", brief(static_cast<double>(setup.arcs) / static_cast<double>(setup.vertices))},
      {"values", std::string(name(reading.field))},
      {"backend",
       concat(setup.backend_name(), " (", escape(setup.device), ")", setup.backend_reason.empty() ? "" : ": ",
              escape(setup.backend_reason, kLongestName))}};
  if (setup.device_bytes > 0)
    facts.emplace_back("GPU memory", brief(static_cast<double>(setup.device_bytes) / (1 << 20), 4) + " MiB");
  std::string rows;
  for (const auto& [label, value] : facts)
    rows += concat("<tr><th>", label, "</th><td>", value, "</td></tr>");
  return section("graph", width, "The graph", "<table>" + rows + "</table>");
}

std::string page(std::string_view job, const PageSubject& subject, const Facts& tiles,
                 std::string_view sections) {
  const VertexIds& ids = subject.loaded.ids;
  const std::string_view path = subject.loaded.reading.name;
  const std::string file = escape(path.substr(path.rfind('/') + 1), kLongestName);
  std::string html = concat(
      "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
      "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src "
      "'unsafe-inline'\">\n"
      "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>",
      job, " ", file, "</title>\n<style>", kPageStyle,
      "</style></head>\n<body><main>\n<header><b>Brushfire</b><h1>", job, " <bdi>", file,
      "</bdi></h1><p>From ", list_of(ids, subject.sources, ", "), subject.targets.empty() ? "" : " to ",
      list_of(ids, subject.targets, ", "), "</p></header>\n<dl class='tiles'>");
  for (const auto& [label, value] : tiles)
    html += concat("<div><dt>", label, "</dt><dd>", value, "</dd></div>");
  return concat(html, "</dl>\n", sections, "</main></body></html>\n");
}

/// The distances, whatever their type. A long double holds each of them, and the difference of any two.
class Spread {
 public:
  explicit Spread(const Distances& distances) : distances_(distances) {
    for (Vertex v = 0; v < vertices(); ++v) {
      if (const auto distance = at(v)) {
        least_ = std::min(least_, *distance);
        most_ = std::max(most_, *distance);
      }
    }
    if (least_ > most_) least_ = most_ = 0;
  }

  [[nodiscard]] std::string least() const { return brief(static_cast<double>(least_)); }
  [[nodiscard]] std::string most() const { return brief(static_cast<double>(most_)); }

  [[nodiscard]] std::optional<double> shade(Vertex vertex) const {
    const auto distance = at(vertex);
    return distance ? std::optional(shade_of(*distance)) : std::nullopt;
  }

  [[nodiscard]] BarChart histogram(const std::string& unit) const {
    constexpr int kMostBins = 60;
    constexpr int kMostTicks = 7;
    const bool whole = distances_.index() == 0;
    const long double step =
        std::max(most_ > least_ ? round_step((most_ - least_) / kMostBins) : 1, whole ? 1.0L : 0.0L);
    const long double first = std::floor(least_ / step);
    const auto bin_of = [&](long double distance) {
      return static_cast<std::size_t>(distance / step - first);
    };
    std::vector<std::uint64_t> counts(bin_of(most_) + 1);
    for (Vertex v = 0; v < vertices(); ++v) {
      if (const auto distance = at(v)) ++counts[bin_of(*distance)];
    }
    BarChart chart{kHalfChartWidth, kChartHeight, unit, "vertices"};
    const auto bins = static_cast<double>(counts.size());
    const bool single = whole && step == 1;
    const long double bins_per_tick = std::round(round_step(std::max(bins / kMostTicks, 1.0)));
    const auto edge = [&](std::size_t bin) { return brief(static_cast<double>((first + bin) * step), 4); };
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
      chart.bars.push_back({static_cast<double>(counts[bin]),
                            shade_colour(shade_of((first + bin + (single ? 0 : 0.5)) * step)),
                            concat(edge(bin), single ? "" : " to under " + edge(bin + 1), ": ",
                                   grouped(counts[bin]), " vertices")});
      if (std::fmod(first + bin, bins_per_tick) == 0)
        chart.ticks.push_back({(static_cast<double>(bin) + (single ? 0.5 : 0)) / bins, edge(bin)});
    }
    return chart;
  }

 private:
  [[nodiscard]] Vertex vertices() const {
    return std::visit([](const auto& array) { return static_cast<Vertex>(array.size()); }, distances_);
  }
  [[nodiscard]] std::optional<long double> at(Vertex vertex) const {
    const auto read = [&]<class Length>(const Array<Length>& array) {
      const bool finite = array[vertex] != kUnreached<Length> && std::isfinite(array[vertex]);
      return finite ? std::optional<long double>(array[vertex]) : std::nullopt;
    };
    return std::visit(read, distances_);
  }
  [[nodiscard]] double shade_of(long double distance) const {
    return most_ > least_ ? static_cast<double>((distance - least_) / (most_ - least_)) : 0;
  }

  const Distances& distances_;
  long double least_ = HUGE_VALL;
  long double most_ = -HUGE_VALL;
};

/// Some consecutive rounds.
struct RoundTotals {
  struct OfStep {
    std::uint64_t rounds = 0;
    std::uint64_t arcs = 0;
    double microseconds = 0;
  };

  explicit RoundTotals(std::span<const Round> rounds) {
    for (const Round& round : rounds) {
      OfStep& step = steps.at(static_cast<std::size_t>(round.step));
      step = {step.rounds + 1, step.arcs + round.arcs, step.microseconds + round.microseconds};
      frontier = std::max(frontier, round.frontier);
      microseconds += round.microseconds;
    }
  }

  [[nodiscard]] Step longest_step() const {
    const auto is_shorter = [](const OfStep& a, const OfStep& b) {
      return std::pair(a.microseconds, a.rounds) < std::pair(b.microseconds, b.rounds);
    };
    return static_cast<Step>(std::max_element(steps.begin(), steps.end(), is_shorter) - steps.begin());
  }

  std::array<OfStep, static_cast<std::size_t>(Step::kDone) + 1> steps{};
  std::uint64_t frontier = 0;  ///< The largest.
  double microseconds = 0;
};

std::string colour_of(Step step) { return concat("var(--", name(step), ")"); }

std::string_view meaning_of(Step step) {
  switch (step) {
    case Step::kPush:
      return "the frontier follows its arcs";
    case Step::kPull:
      return "open vertices look back for a parent";
    case Step::kRefill:
      return "the next range of distances is listed";
    case Step::kBurst:
      return "a small frontier runs many hops at once";
    default:
      return "";
  }
}

std::string rounds_section(std::span<const Round> trace) {
  constexpr std::size_t kMostBars = 320;
  constexpr int kHeight = 170;
  constexpr double kMostTicks = 12;
  if (trace.empty()) return "";
  const std::size_t per_bar = (trace.size() - 1) / kMostBars + 1;
  BarChart frontier{kWideChartWidth, kHeight, "round", "vertices in the frontier"};
  const bool slow =
      std::any_of(trace.begin(), trace.end(), [](const Round& round) { return round.microseconds >= 1000; });
  BarChart time{kWideChartWidth, kHeight, "round", slow ? "milliseconds" : "microseconds", false};
  for (std::size_t first = 0; first < trace.size(); first += per_bar) {
    const std::size_t count = std::min(per_bar, trace.size() - first);
    const RoundTotals totals(trace.subspan(first, count));
    const Step step = totals.longest_step();
    const std::string tip =
        concat(count > 1 ? concat("rounds ", first, " to ") : "round ", first + count - 1, ", ", name(step),
               ": ", grouped(totals.frontier), " vertices, ", duration(totals.microseconds / 1000));
    frontier.bars.push_back({static_cast<double>(totals.frontier), colour_of(step), tip});
    time.bars.push_back(
        {totals.microseconds / static_cast<double>(count) / (slow ? 1000 : 1), colour_of(step), tip});
  }
  const auto span = static_cast<double>(time.bars.size() * per_bar);
  const auto per_tick = static_cast<std::size_t>(std::llround(round_step(std::max(span / kMostTicks, 1.0))));
  for (std::size_t round = 0; round < trace.size(); round += per_tick)
    time.ticks.push_back({(static_cast<double>(round) + 0.5) / span, grouped(round)});
  frontier.ticks = time.ticks;

  const RoundTotals all(trace);
  std::string rows = row("th", {"step", "rounds", "arcs examined", "time", "share"});
  for (std::size_t index = 0; index < all.steps.size(); ++index) {
    const auto step = static_cast<Step>(index);
    const auto& [rounds, arcs, microseconds] = all.steps[index];
    if (rounds == 0) continue;
    rows += row("td", {concat(swatch(colour_of(step)), name(step), " <span>", meaning_of(step), "</span>"),
                       grouped(rounds), grouped(arcs), duration(microseconds / 1000),
                       percent(microseconds, all.microseconds)});
  }
  const std::string note =
      per_bar == 1
          ? ""
          : concat("<p>A bar stands for ", grouped(per_bar),
                   " rounds: their largest frontier, their mean time, and the step that took longest.</p>");
  return section("rounds", Width::kWide, "Rounds",
                 concat(draw(frontier), draw(time), "<table class='numbers'>", rows, "</table>", note));
}

std::string routes_section(const std::vector<Route>& routes, const VertexIds& ids) {
  constexpr std::size_t kMostRows = 20;
  if (routes.empty()) return "";
  std::string rows = row("th", {"target", "distance", "route"});
  for (const auto& [target, distance, vertices] : std::span(routes).first(std::min(routes.size(), kMostRows)))
    rows += row("td", {id_of(ids, target), distance ? figure(*distance) : "not reached",
                       list_of(ids, vertices, " → ")});
  const std::string note =
      routes.size() > kMostRows ? concat("<p>And ", grouped(routes.size() - kMostRows), " more.</p>") : "";
  return section("routes", Width::kWide, "Routes", concat("<table>", rows, "</table>", note));
}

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

std::string as_html(const PageSubject& subject, const TraversalReport& report, const Distances& distances,
                    bool hops) {
  const Setup& setup = report.setup;
  const Spread spread(distances);
  const std::string unit = hops ? "hops" : "distance";
  Facts tiles{{"reached, of " + grouped(setup.vertices), grouped(report.summary.reached)},
              {hops ? "most hops" : "largest distance", figure(report.summary.max_distance)},
              {"rounds", grouped(report.statistics.rounds)},
              {concat("traversal, on the ", setup.backend == Backend::kGpu ? "GPU" : "CPU"),
               duration(report.traverse_ms)}};
  if (report.valid) tiles.emplace_back("validation", *report.valid ? "valid" : "FAILED");
  std::string sections;
  if (subject.coordinates) {
    sections = section("map", Width::kWide, "Wavefront",
                       draw_map(
                           subject, [&](Vertex vertex) { return spread.shade(vertex); }, report.routes) +
                           map_key(subject, unit + " " + spread.least(), spread.most(), true, "not reached"));
  }
  sections += concat(section("histogram", Width::kHalf, "Distances", draw(spread.histogram(unit))),
                     time_section(setup, "traverse", report.traverse_ms, report.output_ms),
                     rounds_section(report.statistics.trace), routes_section(report.routes, report.ids),
                     graph_section(subject.loaded, setup, Width::kWide));
  return page(hops ? "Breadth-first search of" : "Shortest paths in", subject, tiles, sections);
}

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
