// Incremental writer of the network format.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/json.hpp"
#include "percert/io/device_model.hpp"

namespace percert::inline formats_module {

inline constexpr std::string_view network_format = "percert-network";
inline constexpr std::size_t network_version = 1;

/// Returns all keys of the network format except `layers`.
Json make_model_header(const Model& model, const std::optional<DeviceInputs>& device);

class NetworkWriter {
 public:
  /// Writes all of `model` except its layers.
  NetworkWriter(const Model& model, OutputFile& file, const Control& control,
                const std::optional<DeviceInputs>& device = std::nullopt);

  void begin_layer();

  template <class Number>
  void add_unit(const std::vector<Number>& weights, const Number& threshold) {
    std::string weight_list;
    for (const Number& weight : weights) {
      using percert::to_string, std::to_string;
      weight_list.append(weight_list.empty() ? "\"" : ",\"").append(to_string(weight)).append("\"");
    }
    add_unit(weight_list, Rational(threshold));
  }

  void commit_file();

 private:
  void add_unit(std::string_view weights, const Rational& threshold);

  OutputFile& file_;
  const Control& control_;
  std::size_t layer_count_ = 0;
  std::size_t unit_count_ = 0;
};

}  // namespace percert::inline formats_module
