#include "commands.hpp"
#include "console.hpp"
#include "processes.hpp"

int main(int argc, const char* const* argv) {
  namespace cli = brushfire::cli;
  return cli::run_program([&] {
    cli::Processes alone;
    cli::dispatch({cli::bfs_command(), cli::sssp_command(), cli::distances_command(alone),
                   cli::index_command(), cli::centrality_command(alone), cli::diameter_command(),
                   cli::accessibility_command(alone), cli::flows_command(alone), cli::components_command(),
                   cli::cores_command(), cli::order_command(), cli::walk_command(), cli::bench_command(),
                   cli::info_command(), cli::convert_command(), cli::generate_command()},
                  {argv + 1, argv + argc});
  });
}
