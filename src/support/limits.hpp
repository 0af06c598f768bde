// The documented limits. Input that exceeds one causes an InputError. Work that would exceed one is
// skipped or undecided, as the result reports. A test checks docs/reference/limits.md against this.
#pragma once

#include <cstddef>

namespace percert::limits {

// Tables, functions and models.

inline constexpr std::size_t digits = 100'000;      ///< Digits in one number.
inline constexpr int exponent = 9'999;              ///< The magnitude of the exponent after "e".
inline constexpr std::size_t rows = 4'000'000'000;  ///< Of a table: value indices have 32 bits.
inline constexpr std::size_t columns = 4'200'000;   ///< Of a table, also after text expansion.
/// The columns of a matrix times the decimal digits between its largest and smallest column scale.
inline constexpr std::size_t unit_digits = 500'000'000;
/// Digits in the common denominator of a table to train on. `unit_digits` limits them too.
inline constexpr std::size_t training_digits = 150'000;
inline constexpr std::size_t classes = 1'000;         ///< Of one label column in one-vs-rest mode.
inline constexpr std::size_t labels = 4'000'000'000;  ///< Rows times targets.
/// Inputs of a truth table, and the bits of all the tables of one function.
inline constexpr std::size_t table_inputs = 30;
inline constexpr std::size_t table_bits = std::size_t{1} << 33;
/// Inputs of a function in symbolic form, and outputs of any function.
inline constexpr std::size_t function_inputs = 100'000;
inline constexpr std::size_t function_outputs = 100'000;
inline constexpr std::size_t expression_depth = 1'000;  ///< Nested parentheses and negations.
/// The memory for the weights of a compound game, and the nodes of all expressions of a PLA file.
inline constexpr std::size_t game_bytes = std::size_t{64} << 20;
inline constexpr std::size_t expression_nodes = 20'000'000;
/// Rows times columns of a truth table that is expanded into a matrix.
inline constexpr std::size_t function_cells = 500'000'000;
/// The monomials of a polynomial in the order search, and the cells of its working set of rows.
inline constexpr std::size_t order_terms = std::size_t{1} << 20;
inline constexpr std::size_t working_cells = 200'000'000;
inline constexpr std::size_t weights = 12'000'000;  ///< Weights in a model.
/// A model's JSON: its nesting, the keys of one object, and all its values.
inline constexpr std::size_t json_depth = 32;
inline constexpr std::size_t json_keys = 1'000;
inline constexpr std::size_t json_values = 2 * weights;
/// Memory for a model's numbers, or for the terms of a two-layer network.
inline constexpr std::size_t result_bytes = std::size_t{1} << 30;
/// Bytes read from a pipe or decompressed from gzip, capped at half the physical memory. Regular
/// files are memory-mapped and have no limit.
inline constexpr std::size_t stream_bytes = std::size_t{16} << 30;
/// Beyond `gzip_free_bytes` of output, the compression ratio may not exceed `gzip_growth`.
inline constexpr std::size_t gzip_free_bytes = std::size_t{1} << 30;
inline constexpr std::size_t gzip_growth = 300;

// Multiclass separability and diagnosis.

inline constexpr std::size_t pair_weights = 50'000'000;  ///< Of all one-vs-one hyperplanes.
inline constexpr std::size_t machine_weights = 100'000;  ///< Of a jointly solved linear machine.
/// The coefficients of a diagnosis, excluding those after the first ones that span the rows.
inline constexpr std::size_t diagnosis_coefficients = 5'000;

// Integer weights.

/// Inputs of a unit or game that is preserved on all binary inputs, and games in a compound game.
inline constexpr std::size_t cube_inputs = 32;
inline constexpr std::size_t joined_games = 12;
/// Voters of one game whose absolute weights, scaled to integers, sum to at most `game_weight_sum`.
inline constexpr std::size_t game_voters = 62;
inline constexpr std::size_t game_weight_sum = 100'000;
/// Inputs of a linear machine or a multilayer network whose binary inputs are enumerated.
inline constexpr std::size_t listed_inputs = 20;
inline constexpr std::size_t weight_bits = 4'096;       ///< The requested bit width of weights.
inline constexpr std::size_t branching_features = 200;  ///< Of rows in branch and bound.
/// Terms in the leaves of a proof tree. Beyond it, the search continues without recording a proof.
inline constexpr std::size_t proof_terms = 2'000'000;
/// Characters of an irrational weight, and the maximum precision in bits of a comparison.
inline constexpr std::size_t real_characters = 1'000;
inline constexpr long real_bits = 1L << 17;
inline constexpr std::size_t scale_bits = 4'096;  ///< Of an input scale derived from the table.

// ADALINE and sigmoid networks.

/// Digits in one number of an exact run, so that its result can be read back as a model.
inline constexpr std::size_t delta_digits = 49'000;
inline constexpr std::size_t weights_digits = 500'000'000;  ///< In all weights of one exact result.
/// The minimum of the row count and the weight count, for the optimum and the batch bound.
inline constexpr std::size_t gram_order = 2'500;
inline constexpr std::size_t solution_digits = 200'000;  ///< Per number of the optimum or limit.
/// order^4 * digits, to decide a rate inside the batch bound's interval.
inline constexpr double definite_work = 1e10;
/// The affine map of an online epoch: its weights, and rows * weights^2 * digits.
inline constexpr std::size_t epoch_map_weights = 40;
inline constexpr double epoch_map_work = 2e10;
/// weights^2 * digits, for an eigenvalue that intervals cannot separate from the unit circle.
inline constexpr double unit_circle_work = 1e5;
/// weights^4 * digits, for that map's fixed point.
inline constexpr double fixed_point_work = 2e8;
inline constexpr long sigmoid_bits = 8192;  ///< Interval precision to compare an output with 1/2.

// Exports.

inline constexpr std::size_t export_bytes = std::size_t{1} << 30;  ///< Of one exported file.
/// Inputs of a truth table whose rows are all written out, or all evaluated by Lean's kernel.
inline constexpr std::size_t smt_inputs = 20;
inline constexpr std::size_t lean_inputs = 16;
/// Epochs * rows * values of a run that Lean replays. A longer run is omitted from the file.
inline constexpr std::size_t lean_replay_values = 4'000;

// The census, and conjectures.

inline constexpr std::size_t census_inputs = 10;
/// A census file is a few hundred bytes.
inline constexpr std::size_t census_file_bytes = std::size_t{1} << 16;

inline constexpr std::size_t conjecture_inputs = 12;
inline constexpr std::size_t conjecture_bytes = 4096;
inline constexpr std::size_t conjecture_depth = 100;
inline constexpr std::size_t conjecture_bits = 100'000;  ///< Of any number in its arithmetic.
/// The (k + 1)^n possible sums for which asummable(k) stores a bit.
inline constexpr std::size_t asummable_sums = std::size_t{1} << 25;
inline constexpr std::size_t shrinking_steps = 20'000;  ///< Candidates per random counterexample.
/// The values of a grid, and the cells of the largest sample of a space.
inline constexpr std::size_t grid_values = 1'000'000;
inline constexpr std::size_t space_cells = 1'000'000;
/// For Z3: grid values * cells + rows^2 * (columns + steps).
inline constexpr std::size_t symbolic_terms = 100'000;

}  // namespace percert::limits
