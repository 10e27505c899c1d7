#pragma once

#include "icc/services/review.hpp"

namespace icc {

/// A report's first page, as HTML. It stands alone, in plain words.
std::string render_brief(const Review& review);

/// Such as "What causes the predicted chance that risk is bad to vary", unless the review has a title of its
/// own.
std::string title_of(const Review& review);

}  // namespace icc
