#include <brushfire/loaders/text/text_reader.hpp>
#include <brushfire/loaders/vertex_list.hpp>

namespace brushfire::detail {

Vertex find_vertex(const VertexIds& ids, const std::string& graph_name, std::string_view id) {
  if (const auto vertex = ids.find(id)) return *vertex;
  detail::refuse(detail::quote(id), " is not a vertex of ", graph_name, ", whose ids are ", ids.describe());
}

std::vector<Vertex> read_vertex_list(const std::string& path, const VertexIds& ids,
                                     const std::string& graph_name) try {
  detail::Input input(path, "", {});
  detail::TextReader reader(input);
  std::vector<Vertex> vertices;
  const auto parse = [&](const detail::Cursor& line) {
    detail::Cursor cursor(line.rest(), '\t');  // an id may hold spaces
    while (cursor.peek() == '\t') cursor.field();
    vertices.push_back(find_vertex(ids, graph_name, cursor.field()));
    while (!cursor.at_line_end()) {
      if (!cursor.field().empty()) detail::refuse(detail::quote(line.line()), " is more than one vertex");
    }
  };
  while (reader.parse_line("#%", parse)) {
  }
  if (vertices.empty()) detail::refuse("the file lists no vertices");
  return vertices;
} catch (const InputError& error) {
  throw InputError(path + ": " + error.what());
}

}  // namespace brushfire::detail
