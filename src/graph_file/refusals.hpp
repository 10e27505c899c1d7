#pragma once

#include <format>
#include <map>
#include <string>

#include "icc/core/error.hpp"
#include "icc/core/text.hpp"

/// What a graph file can say and a causal flow cannot model. Dropping any of it would give a wrong answer.
namespace icc {

using Attributes = std::map<std::string, std::string>;

inline std::string attribute(const Attributes& attributes, const std::string& key) {
  const auto found = attributes.find(key);
  return found == attributes.end() ? "" : lowercase(found->second);
}

[[noreturn]] inline void refuse_undirected(const std::string& where, const std::string& what) {
  throw InputError(
      std::format("{}: {} is undirected, and shares depend on which end is the cause", where, what),
      "give every edge a direction; if you cannot tell, run once each way and compare");
}

[[noreturn]] inline void refuse_two_headed(const std::string& where, const std::string& what) {
  throw InputError(
      std::format("{}: {} stands for a hidden common cause, and each variable's noise must be its own", where,
                  what),
      "add that cause as a column, or direct the edge, which credits what the two share to its tail");
}

inline void refuse_if_latent(const std::string& where, const std::string& node,
                             const Attributes& attributes) {
  const auto is = [&](const std::string& key, const Names& values) {
    return position_of(values, attribute(attributes, key)).has_value();
  };
  const Names yes{"true", "yes", "1"};
  if (is("latent", yes) || is("unobserved", yes) || is("observed", {"false", "no", "0"})) {
    throw InputError(
        std::format("{}: '{}' is latent, and every variable must be a column of the table", where, node),
        "add a column that measures it, or remove it and join its effects by directed edges");
  }
}

}  // namespace icc
