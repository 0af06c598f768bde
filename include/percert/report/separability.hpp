/// @file
/// Reports and plots for linear separability.
#pragma once

#include <string>
#include <vector>

#include "percert/function.hpp"
#include "percert/report/answer.hpp"
#include "percert/separability.hpp"

namespace percert::inline separability_module {

/// Builds the JSON answer and certificate for one result per target of `data`.
SharedAnswerContent make_answer_content(const Dataset& data,
                                        const std::vector<Separability>& results, RunRecord record);
/// Builds the JSON answer and certificate for one result per output of `function`.
SharedAnswerContent make_answer_content(const BooleanFunction& function,
                                        const std::vector<Separability>& results, RunRecord record);

/// Formats one result per target of `data` as text.
std::string explain(const Dataset& data, const std::vector<Separability>& results);
/// Formats one result per output of `function` as text.
std::string explain(const BooleanFunction& function, const std::vector<Separability>& results);

/// Plots the rows as SVG, with their separator and margin or with their conflict. Throws InputError
/// if `results` do not match `data`, and Stopped at a limit.
std::string plot_separability(const Dataset& data, const std::vector<Separability>& results,
                              const Control& control = {});

/// Maps the row indices in `results` about a Boolean function to `rows`, its to_dataset form.
std::vector<Separability> map_results_to_rows(const Dataset& rows,
                                              std::vector<Separability> results);

}  // namespace percert::inline separability_module
