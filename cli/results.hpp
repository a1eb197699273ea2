#pragma once

#include "arguments.hpp"
#include "console.hpp"
#include "graph_input.hpp"

#include <brushfire/loaders/coordinates.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/table_writer.hpp>

// Where the results of a command go.
namespace brushfire::cli {

inline const Option kJsonOption{"json", "", "Print one JSON object in place of the summary"};

inline OptionGroup report_options() {
  return {"Report",
          {{"report", "FILE.html", "Write a self-contained page on the run"},
           {"coordinates", "FILE", "Where each vertex lies, for a map in that page"}}};
}

inline std::unique_ptr<OutputFile> open_report(const Arguments& arguments) {
  if (arguments.has("coordinates") && !arguments.has("report"))
    detail::refuse("--coordinates needs --report FILE.html");
  return open_output(arguments, "report");
}

inline std::optional<detail::Coordinates> load_coordinates(const Arguments& arguments,
                                                           const LoadedGraph& loaded) {
  if (!arguments.has("coordinates")) return std::nullopt;
  return detail::read_coordinates(arguments.text("coordinates"), loaded);
}

/// Writes a table in which add_fields(vertex, text) gives what follows each vertex's id. Returns the
/// milliseconds taken.
template <class AddFields>
double write_by_vertex(OutputFile& file, std::string_view header, const VertexIds& ids,
                       const AddFields& add_fields) {
  const Stopwatch watch;
  const auto format = [&](std::uint64_t begin, std::uint64_t end, detail::TableText& text) {
    for (auto vertex = static_cast<Vertex>(begin); vertex < end; ++vertex) {
      text.id(ids, vertex);
      add_fields(vertex, text);
      text.end_row();
    }
  };
  ProgressBar bar({&file});
  file.write(header);
  detail::write_table(file, ',', ids.size(), format, bar.listener());
  return watch.ms();
}

/// Ends a command: commits its files unless validation found a `fault`, shows the report, and then throws the
/// fault. The summary makes way for a file on standard output.
template <class Report>
void conclude(const Arguments& arguments, const Report& report, std::initializer_list<OutputFile*> files,
              const std::optional<std::string>& fault = std::nullopt) {
  bool stdout_taken = false;
  for (OutputFile* file : files) {
    if (file == nullptr) continue;
    stdout_taken |= is_standard_output(file->path());
    if (!fault) file->commit();
  }
  (stdout_taken ? print_aside : print)(arguments.has("json") ? as_json(report) : as_text(report));
  if (fault) throw std::runtime_error(*fault);
}

}  // namespace brushfire::cli
