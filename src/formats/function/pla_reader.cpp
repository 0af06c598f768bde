// The semantics of a PLA's terms, after espresso(5). `.type` names which of the on-set, off-set and
// don't-care set are listed. An unlisted minterm is in the off-set if that is not listed, else in
// the on-set if that is not, and else a don't-care. A listed don't-care takes precedence.
#include <algorithm>
#include <set>

#include "formats/function/function_readers.hpp"
#include "formats/function/pla_parser.hpp"
#include "model/boolean_function.hpp"
#include "support/limits.hpp"
#include "support/utf8.hpp"

namespace percert::inline formats_module {
namespace {

/// A term's minterms: `word_mask` in each word at `fixed_bits` plus a subset of `free_bits`.
struct PlaCube {
  PlaCube(const PlaTerm& term, std::size_t input_count) {
    for (std::size_t j = 0; j < input_count; ++j) {
      const char symbol = term.symbols[j];
      if (j >= 6) {
        if (symbol != '0') (symbol == '1' ? fixed_bits : free_bits) |= std::size_t{1} << (j - 6);
      } else if (symbol != '-') {
        word_mask &=
            symbol == '1' ? TruthTable::get_input_word(j, 0) : ~TruthTable::get_input_word(j, 0);
      }
    }
  }

  bool contains(std::size_t minterm) const {
    return (minterm / 64 & ~free_bits) == fixed_bits && ((word_mask >> minterm % 64) & 1U) != 0;
  }

  std::uint64_t word_mask = ~std::uint64_t{0};
  std::size_t fixed_bits = 0;
  std::size_t free_bits = 0;
};

class PlaOutputBuilder {
 public:
  PlaOutputBuilder(const SourceText& source, const PlaFile& pla, const Control& control)
      : source_(source), pla_(pla), control_(control) {}

  void build_output(std::size_t index, FunctionOutput& output) {
    column_ = pla_.input_count + index;
    const bool is_complemented = !pla_.phase.empty() && pla_.phase[index] == '0';
    if (pla_.input_count > limits::table_inputs) {
      output.expression = build_sum_of_products(is_complemented);
      return;
    }
    TruthTable on_set = pla_.has_set('f') ? collect_minterms('f') : ~collect_minterms('r');
    TruthTable care_set = ~collect_minterms('d');
    if (pla_.has_set('f') && pla_.has_set('r')) {
      const TruthTable off_set = collect_minterms('r');
      if (const std::size_t minterm = (on_set & off_set).find_next_one(); minterm < on_set.size())
        throw_overlap_error(minterm, output.name);
      care_set &= on_set | off_set;
    }
    if (is_complemented) on_set = ~on_set;
    output.on_set = std::move(on_set &= care_set);
    if (care_set.count() != care_set.size()) output.care_set = std::move(care_set);
  }

 private:
  TruthTable collect_minterms(char set_symbol) const {
    std::vector<std::uint64_t> words(TruthTable::compute_word_count(pla_.input_count));
    for (const PlaTerm& term : pla_.terms) {
      if (term.symbols[column_] != set_symbol) continue;
      control_.throw_if_stopped();
      const PlaCube cube(term, pla_.input_count);
      std::size_t subset = 0;
      do {
        words[cube.fixed_bits | subset] |= cube.word_mask;
        subset = (subset - cube.free_bits) & cube.free_bits;
      } while (subset != 0);
    }
    return {pla_.input_count, std::move(words)};
  }

  [[noreturn]] void throw_overlap_error(std::size_t minterm, const std::string& name) const {
    const auto find_term_position = [&](char set_symbol) {
      const auto covers_minterm = [&](const PlaTerm& term) {
        return term.symbols[column_] == set_symbol &&
               PlaCube(term, pla_.input_count).contains(minterm);
      };
      return std::ranges::find_if(pla_.terms, covers_minterm)->position;
    };
    source_.locate(find_term_position('r'))
        .throw_error(ErrorCode::invalid_value, "output {} is also set to 1, in line {}",
                     quote_text(name), source_.get_line_number(find_term_position('f')));
  }

  Expression build_sum_of_products(bool is_complemented) {
    using enum Expression::Operator;
    const auto is_dont_care = [&](const auto& term) { return term.symbols[column_] == 'd'; };
    if ((pla_.has_set('f') && pla_.has_set('r')) || std::ranges::any_of(pla_.terms, is_dont_care)) {
      source_.throw_error(ErrorCode::limit_exceeded,
                          "a PLA with don't-cares supports at most {} inputs; this one has {}",
                          limits::table_inputs, pla_.input_count);
    }
    Expression sum;
    std::size_t sum_node = sum.add_node(constant, 0);
    for (const PlaTerm& term : pla_.terms) {
      if (term.symbols[column_] == '~') continue;
      control_.throw_if_stopped();
      std::size_t product_node = sum.add_node(constant, 1);
      for (std::size_t j = 0; j < pla_.input_count; ++j) {
        if (term.symbols[j] == '-') continue;
        std::size_t literal_node = sum.add_node(input, j);
        if (term.symbols[j] != '1') literal_node = sum.add_node(negation, literal_node);
        product_node = sum.add_node(conjunction, product_node, literal_node);
      }
      sum_node = sum.add_node(disjunction, sum_node, product_node);
      if (node_count_ + sum.nodes.size() > limits::expression_nodes)
        source_.throw_limit_error(limits::expression_nodes, "operations");
    }
    if (pla_.has_set('r') != is_complemented) sum.add_node(negation, sum_node);
    node_count_ += sum.nodes.size();
    return sum;
  }

  const SourceText& source_;
  const PlaFile& pla_;
  const Control& control_;
  std::size_t column_ = 0;
  std::size_t node_count_ = 0;
};

/// Appends the remaining `default_names`, made distinct from `declared_names`.
std::vector<std::string> complete_names(std::vector<std::string> declared_names,
                                        const std::vector<std::string>& default_names) {
  const std::set<std::string> used_names(declared_names.begin(), declared_names.end());
  while (declared_names.size() < default_names.size()) {
    std::string name = default_names[declared_names.size()];
    while (used_names.contains(name)) name += '_';
    declared_names.push_back(std::move(name));
  }
  return declared_names;
}

}  // namespace

BooleanFunction read_pla(const SourceText& source, std::optional<std::uint64_t> output_index,
                         const Control& control) {
  const PlaFile pla = parse_pla(source, control);
  BooleanFunction function = make_empty_function(pla.input_count, pla.output_count);
  function.notes = pla.notes;
  function.has_input_names = !pla.input_names.empty();
  function.input_names = complete_names(pla.input_names, function.input_names);
  const auto default_names = function.outputs | std::views::transform(&FunctionOutput::name);
  const auto output_names = complete_names(pla.output_names, {std::from_range, default_names});
  for (std::size_t k = 0; k < pla.output_count; ++k) function.outputs[k].name = output_names[k];
  auto first_output = output_index ? resolve_output_index(*output_index, pla.output_count) : 0;
  if (output_index) function.outputs = {function.outputs[first_output]};
  if (pla.input_count <= limits::table_inputs) {
    call_with_location(
        [&] { return source; },
        [&] { require_truth_table_capacity(pla.input_count, function.outputs.size()); });
  }
  PlaOutputBuilder builder(source, pla, control);
  for (std::size_t k = 0; k < function.outputs.size(); ++k) {
    control.throw_if_stopped();
    builder.build_output(first_output + k, function.outputs[k]);
  }
  return function;
}

}  // namespace percert::inline formats_module
