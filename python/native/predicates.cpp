#include "native/predicates.hpp"

#include "native/gil.hpp"
#include "percert/sample_search.hpp"

namespace percert::python {
namespace {

/// Runs `action` with the GIL from a search that released it, and rethrows its exception.
void call_with_gil(const std::function<void()>& action) {
  std::exception_ptr caught_exception;
  std::optional<pybind11::gil_scoped_acquire> gil;
  run_shutdown_safe([&] { gil.emplace(); });
  run_shutdown_safe([&] {
    try {
      action();
    } catch (const std::exception&) {
      caught_exception = std::current_exception();
    }
  });
  if (caught_exception) std::rethrow_exception(caught_exception);
}

/// The argument of a predicate. Python may keep it after `candidate` is destroyed.
struct BorrowedCandidate {
  const Candidate* candidate;
  TruthTable table;
  /// The library's exception, recorded so that it is rethrown after the predicate returns.
  std::string undecided_reason = "the predicate returned None";
  std::optional<StopReason> stop_reason = {};

  template <class Query>
  auto run_query(const Query& query) {
    if (candidate == nullptr) {
      throw std::runtime_error(
          "a function's properties are available only while the predicate runs on it");
    }
    try {
      return query(*candidate);
    } catch (const UndecidedProperty& error) {
      undecided_reason = error.what();
      throw;
    } catch (const Stopped& error) {
      stop_reason = error.get_reason();
      throw;
    }
  }
};

bool evaluate_predicate(pybind11::handle predicate, const Candidate& candidate) {
  bool is_satisfied = false;
  call_with_gil([&] {
    const pybind11::object object =
        pybind11::cast(BorrowedCandidate{&candidate, candidate.table()});
    auto& candidate_ref = object.cast<BorrowedCandidate&>();
    const auto verdict = pybind11::reinterpret_steal<pybind11::object>(
        PyObject_CallOneArg(predicate.ptr(), object.ptr()));
    candidate_ref.candidate = nullptr;
    if (!verdict) throw pybind11::error_already_set();
    if (candidate_ref.stop_reason) throw Stopped(*candidate_ref.stop_reason);
    if (verdict.is_none()) throw UndecidedProperty(candidate_ref.undecided_reason);
    is_satisfied = verdict.cast<bool>();
  });
  return is_satisfied;
}

pybind11::tuple convert_sample_to_tuple(const SmallSample& sample) {
  pybind11::list rows;
  for (const std::vector<Rational>& row : sample.rows) {
    pybind11::list cells;
    for (const Rational& cell : row) cells.append(to_string(cell));
    rows.append(cells);
  }
  return pybind11::make_tuple(
      rows, pybind11::bytes(std::string(sample.labels.begin(), sample.labels.end())));
}

/// The keys of `arguments` are "time_limit" and the fields of SampleSpace and SampleSearchOptions.
pybind11::dict search_samples(pybind11::handle predicate, const pybind11::dict& arguments) {
  const auto get_count = [&](const char* key) { return arguments[key].cast<std::uint64_t>(); };
  SampleSpace space{{},
                    get_count("max_rows"),
                    get_count("max_columns"),
                    get_count("min_rows"),
                    get_count("min_columns"),
                    arguments["both_classes"].cast<bool>()};
  for (const pybind11::handle value : arguments["values"]) {
    space.values.push_back(parse_number(value.cast<std::string>()));
  }
  const SampleSearchOptions options{get_count("samples_in_order"), get_count("random_samples"),
                                    get_count("seed"), arguments["row_order_matters"].cast<bool>()};
  const auto time_limit = arguments["time_limit"].cast<double>();
  const auto evaluate_sample = [predicate](const SmallSample& sample) {
    std::optional<bool> is_satisfied;
    call_with_gil([&] {
      const pybind11::object verdict = predicate(*convert_sample_to_tuple(sample));
      if (!verdict.is_none()) is_satisfied = verdict.cast<bool>();
    });
    return is_satisfied;
  };
  SampleRefutation result;
  run_without_gil([&](const Control& control) {
    result = refute_on_samples(evaluate_sample, space, options, control.within(time_limit));
  });
  pybind11::dict result_dict;
  result_dict["verdict"] = to_string(result.verdict);
  result_dict["counterexample"] = convert_sample_to_tuple(result.counterexample);
  result_dict["smallest"] = result.smallest;
  result_dict["samples"] = result.sample_count;
  result_dict["undecided_samples"] = result.undecided_samples;
  result_dict["stopped"] =
      result.stopped ? pybind11::cast(to_string(*result.stopped)) : pybind11::none();
  result_dict["space"] = to_string(space);
  return result_dict;
}

}  // namespace

Conjecture cast_to_conjecture(pybind11::handle specification) {
  const auto fields = specification.cast<pybind11::tuple>();
  Conjecture conjecture{fields[0].cast<std::string>(), {}};
  const pybind11::handle predicate = fields[1];
  if (predicate.is_none()) return conjecture;
  conjecture.holds = [predicate](const Candidate& candidate) {
    return evaluate_predicate(predicate, candidate);
  };
  for (const pybind11::handle trait : fields[2]) {
    conjecture.traits.push_back(static_cast<Trait>(trait.cast<int>()));
  }
  conjecture.invariance = static_cast<Invariance>(fields[3].cast<int>());
  return conjecture;
}

void bind_predicates(pybind11::module_& module) {
  pybind11::register_local_exception<UndecidedProperty>(module, "Undecided");
  pybind11::class_<BorrowedCandidate>(module, "Candidate")
      .def("get_input_count",
           [](const BorrowedCandidate& candidate_ref) {
             return candidate_ref.table.get_input_count();
           })
      .def("to_hex",
           [](const BorrowedCandidate& candidate_ref) { return candidate_ref.table.hex(); })
      .def("get_boolean_property",
           [](BorrowedCandidate& candidate_ref, std::string_view name, std::uint64_t argument) {
             return candidate_ref.run_query(
                 [&](const Candidate& candidate) { return candidate.is(name, argument); });
           })
      .def("get_integer_property",
           [](BorrowedCandidate& candidate_ref, std::string_view name) -> pybind11::object {
             const auto property_value = candidate_ref.run_query(
                 [&](const Candidate& candidate) { return candidate.number(name); });
             return property_value ? pybind11::cast(*property_value) : pybind11::none();
           });
  module.def("search_samples", search_samples);
}

}  // namespace percert::python
