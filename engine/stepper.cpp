#include <brushfire/engine/detail/host_loop.hpp>
#include <brushfire/engine/detail/terms.hpp>
#include <brushfire/engine/stepper.hpp>
#include <brushfire/frontier/error.hpp>

#include <utility>

namespace brushfire {

struct Stepper::State {
  State(detail::Workspace& in_workspace, std::unique_ptr<detail::AnySteps> own_steps, Options given,
        const detail::Progress& progress)
      : workspace(in_workspace),
        steps(std::move(own_steps)),
        targets(given.targets.begin(), given.targets.end()),
        options(std::move(given)),
        run(workspace, *steps, options, progress) {
    options.targets = targets;
  }

  detail::Workspace& workspace;
  std::unique_ptr<detail::AnySteps> steps;
  std::vector<Vertex> targets;
  Options options;
  detail::Run run;
  std::uint64_t serial = workspace.serial();
  std::uint64_t steps_taken = 0;
};

Stepper::Stepper(detail::Workspace& workspace, std::unique_ptr<detail::AnySteps> steps,
                 const Options& options, const detail::Progress& progress)
    : state_(std::make_unique<State>(workspace, std::move(steps), options, progress)) {}

Stepper::Stepper(Stepper&&) noexcept = default;
Stepper& Stepper::operator=(Stepper&&) noexcept = default;
Stepper::~Stepper() = default;

Stepper::State& Stepper::current() const {
  if (!state_) throw InputError("this stepper has finished");
  if (state_->serial != state_->workspace.serial())
    throw InputError("this stepper was ended by its context's next traversal");
  return *state_;
}

bool Stepper::step() {
  State& state = current();
  if (!state.run.step()) return false;
  ++state.steps_taken;
  return true;
}

std::uint64_t Stepper::steps() const { return current().steps_taken; }
std::uint64_t Stepper::frontier_size() const { return current().run.progress().vertices; }
std::vector<Vertex> Stepper::frontier() const { return current().run.frontier(); }

void Stepper::seed(std::span<const Vertex> vertices) {
  State& state = current();
  const detail::Terms& terms = state.workspace.terms();
  detail::check_vertices(vertices, "seed", terms.graph.vertices);
  state.run.seed(vertices, terms.weighted ? terms.start : state.run.progress().least);
}

void Stepper::seed(std::span<const Vertex> vertices, Distance label) {
  State& state = current();
  const detail::Terms& terms = state.workspace.terms();
  if (!terms.weighted) throw InputError("only relax takes a seed with a label");
  detail::check_vertices(vertices, "seed", terms.graph.vertices);
  const std::uint64_t key = detail::key_within(label, terms.format, "the seed's label");
  if (terms.format.label<long double>(key) != std::visit([](auto v) -> long double { return v; }, label))
    throw InputError("the operator's label type cannot hold the seed's label");
  state.run.seed(vertices, key);
}

Traversal Stepper::so_far() const { return current().run.so_far(); }

Traversal Stepper::finish() {
  Traversal result = current().run.finish();
  state_.reset();
  return result;
}

}  // namespace brushfire
