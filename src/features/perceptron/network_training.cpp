// The perceptron rule in every layer: on a misclassified row, each weight between two active units
// (the output counts as active) moves toward the label. A threshold is a negated bias weight.
//
// Weights and thresholds are integers over one denominator that makes the initial values and every
// step integral. The state lists them by unit, each threshold after its weights.

#include "percert/network_training.hpp"
#include "features/perceptron/epoch_loop.hpp"
#include "features/perceptron/signed_rows.hpp"
#include "numeric/integers.hpp"
#include "support/message.hpp"

namespace percert::inline perceptron_module {
namespace {

class NetworkLearner final : public Learner {
 public:
  /// `rows` have no bias input, so their entries are y D x.
  NetworkLearner(Network initial_network, const LabeledMatrixView& data, const SignedRows& rows,
                 const TrainingOptions& options, DeadlineGracePeriod& grace_period)
      : topology_(std::move(initial_network)),
        data_(data),
        rows_(rows),
        tie_rule_(options.ties),
        grace_period_(grace_period),
        inputs_(topology_.layers.size() + 1) {
    std::vector<Rational> values;
    for (const Layer& layer : topology_.layers) {
      layer_offsets_.push_back(values.size());
      for (const Unit& unit : layer) {
        values.append_range(unit.weights);
        values.push_back(unit.threshold);
      }
    }
    const Rational bias = options.fixed_threshold ? Rational(0) : options.bias_input;
    values.insert(values.end(), {options.rate * bias * bias, options.rate,
                                 options.rate / rows.get_denominator()});
    denominator_ = compute_common_denominator(values);
    state_ = scale_to_integers(values, denominator_);
    for (Integer* step : {&input_layer_step_, &hidden_step_, &threshold_step_}) {
      *step = state_.back();
      state_.pop_back();
    }
  }

  std::span<const std::size_t> run_epoch(const std::size_t* order) override {
    updated_rows_.clear();
    for (std::size_t position = 0; position < data_.get_row_count(); ++position) {
      const std::size_t row = order != nullptr ? order[position] : position;
      if (!is_misclassified(row)) continue;
      apply_update(data_.get_label_sign(row));
      updated_rows_.push_back(row);
    }
    return updated_rows_;
  }

  std::size_t count_errors(std::size_t max_count) override {
    std::size_t error_count = 0;
    for (std::size_t row = 0; row < data_.get_row_count() && error_count < max_count; ++row)
      error_count += is_misclassified(row) ? 1 : 0;
    return error_count;
  }

  std::uint64_t get_fingerprint() const override {
    SplitMix hasher;
    for (const auto& value : state_)
      hasher.state = hasher.draw_bits() ^ std::hash<Integer>()(value);
    return hasher.state;
  }
  WeightState get_state() override { return state_; }
  void restore_state(const WeightState& state) override { state_ = state; }

  /// Returns whether no misclassified row changes a weight.
  bool is_stalled() {
    for (std::size_t row = 0; row < data_.get_row_count(); ++row) {
      if (!is_misclassified(row)) continue;
      const WeightState old_state = state_;
      apply_update(data_.get_label_sign(row));
      if (std::exchange(state_, old_state) != old_state) return false;
    }
    return true;
  }

  Network to_network() const {
    Network network = topology_;
    auto value = state_.begin();
    for (Layer& layer : network.layers) {
      for (Unit& unit : layer) {
        for (Rational& weight : unit.weights) weight = Rational(*value++, denominator_);
        unit.threshold = Rational(*value++, denominator_);
      }
    }
    return network;
  }

 private:
  struct Input {
    std::size_t index;
    Integer value;
  };

  std::span<Integer> get_unit_parameters(std::size_t depth, std::size_t index) {
    const std::size_t parameter_count = topology_.layers[depth][index].weights.size() + 1;
    return {&state_[layer_offsets_[depth] + index * parameter_count], parameter_count};
  }

  /// Also stores each layer's nonzero inputs in `inputs_`.
  bool is_misclassified(std::size_t row) {
    grace_period_.check_limits();
    for (std::vector<Input>& inputs : inputs_) inputs.clear();
    rows_.for_each_entry(row, [&](std::size_t j, const Integer& entry) {
      inputs_[0].push_back({j, entry * data_.get_label_sign(row)});
    });
    for (std::size_t depth = 0; depth < topology_.layers.size(); ++depth) {
      for (std::size_t index = 0; index < topology_.layers[depth].size(); ++index) {
        const std::span<const Integer> unit = get_unit_parameters(depth, index);
        mpz_neg(get_mpz(score_), get_mpz(unit.back()));
        if (depth == 0) score_ *= rows_.get_denominator();
        for (const auto& [j, value] : inputs_[depth]) add_product(score_, unit[j], value);
        if (score_.sign() > 0) inputs_[depth + 1].push_back({index, 1});
      }
    }
    return is_mistake(score_.sign(), data_.get_label_sign(row) > 0, tie_rule_);
  }

