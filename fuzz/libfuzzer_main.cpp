// libFuzzer entry points: percert-fuzz --target=NAME [libFuzzer options] [DIRECTORY or FILE]...
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <random>

#include "targets/targets.hpp"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace {

using Json = nlohmann::ordered_json;

const percert::fuzz::FuzzTarget* selected_target = nullptr;

void collect_json_values(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& child : value) collect_json_values(child, values);
}

/// Mutates one value. Most byte-level mutations would only exercise the JSON parser.
void mutate_json(Json& root, std::minstd_rand& random) {
  constexpr std::array<std::uint64_t, 8> boundary_values{0,  1,          2,          31,
                                                         64, 1ULL << 32, 1ULL << 63, ~0ULL};
  std::vector<Json*> values;
  collect_json_values(root, values);
  Json& value = *values[random() % values.size()];
  const Json source_value = *values[random() % values.size()];
  const auto select_member = [&](auto& container) {
    return std::next(container.begin(), static_cast<long>(random() % container.size()));
  };
  if (random() % 8 == 0 || value.empty()) {
    value = source_value;
  } else if (value.is_structured() && random() % 2 == 0) {
    value.erase(select_member(value));
  } else if (value.is_array()) {
    value.push_back(Json(*select_member(value)));
  } else if (value.is_object() && source_value.is_object() && !source_value.empty()) {
    const auto entry = select_member(source_value);
    value[entry.key()] = entry.value();
  } else if (value.is_boolean()) {
    value = !value.get<bool>();
  } else if (value.is_number_unsigned()) {
    const std::uint64_t base_value =
        random() % 2 == 0 ? value.get<std::uint64_t>() : boundary_values[random() % 8];
    value = base_value + random() % 3 - 1;
  } else if (value.is_string() && random() % 2 == 0) {
    value = (random() % 2 == 0 ? "" : "-") +
            std::to_string(boundary_values[random() % boundary_values.size()]);
  } else if (value.is_string()) {
    auto& text = value.get_ref<std::string&>();
    const std::size_t text_size = text.size();
    text.resize(text_size + 24);
    text.resize(
        LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), text_size, text.size()));
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argument_count, char*** arguments) {
  const std::string_view target_option = *argument_count > 1 ? (*arguments)[1] : "";
  selected_target = &percert::fuzz::find_target(target_option.substr(target_option.find('=') + 1));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  selected_target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  if (!selected_target->takes_json || random() % 4 == 0)
    return LLVMFuzzerMutate(data, size, max_size);
  std::uint8_t* const end = std::find(data, data + size, 0);
  Json json = Json::parse(data, end, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) return LLVMFuzzerMutate(data, size, max_size);
  mutate_json(json, random);
  const std::string text =
      json.dump(-1, ' ', false, Json::error_handler_t::replace).append(end, data + size);
  if (text.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  std::copy(text.begin(), text.end(), data);
  return text.size();
}
