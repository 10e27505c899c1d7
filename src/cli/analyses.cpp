#include "icc/cli/analyses.hpp"

#include "icc/cli/console.hpp"

namespace icc {

void run_analysis(const Settings& settings, const Analysis& analyse, Sheets (*view)(const Json&)) {
  const Session session(settings);
  const auto [document, files] = analyse(session);
  session.save(files);
  print_result(settings, document, view(document));
}

Json saved_or_new(const Session& session, const Command& command, const Analysis& analyse,
                  const std::function<bool(const Json&)>& will_do) {
  const std::string file = command.name + ".json";
  if (Json saved = session.saved(file); !saved.is_null() && will_do(saved)) return saved;
  const Result fresh = analyse(session.with(command.options));
  if (!exists(session.folder / file)) session.save(fresh.files);
  return fresh.document;
}

}  // namespace icc
