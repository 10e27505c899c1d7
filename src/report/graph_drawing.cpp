// Sugiyama's layout: an edge takes a slot in each layer that it crosses, so it never runs behind a node.

#include "report/graph_drawing.hpp"

#include <algorithm>
#include <numeric>

#include "report/sheet.hpp"

namespace icc {
namespace {

constexpr double node_height = 32;

/// The graph's nodes come first, in its order; the rest are edges passing through.
struct Slot {
  size_t layer = 0;
  double height = 7;
  double y = 0;
  std::vector<size_t> neighbours{};
};

struct Layout {
  std::vector<Slot> slots;
  std::vector<std::vector<size_t>> layers;
  std::vector<std::vector<size_t>> routes;
};

Layout assign_slots(const Dag& graph) {
  Layout layout;
  auto& slots = layout.slots;
  for (int64_t node = 0; node < graph.size(); ++node) {
    Slot slot{.height = node_height + 12};
    for (const int64_t parent : graph.parents(node))
      slot.layer = std::max(slot.layer, slots[parent].layer + 1);
    slots.push_back(slot);
  }
  for (int64_t node = 0; node < graph.size(); ++node) {
    // One node's edges share their slots until they part.
    std::vector<size_t> trunk{static_cast<size_t>(node)};
    const auto link = [&](size_t from, size_t to) {
      slots[from].neighbours.push_back(to);
      slots[to].neighbours.push_back(from);
    };
    for (const int64_t child : graph.children(node)) {
      const size_t span = slots[child].layer - slots[node].layer;
      while (trunk.size() < span) {
        slots.push_back({.layer = slots[node].layer + trunk.size()});
        link(trunk.back(), slots.size() - 1);
        trunk.push_back(slots.size() - 1);
      }
      link(trunk[span - 1], child);
      layout.routes.emplace_back(trunk.begin(), trunk.begin() + static_cast<int64_t>(span)).push_back(child);
    }
  }
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    if (slots[slot].neighbours.empty()) continue;
    layout.layers.resize(std::max(layout.layers.size(), slots[slot].layer + 1));
    layout.layers[slots[slot].layer].push_back(slot);
  }
  return layout;
}

/// Sorts each layer by where its neighbours stand, again and again, which untangles most crossings.
void place_slots(Layout& layout) {
  auto& slots = layout.slots;
  const auto mean_neighbour = [&](size_t slot) {
    double sum = 0;
    for (const size_t neighbour : slots[slot].neighbours) sum += slots[neighbour].y;
    return sum / static_cast<double>(slots[slot].neighbours.size());
  };
  for (int pass = 0; pass < 12; ++pass) {
    for (auto& layer : layout.layers) {
      std::ranges::stable_sort(layer, {}, mean_neighbour);
      double y = 0;
      for (const size_t slot : layer) y -= slots[slot].height / 2;
      for (const size_t slot : layer) {
        slots[slot].y = y + (slots[slot].height / 2);
        y += slots[slot].height;
      }
    }
  }
}

/// Nodes with no edge stand in rows below the rest, where they stretch no layer.
void place_lone_nodes(Layout& layout) {
  const size_t columns = std::max<size_t>(layout.layers.size(), 5);
  double y = 0;
  for (const auto& slot : layout.slots) y = std::max(y, slot.y + (slot.height / 2));
  for (size_t placed = 0; auto& slot : layout.slots) {
    if (!slot.neighbours.empty()) continue;
    slot.layer = placed++ % columns;
    if (slot.layer == 0) y += slot.height;
    slot.y = y - (slot.height / 2);
  }
}

/// `left` is the middle of its left side.
void draw_node(Svg& svg, Point left, double width, const std::string& name,
               const std::map<std::string, double>& shares) {
  double largest = 1e-9;
  for (const auto& [other, share] : shares) largest = std::max(largest, share);
  const auto share = shares.find(name);
  const double depth = share == shares.end() ? 0 : share->second / largest;
  const auto [x, y] = left;
  svg.rectangle({x, y - (node_height / 2)}, {width, node_height}, shade(depth), "#555");
  svg.text({x + (width / 2), y - 7}, name, {.anchor = "middle", .colour = ink_on_shade(depth)}, width - 6);
  svg.text({x + (width / 2), y + 8}, share == shares.end() ? "target" : fixed(share->second),
           {.anchor = "middle", .size = 10, .colour = ink_on_shade(depth)});
}

}  // namespace

