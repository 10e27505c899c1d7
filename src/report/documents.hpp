#pragma once

#include "icc/report/render.hpp"
#include "services/result_keys.hpp"

namespace icc {

/// With the version of the documents' keys, which a release changes only to rename or drop one.
Json new_document();

Json document_of(const Fit& fit);
/// The keys of a lone gap stand at the top too.
Json document_of(const Gaps& gaps);
Json document_of(const Review& review);
Json document_of(const TrialResults& results);

template <Keyed Analysis>
Json document_of(const Analysis& result) {
  Json document = new_document();
  document.update(Json(result));
  return document;
}

}  // namespace icc
