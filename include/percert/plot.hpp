/// @file
/// Includes the SVG plots of all features.
///
/// Each plot function throws InputError if the results do not match the data. A function with a
/// Control scans the rows, and throws Stopped at a limit.
#pragma once

#include "percert/report/adaline.hpp"
#include "percert/report/backprop.hpp"
#include "percert/report/multiclass.hpp"
#include "percert/report/network_plot.hpp"
#include "percert/report/order.hpp"
#include "percert/report/separability.hpp"
#include "percert/report/training.hpp"
#include "percert/report/two_layer.hpp"