Svg draw_tiers(std::vector<Tier> tiers, const Names& rest, const std::map<std::string, double>& shares) {
  constexpr size_t columns = 6;
  constexpr Point cell{124, node_height + 8};
  constexpr double gap = 26;
  const size_t ordered = tiers.size();
  if (!rest.empty()) tiers.push_back({"in no tier", rest});
  const auto height_of = [&](const Tier& tier) {
    return 26 + (cell.y * std::ceil(static_cast<double>(tier.members.size()) / columns));
  };
  double height = -gap;
  for (const Tier& tier : tiers) height += height_of(tier) + gap;
  Svg svg((cell.x * columns) + 10, height + 2);
  double top = 1;
  for (size_t i = 0; i < tiers.size(); top += height_of(tiers[i++]) + gap) {
    svg.rectangle({1, top}, {svg.width() - 2, height_of(tiers[i])}, "#f6f6f6", "#999");
    svg.text({9, top + 13}, tiers[i].title, {.bold = true});
    for (int64_t place = 0; const auto& name : tiers[i].members) {
      const auto [row, column] = std::div(place++, int64_t{columns});
      draw_node(svg,
                {9 + (cell.x * static_cast<double>(column)), top + 42 + (cell.y * static_cast<double>(row))},
                cell.x - 8, name, shares);
    }
    const Point tip{svg.width() / 2, top - 3};
    if (i > 0 && i < ordered)
      svg.polygon({tip, {tip.x - 10, tip.y - gap + 6}, {tip.x + 10, tip.y - gap + 6}}, "#555");
  }
  return svg;
}

Svg draw_graph(const Dag& graph, const std::vector<Edge>& undirected,
               const std::map<std::string, double>& shares) {
  Layout layout = assign_slots(graph);
  place_slots(layout);
  place_lone_nodes(layout);
  double width = 44;
  for (const auto& name : graph.names()) width = std::max(width, text_width(name) + 10);
  width = std::min(width, layout.layers.size() > 5 ? 104.0 : 150.0);
  const double pitch = width + 44;
  double top = HUGE_VAL;
  double bottom = -HUGE_VAL;
  for (const auto& slot : layout.slots) {
    top = std::min(top, slot.y - (slot.height / 2));
    bottom = std::max(bottom, slot.y + (slot.height / 2));
  }
  const size_t last_layer = std::ranges::max(layout.slots, {}, &Slot::layer).layer;
  const auto left = [&](size_t slot) {
    return Point{4 + (pitch * static_cast<double>(layout.slots[slot].layer)), layout.slots[slot].y - top};
  };

  Svg svg((pitch * static_cast<double>(last_layer)) + width + 8, bottom - top);
  for (const auto& route : layout.routes) {
    Points points;
    for (const size_t slot : route)
      points.insert(points.end(), {left(slot), {left(slot).x + width, left(slot).y}});
    const Point tip = left(route.back());
    points = {points.begin() + 1, points.end() - 2};
    const bool is_open = std::ranges::any_of(undirected, [&](const Edge& edge) {
      return edge.cause == graph.name(static_cast<int64_t>(route.front())) &&
             edge.effect == graph.name(static_cast<int64_t>(route.back()));
    });
    points.push_back({tip.x - (is_open ? 0 : 7), tip.y});
    svg.curve(points, {"#777", 1, is_open ? "4 3" : ""});
    if (!is_open) svg.polygon({tip, {tip.x - 8, tip.y - 3.5}, {tip.x - 8, tip.y + 3.5}}, "#555");
  }
  for (const int64_t node : graph.nodes()) draw_node(svg, left(node), width, graph.name(node), shares);
  return svg;
}

}  // namespace icc
