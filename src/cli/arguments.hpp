#pragma once

#include <map>

#include "services/parameter.hpp"

namespace icc {

/// The words given for each flag, by its name.
using Flags = std::map<std::string, Names>;

/// The checked values that the flags and the config file give, by name. Flags win.
Json read_arguments(const Parameters& parameters, const Flags& flags);

}  // namespace icc
