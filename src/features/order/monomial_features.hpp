#pragma once

#include <cstddef>
#include <vector>

#include "features/separability/truth_table_rows.hpp"

namespace percert::inline order_module {

/// The product of the inputs in `input_mask`, with its coefficient.
struct MonomialTerm {
  std::size_t input_mask;
  Integer coefficient;
};

/// A polynomial whose sign is the label. The empty mask holds the constant.
using MultilinearPolynomial = std::vector<MonomialTerm>;

/// Monomials in the -1/+1 encoding. They span the same space as in the 0/1 encoding but are
/// orthogonal, which conditions the solver well. Each symmetry orbit of monomials is summed into
/// one feature, by Minsky and Papert's group invariance theorem.
class MonomialFeatures final : public BooleanFeatureMap {
 public:
  /// The arguments must outlive this object. Throws InputError if there are too many monomials.
  MonomialFeatures(const OnOffSets& sets, const InputSymmetry& symmetry, std::size_t order);

  std::size_t get_feature_count() const override { return representatives_.size(); }
  const std::vector<std::size_t>& get_representatives() const { return representatives_; }
  void compute_features(std::size_t input, std::int64_t* values) const override;
  std::vector<std::size_t> find_violated_inputs(const Separability& separator,
                                                const Integer& min_margin,
                                                const Control& control) const override;

  /// Returns the score as a polynomial in 0/1 inputs. Throws as the constructor does.
  MultilinearPolynomial expand_polynomial(const Separability& separator,
                                          const Control& control) const;

 private:
  const OnOffSets& sets_;
  const InputSymmetry& symmetry_;
  std::size_t order_;
  std::vector<std::size_t> representatives_;  ///< For each feature, one monomial of its orbit.
  /// The mask of all singleton symmetry classes, and the masks of the other classes.
  std::size_t singleton_mask_ = 0;
  std::vector<std::size_t> class_masks_;
};

/// Requires `n` <= 30.
std::int64_t get_binomial_coefficient(std::size_t n, std::size_t k);

}  // namespace percert::inline order_module
