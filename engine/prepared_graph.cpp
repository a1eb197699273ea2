#include <brushfire/engine/prepare/raster.hpp>
#include <brushfire/engine/prepared_graph.hpp>

namespace brushfire {

const Graph& PreparedGraph::graph() const { return prepared_->host_graph(); }
Vertex PreparedGraph::vertices() const { return prepared_->view.vertices; }

std::uint64_t PreparedGraph::arcs() const {
  return prepared_->raster ? prepared_->raster->arcs(*prepared_) : prepared_->profile.arcs;
}

std::uint64_t PreparedGraph::edges() const {
  return prepared_->raster ? vertices() * prepared_->profile.max_degree / 2 : prepared_->edge_ids().count;
}

Adjacency PreparedGraph::adjacency() const {
  prepared_->require_stored_arcs("an Adjacency");
  return Adjacency(prepared_->view.out);
}

bool PreparedGraph::has_transpose() const { return !directed() || prepared_->view.in.present(); }
bool PreparedGraph::directed() const { return prepared_->directed; }
WeightType PreparedGraph::weight_type() const { return prepared_->weight_type; }
Backend PreparedGraph::backend() const { return prepared_->backend; }
const std::string& PreparedGraph::device() const { return prepared_->device; }
const std::string& PreparedGraph::backend_reason() const { return prepared_->backend_reason; }
double PreparedGraph::min_weight() const { return prepared_->profile.min_weight; }
double PreparedGraph::max_weight() const { return prepared_->profile.max_weight; }
double PreparedGraph::distance_bound() const { return prepared_->profile.distance_bound; }
double PreparedGraph::upload_ms() const { return prepared_->upload_ms; }
double PreparedGraph::prepare_ms() const { return prepared_->prepare_ms; }

}  // namespace brushfire
