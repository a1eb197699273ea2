#include "commands.hpp"
#include "graph_output.hpp"

#include <brushfire/loaders/generate.hpp>
#include <brushfire/loaders/io/message.hpp>

#include <limits>

namespace brushfire::cli {
namespace {

using detail::refuse;

constexpr std::uint64_t kDefaultEdgeFactor = 16;

GenerateOptions generate_options(const Arguments& arguments) {
  GenerateOptions options;
  options.seed = arguments.count("seed").value_or(options.seed);
  options.directed = arguments.has("directed");
  options.real_weights = arguments.has("real-weights");
  const std::uint64_t largest = arguments.count("max-weight").value_or(options.real_weights ? 1 : 0);
  if (largest > std::numeric_limits<std::int64_t>::max())
    refuse("--max-weight ", largest, " is past 63 bits");
  options.max_weight = static_cast<std::int64_t>(largest);
  return options;
}

Graph make_graph(const Arguments& arguments) {
  const std::string& kind = arguments.operand(0);
  const GenerateOptions options = generate_options(arguments);
  const std::uint64_t edge_factor = arguments.count("edge-factor").value_or(kDefaultEdgeFactor);
  const auto size = [&](const std::string& name, std::initializer_list<const char*> others) {
    for (const char* other : others) {
      if (arguments.has(other)) refuse("--", other, " does not go with 'generate ", kind, " --", name, "'");
    }
    if (const auto value = arguments.count(name)) return *value;
    refuse("generate ", kind, " needs --", name);
  };
  if (kind == "grid") return generate_grid(size("side", {"scale", "vertices", "edge-factor"}), options);
  if (kind == "kronecker" || kind == "kron")
    return generate_kronecker(size("scale", {"side", "vertices"}), edge_factor, options);
  if (kind != "uniform")
    refuse(detail::quote(kind), " is no kind of graph; choose from grid, kronecker, uniform");
  if (!arguments.has("scale")) return generate_uniform(size("vertices", {"side"}), edge_factor, options);
  const std::uint64_t scale = size("scale", {"side", "vertices"});
  if (scale == 0 || scale > 31) refuse("the scale ", scale, " is out of range (1 to 31)");
  return generate_uniform(std::uint64_t{1} << scale, edge_factor, options);
}

void generate(const Arguments& arguments) {
  GraphOutput output(arguments, arguments.required("output").back());
  const Graph graph = make_graph(arguments);
  const bool from_zero = output.format() == Format::kGap || output.format() == Format::kGapWeighted;
  output.save(graph, VertexIds::counting_from(from_zero ? 0 : 1, graph.vertices()));
}

}  // namespace

Command generate_command() {
  return {"generate",
          {"grid|kronecker|uniform"},
          "Write a seeded synthetic graph",
          {"generate grid --side 1000 --output grid.mtx",
           "generate kronecker --scale 20 --max-weight 255 --output kron.bfg",
           "generate uniform --vertices 50000 --edge-factor 4 --directed --seed 7 --output random.csv"},
          {{"",
            {{"output", "FILE", "Where to write; the extension picks the format"},
             {"side", "N", "grid: N x N vertices, numbered row by row"},
             {"scale", "S", "kronecker, uniform: 2^S vertices"},
             {"vertices", "N", "uniform: N vertices"},
             {"edge-factor", "K", "kronecker, uniform: edges drawn for each vertex (default: 16)"},
             {"max-weight", "W", "Draw integer weights from 1 to W (default: no weights)"},
             {"real-weights", "", "Draw real weights above 0, up to W or 1"},
             {"directed", "", "Leave out the mirror of each arc"},
             {"seed", "S", "The same seed gives the same graph (default: 1)"}}},
           output_options()},
          generate};
}

}  // namespace brushfire::cli
