#pragma once

#include <string>

#include "icc/report/figures.hpp"
#include "icc/run/run.hpp"

namespace icc {

/// The documents of the four commands that a report draws on.
struct Findings {
  Json explain;
  Json effects;
  Json check;
  Json compare;
};

Figures report_figures(const Run& run, const Findings& findings, Seed seed);

/// One HTML file with no script, no link out and none of the user's rows.
std::string render_page(const Run& run, const Findings& findings, const Figures& figures,
                        const Warnings& warnings);

/// Two plain sentences: what causes the most variance, and what comes next.
std::string headline(const Findings& findings);

}  // namespace icc
