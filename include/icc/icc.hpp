#pragma once

/// All that the icc program does: fit a run, analyse it, then print or save the results.

#include "icc/core/error.hpp"
#include "icc/report/render.hpp"
#include "icc/report/save.hpp"
#include "icc/services/saved.hpp"
