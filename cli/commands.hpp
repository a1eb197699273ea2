#pragma once

#include "arguments.hpp"

namespace brushfire::cli {

Command bfs_command();
Command sssp_command();
Command index_command();
Command diameter_command();
Command components_command();
Command cores_command();
Command order_command();
Command walk_command();
Command bench_command();
Command info_command();
Command convert_command();
Command generate_command();

/// `sssp` under --index.
void route_by_index(const Arguments& arguments);

}  // namespace brushfire::cli
