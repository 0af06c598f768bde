// Word-parallel detection of unateness and symmetry in a truth table.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "percert/model/boolean_function.hpp"

namespace percert::inline model_module {

/// The off-set, then the on-set, of an output. A don't-care is in neither.
using OnOffSets = std::array<TruthTable, 2>;

OnOffSets compute_on_off_sets(const FunctionOutput& output);

/// Setting `input_index` changes the output from 0 to 1 at `increasing_assignment` and from 1 to 0
/// at `decreasing_assignment`. Both have that bit clear.
struct BinateWitness {
  std::size_t input_index;
  std::size_t increasing_assignment, decreasing_assignment;
};

/// Returns the first binate input, if any. Only pairs of care rows are compared, so with
/// don't-cares an empty result does not imply that a unate completion exists.
std::optional<BinateWitness> find_binate_input(const OnOffSets& sets, const Control& control);

/// The relevant inputs, partitioned into classes of interchangeable inputs. Flips and swaps must
/// also preserve the don't-cares. The output then depends only on the number of ones in each class,
/// and the assignment whose ones come first in each class represents its orbit.
class InputSymmetry {
 public:
  InputSymmetry(const OnOffSets& on_off_sets, const Control& control);
  /// The trivial symmetry: each input is its own class.
  explicit InputSymmetry(std::size_t input_count);

  InputSymmetry split_into_singletons() const;

  const std::vector<std::size_t>& get_classes() const { return classes_; }  ///< Bit masks.
  bool has_symmetric_inputs() const;

  std::size_t get_representative(std::size_t x) const;
  /// Returns the representatives that are not don't-cares.
  TruthTable compute_representatives(const OnOffSets& on_off_sets) const;

  /// The representatives with Hamming weight from 1 to `max_weight`, and their number.
  std::vector<std::size_t> list_low_weight_representatives(std::size_t max_weight) const;
  std::size_t count_low_weight_representatives(std::size_t max_weight) const;

 private:
  std::vector<std::size_t> classes_;
};

std::size_t count_ones(std::size_t mask);

std::size_t keep_lowest_set_bits(std::size_t mask, std::size_t bit_count);

}  // namespace percert::inline model_module