  void apply_update(int sign) {
    inputs_.back() = {{0, 1}};
    for (std::size_t depth = 0; depth < topology_.layers.size(); ++depth) {
      const Integer step = (depth == 0 ? input_layer_step_ : hidden_step_) * sign;
      for (const Input& active_unit : inputs_[depth + 1]) {
        const std::span<Integer> unit = get_unit_parameters(depth, active_unit.index);
        for (const auto& [j, value] : inputs_[depth]) add_product(unit[j], step, value);
        add_product(unit.back(), threshold_step_, -sign);
      }
    }
  }

  Network topology_;
  const LabeledMatrixView& data_;
  const SignedRows& rows_;
  TieRule tie_rule_;
  DeadlineGracePeriod& grace_period_;

  Integer denominator_;
  /// The update for an input of 1: to a first-layer weight, to a later weight, and to a threshold.
  Integer input_layer_step_;
  Integer hidden_step_;
  Integer threshold_step_;
  WeightState state_;
  std::vector<std::size_t> layer_offsets_;

  std::vector<std::vector<Input>> inputs_;
  Integer score_;
  RowIndices updated_rows_;
};

void validate_all_layers_arguments(const Network& initial_network, const Matrix& features,
                                   const TrainingOptions& options) {
  validate_options(options);
  validate_network(initial_network);
  if (initial_network.activation != Activation::step || initial_network.get_output_count() != 1) {
    throw_input_error(ErrorCode::unsupported,
                      "training all layers requires a network of step units with one output");
  }
  if (initial_network.input_count != features.columns()) {
    throw_input_error(ErrorCode::input_mismatch, "the network has {} inputs for {} features",
                      initial_network.input_count, features.columns());
  }
  if (options.random_start || !options.initial_units.empty() || options.bound || options.race ||
      options.observer.on_epoch || options.observer.on_update) {
    throw_input_error(ErrorCode::invalid_option,
                      "training all layers does not support {}, {}, observers or initial units",
                      OptionReference{"bound"}, OptionReference{"race"});
  }
}

}  // namespace

Network get_frozen_layers(Network network) {
  validate_network(network);
  if (network.activation != Activation::step) {
    throw_input_error(ErrorCode::unsupported,
                      "perceptron training requires step units, but the network has {} units",
                      to_string(network.activation));
  }
  if (network.layers.size() > 1) network.layers.pop_back();
  if (network.get_output_count() == 0)
    throw_input_error(ErrorCode::invalid_value, "the network's last hidden layer is empty");
  return network;
}

Dataset apply_frozen_layers(const Network& network, const Dataset& data, const Control& control) {
  Dataset hidden_data = data;
  hidden_data.features = transform_rows(network, data.features, control);
  hidden_data.has_header = true;
  hidden_data.text_columns.clear();
  hidden_data.feature_names.clear();
  for (std::size_t unit_number = 1; unit_number <= network.get_output_count(); ++unit_number)
    hidden_data.feature_names.push_back(fmt::format("hidden{}", unit_number));
  hidden_data.notes.push_back(
      fmt::format("These features are the outputs of the frozen layers. The result does not apply "
                  "to the {} original features.",
                  data.features.columns()));
  return hidden_data;
}

NetworkTraining train_all_layers(const Network& initial_network, const Matrix& features,
                                 const Labels& labels, const TrainingOptions& options,
                                 const Control& control) {
  validate_all_layers_arguments(initial_network, features, options);
  Network network = initial_network;
  Rational& threshold = network.layers.back().front().threshold;
  threshold = options.fixed_threshold.value_or(threshold);

  const LabeledMatrixView data(features, labels);
  const bool has_limit = options.max_epochs || control.deadline;
  const Control training_control = has_limit ? control : control.within(options.default_seconds);
  DeadlineGracePeriod grace_period;
  TrainingOptions unbiased_options;
  unbiased_options.bias_input = 0;
  const Unit zero_unit{std::vector<Rational>(features.columns()), 0};
  const SignedRows rows(data, unbiased_options, zero_unit, grace_period);
  NetworkLearner learner(std::move(network), data, rows, options, grace_period);
  grace_period.set_control(&training_control);
  const EpochLoopConfig config{data.get_row_count(), options, training_control, control, {}};
  const TrainingTermination termination = run_epoch_loop(learner, grace_period, config);
  return {termination, learner.to_network(), termination.cycle && learner.is_stalled()};
}

}  // namespace percert::inline perceptron_module
