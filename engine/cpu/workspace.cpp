#include <brushfire/engine/cpu/touched.hpp>
#include <brushfire/engine/detail/backends.hpp>
#include <brushfire/engine/executor/passes.hpp>
#include <brushfire/frontier/cpu/team.hpp>

#include <algorithm>

namespace brushfire::detail::cpu {
namespace {

class HostWorkspace final : public Workspace {
 public:
  HostWorkspace(const Prepared& prepared, const std::shared_ptr<Executor>& executor)
      : Workspace(prepared, executor, prepared.raster ? kCpuRasterTuning : kCpuTuning) {}

  std::span<const Found> reached() override {
    const Vertex* parents = scratch().parents;
    const KeyArray labels = keys();
    const std::uint64_t unreached = settings().unreached;
    found_.clear();
    for_each_vertex_in_pages(
        scratch().touched, local(), graph().vertices, 0, Touched::pages_for(graph().vertices),
        [&](Vertex vertex) {
          if (labels[vertex] != unreached)
            found_.push_back({vertex, parents != nullptr ? parents[vertex] : kNoVertex, labels[vertex]});
        });
    return found_;
  }

 private:
  [[nodiscard]] unsigned workers() const override {
    return static_cast<unsigned>(threads_for(prepared().profile.arcs / 16));
  }

  void reset(const Clear* clear) override {
    if (clear != nullptr) return launch_each(executor(), touched(true), *clear);
    const Scratch& arrays = scratch();
    keys().wide ? fill_labels<std::uint64_t>() : fill_labels<std::uint32_t>();
    for (Word* bitmap : {arrays.bitmaps.in, arrays.bitmaps.out, arrays.far_marks}) {
      if (bitmap != nullptr) fill(bitmap, graph().words(), Word{0});
    }
    if (arrays.arc_flags != nullptr) fill(arrays.arc_flags, words_for(prepared().profile.arcs), Word{0});
    if (arrays.parents != nullptr) fill(arrays.parents, graph().vertices, kNoVertex);
    const std::size_t pages = Touched::pages_for(graph().vertices);
    std::fill_n(arrays.touched.words, pages * kPageWords, Flag::kClear);
    std::fill_n(arrays.touched.pages, pages, Flag::kClear);
  }

  template <class Key>
  void fill_labels() {
    fill(static_cast<Key*>(scratch().labels), graph().vertices, static_cast<Key>(settings().unreached));
  }

  std::vector<Found> found_;
};

}  // namespace

std::unique_ptr<Workspace> make_workspace(const Prepared& prepared,
                                          const std::shared_ptr<Executor>& executor) {
  return std::make_unique<HostWorkspace>(prepared, executor);
}

}  // namespace brushfire::detail::cpu
