/// @file
/// Conversion of real weights to integer weights that preserve every decision.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "percert/device.hpp"
#include "percert/function.hpp"
#include "percert/integer_weights.hpp"
#include "percert/io/real_model.hpp"

namespace percert::inline integerize_module {

/// Thrown if the precision limit does not determine whether a score equals an irrational threshold.
class UndecidedTie : public std::runtime_error {
 public:
  /// Constructs the error for the one-based `row_number`.
  explicit UndecidedTie(std::size_t row_number);
  /// Returns the one-based number of the row.
  std::size_t get_row_number() const { return row_number_; }

 private:
  std::size_t row_number_;
};

/// The decisions that integer weights must preserve.
struct Decisions {
  RealModel source;  ///< The names and the original network; no layers if only labels were given.
  DatasetOrFunction kept;   ///< The decisions: labeled rows, or a function on all binary inputs.
  Matrix source_rows = {};  ///< Unquantized; empty for one step layer on all binary inputs.
  /// If quantization changes a row, the rounded rows follow the original ones, and rounded row r
  /// has the number `rounded_row_offset + r`. Otherwise 0.
  std::size_t rounded_row_offset = 0;
  /// The input quantization. Absent if the values have no common denominator within the limit.
  std::optional<DeviceInputs> quantization = {};
  /// The requested input scale, or 1. `kept` holds the source rows times this factor, so
  /// first-layer thresholds are integers in device units.
  Rational threshold_scale = 1;
};

/// The requested input quantization.
struct DeviceOptions {
  std::optional<Rational> scale = {};  ///< Input scale. Default: the least that gives integers.
  /// The minimum and maximum quantized input. Default: the range of the rows.
  std::optional<std::array<Integer, 2>> range = {};
};

/// Returns the outputs of `model` on `rows`, whose labels are ignored. Throws InputError if the
/// inputs cannot be bound to columns or a value is out of range, and UndecidedTie or Stopped.
Decisions decisions_of(RealModel model, const Dataset& rows, const DeviceOptions& quantization = {},
                       const Control& control = {});
/// Returns the outputs of `function` on `rows`. Throws as the overload for a model does.
Decisions decisions_of(const BooleanFunction& function, const Dataset& rows,
                       const DeviceOptions& quantization = {}, const Control& control = {});
/// Returns the labels of `data` as decisions.
Decisions decisions_of(Dataset data, const DeviceOptions& quantization = {},
                       const Control& control = {});
/// Returns the outputs of `model` on all binary inputs. A single rational layer is not tabulated.
Decisions decisions_of(RealModel model, const Control& control = {});
/// Returns the outputs of `function` on all binary inputs. Large voting games are not tabulated.
Decisions decisions_of(BooleanFunction function, const Control& control = {});

/// The sources from which read_decisions() reads.
struct DecisionSource {
  InputSource input;                ///< A model, a game, a Boolean function or a labeled table.
  InputSource table = {};           ///< The rows on which `input` is evaluated; may be empty.
  TableOptions options = {};        ///< The reader options.
  DeviceOptions quantization = {};  ///< The input quantization.
};

/// Reads `source` and computes its decisions. Throws as decisions_of() does.
Decisions read_decisions(const DecisionSource& source, const Control& control = {});

/// The algorithm of integerize().
enum class IntegerMethod : std::uint8_t {
  proof,    ///< The construction in the proof of the integrality theorem.
  compact,  ///< Small weights by rounding at a searched scale.
  minimal,  ///< Minimal weights by branch and bound.
};

/// Returns the JSON value of `method`.
std::string_view to_string(IntegerMethod method);

/// The options of integerize().
struct IntegerizeOptions {
  /// Default: `minimal` if `minimize` is set, or for a game without `bits`; otherwise `compact`.
  std::optional<IntegerMethod> method = {};
  std::optional<Minimize> minimize = {};  ///< For `minimal`. Default: sum of absolute weights.
  /// Whether symmetric inputs get equal absolute weights. Requires decisions on all binary inputs.
  bool preserve_types = false;
  std::optional<std::size_t> bits = {};  ///< For `compact`: each |weight| <= 2^(bits - 1) - 1.
};

/// The result of integerize().
struct Integerization {
  IntegerizeOptions options;  ///< The options used, with `method` resolved.
  IntegerVerdict verdict = IntegerVerdict::undecided;   ///< `found` if every unit has weights.
  std::vector<std::vector<IntegerWeights>> units = {};  ///< The results, indexed by layer and unit.
  /// The integer model, if found. Its first-layer thresholds are divided by `threshold_scale`.
  std::optional<Model> model = {};
  /// The accumulator width, if weights were found and the quantization is known.
  std::optional<std::size_t> accumulator_bits = {};
  std::optional<StopReason> stopped = {};  ///< The limit that left a unit or its minimality open.
};

/// Finds integer weights that preserve each step unit's outputs, or a linear machine's classes.
/// @throws InputError if `options` do not apply to `decisions`.
Integerization integerize(const Decisions& decisions, const IntegerizeOptions& options = {},
                          const Control& control = {});

}  // namespace percert::inline integerize_module
