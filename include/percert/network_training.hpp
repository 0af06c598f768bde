/// @file
/// Perceptron training in networks: the output layer on frozen hidden layers, or all layers.
#pragma once

#include "percert/training.hpp"

namespace percert::inline perceptron_module {

/// Returns all layers of a step network but the last, or its only layer. Throws InputError if the
/// last returned layer is empty.
Network get_frozen_layers(Network network);

/// Returns `data` with one binary feature per output of `network`, named hidden1, hidden2,
/// ... All guarantees of train() hold for the result.
Dataset apply_frozen_layers(const Network& network, const Dataset& data,
                            const Control& control = {});

/// The result of train_all_layers(). No outcome implies anything about separability.
struct NetworkTraining : TrainingTermination {
  Network network;       ///< The final network.
  bool stalled = false;  ///< Whether the run cycled because no misclassified row changes a weight.
};

/// Trains every layer of a step network with one output. On a misclassified row, each active unit
/// and the output unit get the perceptron update on their own inputs. `options.fixed_threshold`
/// sets the output threshold and freezes all thresholds. Throws InputError if `options` has initial
/// units, an observer, `bound` or `race`.
NetworkTraining train_all_layers(const Network& network, const Matrix& features,
                                 const Labels& labels, const TrainingOptions& options = {},
                                 const Control& control = {});

/// A run and its options, for Answer and explain().
struct NetworkTrainingReport {
  TrainingOptions options;  ///< The options of the run.
  NetworkTraining result;   ///< The result of the run.
};

}  // namespace percert::inline perceptron_module
