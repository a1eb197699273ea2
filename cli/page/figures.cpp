#include "figures.hpp"

#include <brushfire/loaders/io/message.hpp>

#include <algorithm>
#include <array>

namespace brushfire::cli {
namespace {

using detail::concat;

/// The vertical axis of a chart.
class Scale {
 public:
  explicit Scale(const BarChart& chart) {
    constexpr double kMostOverMedian = 200;
    constexpr int kMostLines = 4;
    std::vector<double> values;
    for (const BarChart::Bar& bar : chart.bars) {
      if (bar.value > 0) values.push_back(bar.value);
    }
    std::sort(values.begin(), values.end());
    const double most = values.empty() ? 1 : values.back();
    logarithmic_ = !values.empty() && most > kMostOverMedian * values[(values.size() - 1) / 2];
    if (logarithmic_) {
      low_ = std::ceil(std::log10(values.front())) - 1;  // below the least value, so that it shows
      step_ = std::ceil((std::log10(most) - low_) / kMostLines);
    } else {
      step_ = std::max(static_cast<double>(round_step(most / kMostLines)), chart.counts ? 1.0 : 0.0);
    }
    lines_ = static_cast<int>(std::ceil(((logarithmic_ ? std::log10(most) : most) - low_) / step_));
  }

  [[nodiscard]] bool logarithmic() const { return logarithmic_; }
  [[nodiscard]] int lines() const { return lines_; }
  [[nodiscard]] double value_of_line(int line) const {
    return logarithmic_ ? std::pow(10, low_ + line * step_) : line * step_;
  }
  [[nodiscard]] double share(double value) const {
    return ((logarithmic_ ? std::log10(value) : value) - low_) / (lines_ * step_);
  }

 private:
  bool logarithmic_ = false;
  double low_ = 0;
  double step_ = 1;
  int lines_ = 1;
};

std::string label(double x, double y, std::string_view anchor, std::string_view text) {
  return concat("<text x='", tenths(x), "' y='", tenths(y), "' text-anchor='", anchor, "'>", text, "</text>");
}

}  // namespace

std::string escape(std::string_view text, std::size_t most_bytes) {
  const auto continues_a_character = [](char c) { return (c & 0xc0) == 0x80; };
  std::size_t size = std::min(text.size(), most_bytes);
  while (size > 0 && size < text.size() && continues_a_character(text[size])) --size;
  std::string markup;
  for (const char c : as_valid_utf8(text.substr(0, size))) {
    if ((c & 0xe0) == 0) {
      markup += "\uFFFD";
    } else if (std::string_view("<>&'\"").find(c) != std::string_view::npos) {
      markup += concat("&#", int{c}, ";");
    } else {
      markup += c;
    }
  }
  return size < text.size() ? markup + "…" : markup;
}

std::string shade_colour(double shade) {
  constexpr std::array<std::array<double, 3>, 6> kStops{
      {{255, 226, 122}, {253, 170, 60}, {240, 108, 62}, {205, 62, 100}, {142, 52, 140}, {72, 58, 150}}};
  const double place = std::clamp(shade, 0.0, 1.0) * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), kStops.size() - 2);
  const auto channel = [&](std::size_t c) {
    return std::lround(std::lerp(kStops[stop][c], kStops[stop + 1][c], place - static_cast<double>(stop)));
  };
  return concat("rgb(", channel(0), ",", channel(1), ",", channel(2), ")");
}

long double round_step(long double least) {
  const long double power = std::pow(10.0L, std::floor(std::log10(least)));
  for (const int factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

std::string draw(const BarChart& chart) {
  constexpr double kLeft = 46;
  constexpr double kRight = 18;
  constexpr double kTop = 26;
  constexpr double kBottom = 36;
  const double width = chart.width - kLeft - kRight;
  const double height = chart.height - kTop - kBottom;
  const double base = kTop + height;
  const Scale scale(chart);

  std::string svg = concat("<svg class='chart' role='img' viewBox='0 0 ", chart.width, " ", chart.height,
                           "' aria-label='", chart.y_title, " by ", chart.x_title, "'>",
                           label(0, 12, "start", chart.y_title + (scale.logarithmic() ? " (log scale)" : "")),
                           label(kLeft + width, base + 33, "end", chart.x_title));
  for (int line = 0; line <= scale.lines(); ++line) {
    const double y = base - height * line / scale.lines();
    svg += concat("<path class='rule' d='M", kLeft, " ", tenths(y), "h", width, "'/>");
    if (line > 0 || !scale.logarithmic())
      svg += label(kLeft - 6, y + 4, "end", brief(scale.value_of_line(line)));
  }
  for (const auto& [at, text] : chart.ticks) {
    svg += concat("<path class='rule' d='M", tenths(kLeft + at * width), " ", base, "v4'/>",
                  label(kLeft + at * width, base + 17, "middle", text));
  }
  const double pitch = width / static_cast<double>(chart.bars.size());
  const double gap = pitch > 5 ? pitch / 6 : 0;
  double x = kLeft - pitch + gap / 2;
  for (const auto& [value, colour, tip] : chart.bars) {
    x += pitch;
    if (value <= 0) continue;
    const double bar = std::max(1.0, scale.share(value) * height);
    svg +=
        concat("<rect x='", tenths(x), "' y='", tenths(base - bar), "' width='", tenths(pitch - gap + 0.05),
               "' height='", tenths(bar), "' style='fill:", colour, "'><title>", tip, "</title></rect>");
  }
  return svg + "</svg>";
}

}  // namespace brushfire::cli
