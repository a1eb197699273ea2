#pragma once

#include "figures.hpp"

#include <brushfire/loaders/assembly/graph_access.hpp>

#include <algorithm>
#include <numbers>

namespace brushfire::cli {

/// The part of a graph that its map shows, and where each vertex lies in the picture. It is what the run
/// touched, with some surroundings: a local search in a large graph would otherwise be a speck, and so would
/// a country beside one far island.
class Frame {
 public:
  static constexpr double kWidth = 1000;
  static constexpr double kHeight = 640;

  Frame(const PageSubject& subject, const Shading& shading, const std::vector<Route>& routes)
      : graph_(subject.loaded.graph), points_(subject.coordinates->points) {
    const Box window = choose_window(subject, shading, routes);
    for (Vertex vertex = 0; vertex < graph_.vertices(); ++vertex) {
      if (!window.holds(points_[vertex])) continue;
      box_.include(points_[vertex]);
      ++vertices_;
      arcs_ += detail::offset_of(graph_, vertex + 1) - detail::offset_of(graph_, vertex);
    }
    const long double latitude = std::clamp((box_.bottom + box_.top) / 2, -80.0L, 80.0L);
    const long double squeeze =
        subject.coordinates->geographic ? std::cos(latitude * std::numbers::pi / 180) : 1;
    const long double per_pixel = std::max(box_.width() * squeeze / kWidth, box_.height() / kHeight);
    y_scale_ = per_pixel > 0 ? 1 / per_pixel : 0;
    x_scale_ = y_scale_ * squeeze;
  }

  [[nodiscard]] Vertex vertices() const { return vertices_; }
  /// Those that leave a vertex in the frame.
  [[nodiscard]] std::uint64_t arcs() const { return arcs_; }
  [[nodiscard]] detail::Point size() const {
    return {static_cast<double>(box_.width() * x_scale_), static_cast<double>(box_.height() * y_scale_)};
  }
  /// From the top left corner.
  [[nodiscard]] detail::Point place(Vertex vertex) const {
    return {static_cast<double>((points_[vertex].x - box_.left) * x_scale_),
            static_cast<double>((box_.top - points_[vertex].y) * y_scale_)};
  }

  template <class Visit>
  void for_each_vertex(const Visit& visit) const {
    for (Vertex vertex = 0; vertex < graph_.vertices(); ++vertex) {
      if (box_.holds(points_[vertex])) visit(vertex);
    }
  }

  /// Calls visit(from, to) for each arc with both ends in the frame, but not for its mirror.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    for_each_vertex([&](Vertex from) {
      const std::uint64_t end = detail::offset_of(graph_, from + 1);
      for (std::uint64_t arc = detail::offset_of(graph_, from); arc < end; ++arc) {
        const Vertex to = graph_.targets()[arc];
        if ((graph_.directed() || from < to) && box_.holds(points_[to])) visit(from, to);
      }
    });
  }

 private:
  /// Long doubles hold the difference of any two doubles.
  struct Box {
    long double left = HUGE_VALL;
    long double right = -HUGE_VALL;
    long double bottom = HUGE_VALL;
    long double top = -HUGE_VALL;

    [[nodiscard]] long double width() const { return right - left; }
    [[nodiscard]] long double height() const { return top - bottom; }
    [[nodiscard]] bool holds(detail::Point at) const {
      return left <= at.x && at.x <= right && bottom <= at.y && at.y <= top;
    }
    void include(detail::Point at) {
      *this = {std::min<long double>(left, at.x), std::max<long double>(right, at.x),
               std::min<long double>(bottom, at.y), std::max<long double>(top, at.y)};
    }
  };

  [[nodiscard]] Box choose_window(const PageSubject& subject, const Shading& shading,
                                  const std::vector<Route>& routes) const {
    constexpr Vertex kAlwaysWhole = 500;
    constexpr long double kSurroundings = 0.1;
    Box box;
    for (Vertex vertex = 0; vertex < graph_.vertices(); ++vertex) {
      if (shading(vertex)) box.include(points_[vertex]);
    }
    for (const Vertex vertex : subject.sources) box.include(points_[vertex]);
    for (const Vertex vertex : subject.targets) box.include(points_[vertex]);
    for (const Route& route : routes) {
      for (const Vertex vertex : route.vertices) box.include(points_[vertex]);
    }
    const long double extent = std::max(box.width(), box.height());
    const long double around =
        extent > 0 && graph_.vertices() > kAlwaysWhole ? kSurroundings * extent : HUGE_VALL;
    return {box.left - around, box.right + around, box.bottom - around, box.top + around};
  }

  const Graph& graph_;
  const std::vector<detail::Point>& points_;
  Box box_;
  long double x_scale_ = 0;
  long double y_scale_ = 0;
  Vertex vertices_ = 0;
  std::uint64_t arcs_ = 0;
};

}  // namespace brushfire::cli
