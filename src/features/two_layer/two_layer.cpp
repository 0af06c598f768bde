#include "percert/two_layer.hpp"

#include <array>

#include "features/two_layer/moebius_transform.hpp"
#include "features/two_layer/synthesis.hpp"

namespace percert::inline two_layer_module {
namespace {

constexpr std::size_t terms_per_check = 1 << 16;

/// Returns the first `term_count` minterms of `on_set`.
ProductTerms list_minterms(const TruthTable& on_set, std::size_t term_count,
                           const Control& control) {
  ProductTerms products(on_set.get_input_count());
  products.reserve(term_count);
  for (std::size_t term_index = 0, x = 0; term_index < term_count; ++term_index, ++x) {
    if (term_index % terms_per_check == 0)
      control.throw_if_stopped([] { return "listing minterms"; });
    x = on_set.find_next_one(x);
    products.push_back(std::array<std::uint64_t, 2>{x, ~x & (on_set.size() - 1)});
  }
  return products;
}

ProductTerms list_monomials(const TruthTable& on_set, TwoLayerOutput& output,
                            const Control& control) {
  const UninitializedVector<std::int32_t> coefficients = compute_moebius_transform(on_set, control);
  const auto term_count = static_cast<std::size_t>(std::count_if(
      coefficients.begin() + 1, coefficients.end(), [](std::int32_t value) { return value != 0; }));
  ProductTerms products(on_set.get_input_count());
  products.reserve(term_count);
  output.coefficients.reserve(term_count);
  output.constant = coefficients[0];
  for (std::size_t mask = 1; mask < coefficients.size(); ++mask) {
    if (mask % terms_per_check == 0) control.throw_if_stopped([] { return "listing monomials"; });
    if (coefficients[mask] == 0) continue;
    products.push_back(std::array<std::uint64_t, 2>{mask, 0});
    output.coefficients.push_back(coefficients[mask]);
  }
  return products;
}

}  // namespace

void add_tabulated_output(TwoLayerNetwork& network, const TruthTable& on_set,
                          const std::optional<TruthTable>& care_set, const Control& control) {
  TwoLayerOutput output{.minterm_count = on_set.count()};
  output.leading_minterms = list_minterms(
      on_set, std::min(output.minterm_count, TwoLayerOutput::max_displayed_terms), control);
  ProductTerms products;
  if (network.form == TwoLayerForm::polynomial) {
    products = list_monomials(on_set, output, control);
  } else if (network.form == TwoLayerForm::perfect_dnf) {
    products = list_minterms(on_set, output.minterm_count, control);
  } else {
    products = cover_truth_table(on_set, care_set ? on_set | ~*care_set : on_set, control);
    products = select_terms(products, argsort_terms(products));
  }
  add_two_layer_output(network, std::move(output), std::move(products));
}

TwoLayerNetwork build_two_layer(const BooleanFunction& function, TwoLayerForm form,
                                const Control& control) {
  if (form == TwoLayerForm::polynomial) check_coefficient_memory_limit(function.get_input_count());
  TwoLayerNetwork network{form, ProductTerms(function.get_input_count()), {}};
  for (const FunctionOutput& output : function.outputs) {
    if (output.on_set) {
      add_tabulated_output(network, *output.on_set, output.care_set, control);
    } else {
      const TruthTable on_set =
          compute_truth_table(output.expression.value(), function.get_input_count(), control);
      add_tabulated_output(network, on_set, {}, control);
    }
  }
  return network;
}

TwoLayerNetwork build_two_layer(const Network& network, TwoLayerForm form, const Control& control) {
  if (form == TwoLayerForm::polynomial) check_coefficient_memory_limit(network.input_count);
  return build_two_layer(function_of(compute_truth_tables(network, control)), form, control);
}

}  // namespace percert::inline two_layer_module
