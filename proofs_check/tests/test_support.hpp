// Each test edits one of the valid certificates in certificates/ and checks the verdict.
#pragma once

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "percert_check/check.hpp"

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

using Json = nlohmann::json;
using percert_check::check_certificate;
using percert_check::Report;
using percert_check::Status;

inline std::string get_example_path(const std::string& name) {
  return PERCERT_CHECK_EXAMPLES "/" + name + ".json";
}

inline Json load_example(const std::string& name) {
  return Json::parse(std::ifstream(get_example_path(name)));
}

// `edits` are the members of a JSON object, with ' for ". A key is a path, and null removes it.
inline Json apply_edits(Json certificate, std::string edits) {
  std::replace(edits.begin(), edits.end(), '\'', '"');
  const Json changes = Json::parse("{" + edits + "}");
  for (const auto& change : changes.items()) {
    const Json::json_pointer path("/" + change.key());
    if (change.value().is_null()) {
      REQUIRE(certificate.at(path.parent_pointer()).erase(path.back()) == 1);
    } else {
      certificate[path] = change.value();
    }
  }
  return certificate;
}

inline bool contains_text(const std::string& text, const std::string& expected_text) {
  return text.find(expected_text) != std::string::npos;
}

inline Report expect_status(Status status, const std::string& text,
                            const std::string& expected_text) {
  Report report = check_certificate(text);
  INFO(text.substr(0, 2000) << "\nexpected: " << expected_text << "\ngot: " << report.message);
  CHECK(report.status == status);
  CHECK(contains_text(report.message, expected_text));
  return report;
}

inline Report expect_accepted(const Json& certificate, const std::string& edits,
                              const std::string& claim = "Verified") {
  return expect_status(Status::accepted, apply_edits(certificate, edits).dump(), claim);
}

inline void expect_rejected(const Json& certificate, const std::string& edits,
                            const std::string& rule) {
  expect_status(Status::rejected, apply_edits(certificate, edits).dump(),
                "rule " + rule + (contains_text(rule, ":") ? "" : ":"));
}

inline void expect_unreadable(const Json& certificate, const std::string& edits,
                              const std::string& cause) {
  expect_status(Status::unreadable, apply_edits(certificate, edits).dump(), cause);
}
