#include <brushfire/loaders/foreign_formats.hpp>
#include <brushfire/loaders/io/message.hpp>
#include <brushfire/loaders/text/text_reader.hpp>

#include <utility>

namespace brushfire::detail {
namespace {

using namespace std::string_view_literals;

[[noreturn]] void refuse_frame(std::string_view kind, std::string_view reader) {
  refuse("it is ", kind, ", which is not read as a file. In Python, brushfire.Graph.from_frame(pandas.",
         reader, "(FILE)) takes it, and pandas.", reader,
         "(FILE).to_csv('edges.csv', index=False) makes an edge list of it");
}

/// An object with a key, or a list of objects or lists. A Wikipedia link, [[so]], is neither.
bool is_json(std::string_view text) {
  const auto next = [&] {
    text = trim(text.substr(1));
    return text.empty() ? '\0' : text[0];
  };
  if (text.starts_with('{')) return next() == '"';
  if (!text.starts_with('[')) return false;
  const char inner = next();
  if (inner == '{') return next() == '"';
  return inner == '[' && text.find(',') < text.find(']') &&
         "\"-0123456789"sv.find(next()) != std::string_view::npos;
}

bool is_dot(std::string_view text) {
  if (text.starts_with("strict ")) text.remove_prefix(7);
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  return is_one_of(line.substr(0, line.find_first_of(" {")), {"digraph", "graph"}) &&
         line.find('{') != std::string_view::npos;
}

void reject_binary(std::string_view head) {
  if (head.starts_with("\211BFI\r\n"))
    refuse(
        "it is a route index, which goes beside its graph, as --index FILE. In Python, RouteIndex.load reads "
        "it");
  if (head.starts_with("PAR1")) refuse_frame("a Parquet file", "read_parquet");
  if (head.starts_with("ARROW1")) refuse_frame("an Arrow or Feather file", "read_feather");
  if (head.starts_with("\xD0\xCF\x11\xE0")) refuse_workbook();
  if (head.starts_with("\x93NUMPY")) {
    refuse(
        "it is a NumPy array (.npy), which is not read as a file. In Python, "
        "brushfire.Graph(numpy.load(FILE)) ",
        "takes a matrix, and numpy.savetxt writes text that is read");
  }
  if (head.starts_with("PK\x03\x04")) {
    if (head.find("[Content_Types].xml") != std::string_view::npos) refuse_workbook();
    refuse(
        "it is a zip or .npz archive, inside another archive or in a build without libarchive; unpack a zip "
        "first, ",
        "or build with -DBRUSHFIRE_ARCHIVES=ON. In Python, brushfire.read takes either");
  }
}

}  // namespace

void refuse_workbook() {
  refuse(
      "it is a spreadsheet's workbook (Excel's xlsx or xls, or ods), which is not read. Save the sheet as ",
      "'CSV UTF-8', or in Python call brushfire.Graph.from_frame(pandas.read_excel(FILE))");
}

void reject_foreign_format(std::string_view head) {
  if (head.find('\0') != std::string_view::npos) return reject_binary(head);
  const std::string text = lower_case(trim(without_byte_order_mark(head)));
  if (is_json(text)) {
    refuse(
        "it is JSON, which is not read. In Python, pandas.DataFrame(EDGES).to_csv('edges.csv', index=False) ",
        "makes an edge list of it, where EDGES is its list of edges, such as json.load(open(FILE))['",
        text.find("\"links\"") != std::string::npos ? "links" : "edges", "']");
  }
  if (text.starts_with("<!doctype html") || text.starts_with("<html"))
    refuse("it is an HTML page, not a graph; if a download went wrong, fetch the raw file");
  if (text.starts_with("version https://git-lfs"))
    refuse("it is a pointer of Git LFS, not the file itself; fetch that with 'git lfs pull'");
  const bool xml = text.starts_with("<?xml") || text.starts_with("<gexf");
  if (xml && text.find("<gexf") == std::string::npos)
    refuse("it is XML, but not GraphML; export the graph as GraphML or as a CSV file of edges");
  const std::pair<bool, std::string_view> gephis[] = {
      {xml, "GEXF"}, {is_dot(text), "Graphviz's DOT"}, {text.starts_with("nodedef>"), "GDF"}};
  for (const auto& [found, name] : gephis) {
    if (found) refuse("it is ", name, ", which is not read; Gephi opens it, and exports GraphML, which is");
  }
}

}  // namespace brushfire::detail
