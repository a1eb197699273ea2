#include "graph_input.hpp"

#include "console.hpp"

#include <brushfire/loaders/io/message.hpp>

namespace brushfire::cli {
namespace {

char separator_named(const std::string& name) {
  constexpr std::pair<std::string_view, char> kNames[] = {
      {"space", ' '}, {"tab", '\t'}, {"\\t", '\t'}, {"comma", ','}, {"semicolon", ';'}};
  for (const auto& [word, separator] : kNames) {
    if (word == name) return separator;
  }
  if (name.size() == 1 && std::string_view(" \t,;|:/^~&").find(name[0]) != std::string_view::npos)
    return name[0];
  detail::refuse("--separator ", detail::quote(name),
                 " is none of space, tab, comma, semicolon, or one of |:/^~&");
}

TableOptions table_options(const Arguments& arguments) {
  enum class Decimal { kPoint, kComma };
  TableOptions table;
  table.source_column = arguments.text("source-column");
  table.target_column = arguments.text("target-column");
  table.weight_column = arguments.text("weight-column");
  if (arguments.has("separator")) table.separator = separator_named(arguments.text("separator"));
  if (arguments.has("decimal"))
    table.decimal_mark = arguments.choice<Decimal>("decimal") == Decimal::kComma ? ',' : '.';
  table.header_line = arguments.text("header") == "none" ? 0 : arguments.count("header");
  table.text_ids = arguments.has("text-ids");
  return table;
}

}  // namespace

std::vector<OptionGroup> with_input_options(std::vector<OptionGroup> groups) {
  groups.push_back({"Graph",
                    {{"undirected", "", "Add each arc's mirror"},
                     {"reverse", "", "Turn each arc round"},
                     {"bipartite", "", "Join rows 1..M and columns M+1..M+N by each entry"},
                     {"weights", "abs|real|imag|unit", "How a value becomes a weight"},
                     {"duplicates", "min|sum", "How parallel arcs merge (default: min)"},
                     {"drop-zeros", "", "Take a value of 0 for no arc"},
                     {"format", "NAME", "One of " + detail::join(kFormatNames) + " (default: by extension)"},
                     {"member", "NAME", "The file to take from an archive"}}});
  groups.push_back({"Edge list",
                    {{"source-column", "COLUMN", "A name in the header, or a number from 1"},
                     {"target-column", "COLUMN", "Likewise"},
                     {"weight-column", "COLUMN", "Likewise, or none"},
                     {"separator", "NAME", "space, tab, comma, semicolon, or a character"},
                     {"decimal", "point|comma", "The decimal mark"},
                     {"header", "LINE", "The line of the header, or none"},
                     {"text-ids", "", "Keep ids as text even if they are numbers"}}});
  return groups;
}

LoadedGraph load_input(const Arguments& arguments, const std::string& path, Purpose purpose,
                       std::uint64_t spare_bytes_per_vertex) {
  LoadOptions options;
  options.purpose = purpose;
  if (arguments.has("format")) options.format = format_named(arguments.text("format"));
  options.member = arguments.text("member");
  options.weights = arguments.choice("weights", WeightRule::kAbs);
  options.duplicates = arguments.choice<Duplicates>("duplicates");
  options.drop_zeros = arguments.has("drop-zeros");
  options.undirected = arguments.has("undirected");
  options.reverse = arguments.has("reverse");
  options.bipartite = arguments.has("bipartite");
  options.table = table_options(arguments);
  options.spare_bytes_per_vertex = spare_bytes_per_vertex;
  LoadedGraph loaded = [&] {
    ProgressBar bar;
    options.progress = bar.listener();
    return load_graph(path, options);
  }();
  for (const std::string& warning : loaded.reading.warnings)
    tell("warning", loaded.reading.name + ": " + warning);
  return loaded;
}

}  // namespace brushfire::cli
