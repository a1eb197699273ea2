#pragma once

#include <brushfire/loaders/load.hpp>
#include <brushfire/loaders/text/table_sample.hpp>

#include <optional>
#include <utility>

namespace brushfire::detail {

/// A column's name without case, spaces or punctuation.
std::string plain_name(std::string_view name);

/// The columns that a row names as source and target, in words that people commonly use.
std::optional<std::pair<std::size_t, std::size_t>> find_named_ends(const SampleRow& row);

/// What stands above the edges of a table.
struct TableTop {
  std::size_t rows = 0;
  bool ends_with_header = false;
};

TableTop find_table_top(const Sample& rows, char separator, const EdgeListOptions& options, Reading& reading);

}  // namespace brushfire::detail
