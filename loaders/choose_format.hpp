#pragma once

#include <brushfire/loaders/io/input.hpp>
#include <brushfire/loaders/load.hpp>

namespace brushfire::detail {

/// By the options, the first bytes or the name, in that order. Throws InputError if the options do not suit
/// it.
Format choose_format(const Input& input, const std::string& path, const LoadOptions& options);

}  // namespace brushfire::detail
