#pragma once

#include "lab/direct_shear_results.hpp"
#include "run/run.hpp"
#include "run/study.hpp"

namespace riprap {

// The strength envelope of the runs of a sweep that differ only in their consolidation stress.
struct SweptEnvelope {
  std::vector<std::string> folders;
  std::vector<Setting> shared;  // the other swept values
  Envelope line;
};

// From the runs that have finished a direct shear: one outcome for each run that has begun.
std::vector<SweptEnvelope> envelopes_of(const Study& study, const std::vector<Outcome>& outcomes);

}  // namespace riprap
