#pragma once

#include "arguments.hpp"

#include <brushfire/loaders/load.hpp>

namespace brushfire::cli {

/// A command's own groups, followed by those of every command that reads a graph.
std::vector<OptionGroup> with_input_options(std::vector<OptionGroup> groups);

/// Loads a graph as those options say, with a progress bar, and shows the warnings.
LoadedGraph load_input(const Arguments& arguments, const std::string& path, Purpose purpose,
                       std::uint64_t spare_bytes_per_vertex = 0);

}  // namespace brushfire::cli
