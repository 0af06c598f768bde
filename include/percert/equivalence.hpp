/// @file
/// Equivalence checking of Boolean functions, units and networks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "percert/function.hpp"
#include "percert/io/model_file.hpp"

namespace percert::inline equivalence_module {

/// The verdict of an equivalence check.
enum class EquivalenceVerdict : std::uint8_t {
  equivalent,  ///< All outputs agree on all compared inputs.
  different,   ///< A counterexample exists.
  undecided,   ///< A limit was reached.
};

/// The algorithm of an equivalence check.
enum class EquivalenceMethod : std::uint8_t {
  automatic,    ///< Selects the cheapest applicable method.
  structure,    ///< Merges equivalent gates until the outputs coincide.
  enumeration,  ///< Evaluates every input or row.
  sampling,     ///< Evaluates random inputs; can only find a counterexample.
  half_sums,    ///< Meet-in-the-middle search; for single units only.
  z3,           ///< Solves the miter with Z3.
};

/// Returns the JSON value of `verdict`.
std::string_view to_string(EquivalenceVerdict verdict);
/// Returns the JSON value of `method`.
std::string_view to_string(EquivalenceMethod method);

/// The result of decide_equivalence().
struct EquivalenceResult {
  EquivalenceVerdict verdict = EquivalenceVerdict::undecided;  ///< The verdict.
  EquivalenceMethod method = EquivalenceMethod::automatic;  ///< The method that gave the verdict.
  std::optional<StopReason> stopped = {};                   ///< The limit reached, if undecided.

  std::vector<std::string> input_names = {};  ///< Set for a check on all binary inputs.
  /// A binary input on which the operands differ, for a check on all binary inputs.
  std::vector<std::uint8_t> counterexample = {};
  /// The index of the first row on which the operands differ, for a check on a table.
  std::optional<std::size_t> first_mismatch_row = {};
  std::size_t mismatch_count = 0;  ///< The number of rows on which the operands differ.
  std::size_t output_index = 0;    ///< Zero-based first output that differs at the counterexample.
  bool first_operand_output = false;  ///< The value of that output in the first operand.

  std::vector<std::string> notes = {};  ///< The assumptions made, one sentence each.
};

/// Compares the operands on all binary inputs, except the don't-cares of either. `method` must be
/// `automatic`, `enumeration`, `half_sums` or `z3`.
/// @throws InputError if the inputs or outputs cannot be paired, a model has non-binary inputs, or
/// `method` does not support the operands.
EquivalenceResult decide_equivalence(const Operand& first, const Operand& second,
                                     EquivalenceMethod method = EquivalenceMethod::automatic,
                                     const Control& control = {});

/// Compares the operands on the rows of `data`. Inputs are bound to columns as for a model.
EquivalenceResult decide_equivalence(const Operand& first, const Operand& second,
                                     const Dataset& data, const Control& control = {});

/// Reads each source as a Boolean function if it has that syntax, otherwise as a model.
/// `options.inputs` applies to hex truth tables, `options.format` to sources whose name does not
/// determine the format, and `options.output_index` to the first operand with several outputs.
std::array<Operand, 2> read_operands(const InputSource& first, const InputSource& second,
                                     const TableOptions& options = {}, const Control& control = {});

/// Reads the columns of `input` that `first` or `second` uses.
Dataset read_table_for(const Operand& first, const Operand& second, const InputSource& input,
                       const TableOptions& options = {}, const Control& control = {});

}  // namespace percert::inline equivalence_module
