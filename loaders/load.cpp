#include <brushfire/loaders/binary/readers.hpp>
#include <brushfire/loaders/choose_format.hpp>
#include <brushfire/loaders/load.hpp>
#include <brushfire/loaders/text/readers.hpp>

#include <new>

namespace brushfire {
namespace {

using detail::Input;

Format format_of_input(const Input& input, const std::string& path, const LoadOptions& options) {
  if (options.format) return *options.format;
  if (detail::has_matrix_market_banner(input.head())) return Format::kMatrixMarket;
  if (detail::has_bfg_signature(input.head())) return Format::kBfg;
  return format_of_path(input.member().empty() ? path : input.member());
}

bool is_set(const EdgeListOptions& table) {
  return !table.source_column.empty() || !table.target_column.empty() || !table.weight_column.empty() ||
         table.separator || table.decimal_mark || table.header_line || table.text_ids;
}

LoadedGraph read(Input& input, Reading reading, const LoadOptions& options) {
  const auto read_text = [&](auto reader) {
    detail::Matrix matrix = reader(input, options, reading);
    return detail::assemble(std::move(matrix), std::move(reading), options);
  };
  switch (reading.format) {
    case Format::kMatrixMarket:
      return read_text(detail::read_matrix_market);
    case Format::kEdgeList:
      return read_text(detail::read_edge_list);
    case Format::kDimacs:
      return read_text(detail::read_dimacs);
    case Format::kMetis:
      return read_text(detail::read_metis);
    case Format::kBfg:
      return detail::read_bfg(input, std::move(reading), options);
    default:
      return detail::read_gap(input, std::move(reading), options);
  }
}

}  // namespace

Format detail::choose_format(const Input& input, const std::string& path, const LoadOptions& options) {
  const Format format = format_of_input(input, path, options);
  if (format != Format::kEdgeList && is_set(options.edge_list))
    refuse("its format is ", name(format), ", so the options for edge lists do not apply");
  return format;
}

LoadedGraph load_graph(const std::string& path, const LoadOptions& options) {
  Reading reading;
  reading.name = path == "-" ? "standard input" : path;
  try {
    Input input(path, options.member, options.progress);
    if (!input.member().empty()) reading.name += ", member " + detail::quote(input.member());
    reading.packing = input.packing();
    reading.format = detail::choose_format(input, path, options);
    return read(input, reading, options);
  } catch (const InputError& error) {
    throw InputError(reading.name + ": " + error.what());
  } catch (const ResourceError& error) {
    throw ResourceError(reading.name + ": " + error.what());
  } catch (const std::bad_alloc&) {
    throw ResourceError(reading.name +
                        ": out of memory: loading needs up to 2.5 times the size of the graph");
  }
}

}  // namespace brushfire
