#include "graph_input.hpp"

#include "console.hpp"

#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/vertex_list.hpp>

#include <filesystem>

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

EdgeListOptions table_options(const Arguments& arguments) {
  enum class Decimal { kPoint, kComma };
  EdgeListOptions table;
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

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code no_such_file;
  return std::filesystem::equivalent(a, b, no_such_file);
}

/// The same for any spelling of an output's path, whether or not it exists yet.
std::filesystem::path place_of(const std::string& path) {
  std::error_code error;
  const auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return is_standard_output(path) ? "-" : error ? std::filesystem::path(path) : place;
}

}  // namespace

std::vector<OptionGroup> with_input_options(std::vector<OptionGroup> groups) {
  groups.push_back(
      {"Graph",
       {{"undirected", "", "Add each arc's mirror"},
        {"reverse", "", "Turn each arc round"},
        {"bipartite", "", "Join rows 1..M and columns M+1..M+N by each entry"},
        {"weights", "abs|real|imag|unit", "How a value becomes a weight"},
        {"duplicates", "min|sum", "How parallel arcs merge (default: min)"},
        {"drop-zeros", "", "Take a value of 0 for no arc"},
        {"format", "NAME", "One of " + detail::join(detail::kFormatNames) + " (default: by extension)"},
        {"member", "NAME", "The file to take from an archive"}}});
  groups.push_back({"Edge list",
                    {{"source-column", "COLUMN", "A name in the header, or a number from 1"},
                     {"target-column", "COLUMN", "Likewise"},
                     {"weight-column", "COLUMN", "Likewise, an attribute of the edges, or none"},
                     {"separator", "NAME", "space, tab, comma, semicolon, or a character"},
                     {"decimal", "point|comma", "The decimal mark"},
                     {"header", "LINE", "The line of the header, or none"},
                     {"text-ids", "", "Keep ids as text even if they are numbers"}}});
  return groups;
}

LoadOptions load_options(const Arguments& arguments, Purpose purpose) {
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
  options.edge_list = table_options(arguments);
  return options;
}

LoadedGraph load_input(const Arguments& arguments, const std::string& path, Purpose purpose,
                       std::uint64_t spare_bytes_per_vertex) {
  LoadOptions options = load_options(arguments, purpose);
  options.spare_bytes_per_vertex = spare_bytes_per_vertex;
  return load_input(path, options);
}

LoadedGraph load_input(const std::string& path, LoadOptions options) {
  LoadedGraph loaded = [&] {
    ProgressBar bar;
    options.progress = bar.listener();
    watch_mapped_file(path);
    return load_graph(path, options);
  }();
  for (const std::string& warning : loaded.reading.warnings)
    tell("warning", loaded.reading.name + ": " + warning);
  return loaded;
}

TimedGraph load_timed(const Arguments& arguments, const std::string& path, Purpose purpose,
                      std::uint64_t spare_bytes_per_vertex) {
  const Stopwatch watch;
  return {load_input(arguments, path, purpose, spare_bytes_per_vertex), watch.ms()};
}

std::vector<Vertex> find_vertices(const Arguments& arguments, const std::string& option, const VertexIds& ids,
                                  const std::string& graph_name) try {
  std::vector<Vertex> vertices;
  if (!arguments.has(option)) return vertices;
  for (const std::string& list : arguments.required(option)) {
    // An id may itself hold a comma.
    for (const std::string& id : ids.find(list) ? std::vector{list} : split(list, ','))
      vertices.push_back(detail::find_vertex(ids, graph_name, id));
  }
  return vertices;
} catch (const InputError& error) {
  detail::refuse("the ", option, " ", error.what());
}

std::unique_ptr<OutputFile> open_output(const Arguments& arguments, const std::string& option) {
  if (!arguments.has(option)) return nullptr;
  const std::string path = arguments.text(option);
  if (is_standard_output(path) && arguments.has("json"))
    detail::refuse("--", option, " ", path, " and --json cannot share standard output");
  if (is_same_file(path, arguments.graph()))
    detail::refuse("--", option, " ", path, " would overwrite the graph");
  for (const char* input : kInputFileOptions) {
    if (is_same_file(path, arguments.text(input)))
      detail::refuse("--", option, " ", path, " would overwrite the file of --", input);
  }
  for (const char* other : {"output", "trace", "report", "walks", "corpus"}) {
    if (other != option && arguments.has(other) && path != "/dev/null" &&
        place_of(path) == place_of(arguments.text(other)))
      detail::refuse("--", option, " and --", other, " both name ", path);
  }
  return std::make_unique<OutputFile>(path);
}

}  // namespace brushfire::cli
