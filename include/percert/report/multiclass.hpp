/// @file
/// Reports and plots for multiclass separability.
#pragma once

#include <string>
#include <vector>

#include "percert/multiclass.hpp"
#include "percert/report/separability.hpp"

namespace percert::inline multiclass_module {

/// Builds the JSON answer and certificate for one-vs-one results.
SharedAnswerContent make_answer_content(const ClassPartition& classes,
                                        const std::vector<ClassPair>& pairs, RunRecord record);
/// Builds the JSON answer and certificate for a joint result.
SharedAnswerContent make_answer_content(const ClassPartition& classes,
                                        const JointSeparability& result, RunRecord record);

/// Formats a summary of the input.
std::string explain(const ClassPartition& classes, std::string_view input_name);
/// Formats one-vs-one results as text.
std::string explain(const ClassPartition& classes, const std::vector<ClassPair>& pairs);
/// Formats a joint result as text.
std::string explain(const ClassPartition& classes, const JointSeparability& result);

/// Plots one SVG panel per pair of classes. Throws as the overload for a Dataset does.
std::string plot_separability(const ClassPartition& classes, const std::vector<ClassPair>& pairs,
                              const Control& control = {});
/// Plots the decision regions of a linear machine, or its infeasibility certificate.
std::string plot_separability(const ClassPartition& classes, const JointSeparability& result,
                              const Control& control = {});

}  // namespace percert::inline multiclass_module
