#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace icc {

struct Moment {
  double days = 0;  ///< Since 1970 began; in UTC if it has a zone.
  bool has_zone = false;
};

/// ISO 8601: 2024-03, 2024-03-01, or that with a time such as T09:30 or 09:30:15.25, and perhaps Z or +01:00.
std::optional<Moment> parse_moment(std::string_view text);
/// To the microsecond. A midnight with no zone is just its date.
std::string spell_moment(Moment moment);

}  // namespace icc
