#include "icc/run/run.hpp"

namespace icc {

Names Run::explained_variables() const {
  Names names = graph().names();
  const Names players = graph().names(graph().with_ancestors(graph().indices(model->inputs())));
  if (!position_of(players, outcome.name)) std::erase(names, outcome.name);
  return names;
}

}  // namespace icc
