// Writes a Lean file: the required library modules, then one section per result.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "certificate/lean/lean_section.hpp"

namespace percert::inline certificate_module {
namespace {

struct LeanModule {
  std::string_view name, text;
};

constexpr LeanModule lean_modules[] = {
#include "lean_modules.inc"
};

/// Writes module `name` after its imports, skipping those in `written_modules`.
void write_lean_module(std::string_view name, std::set<std::string_view>& written_modules,
                       ExportBuffer& file) {
  constexpr std::string_view import_prefix = "import Percert.";
  if (!written_modules.insert(name).second) return;
  const auto* const lean_module = std::ranges::find(lean_modules, name, &LeanModule::name);
  if (lean_module == std::end(lean_modules)) throw std::logic_error("a Lean module is missing");
  std::string_view text = lean_module->text;
  while (text.starts_with(import_prefix)) {
    const std::size_t line_end = text.find('\n');
    write_lean_module(text.substr(import_prefix.size(), line_end - import_prefix.size()),
                      written_modules, file);
    text.remove_prefix(line_end + 1);
  }
  file << "\n-- Percert/" << name << ".lean\n" << text;
}

}  // namespace

void LeanSection::add_theorem(std::string_view name, std::string_view description,
                              std::string_view signature_and_proof) {
  text << "\n/-- " << description << " -/\ntheorem " << name << " " << signature_and_proof << "\n";
  theorems.emplace_back(name);
  statement += fmt::format("  {}: {}\n", name, description);
}

ExportedFile write_lean_claims(ExportRequest request) {
  const ExportProblem& problem = request.problem;
  ExportBuffer sections;
  std::vector<std::string_view> modules{"Basic", "Data"};  // Definitions first, for readability.
  std::string message;
  const auto write_section = [&](const CertificateKind* kind, const Json& result,
                                 const ExportRows& rows, std::size_t result_number) {
    if (kind == nullptr) {
      message += rows.title + " Undecided: it has no theorem.\n";
      return;
    }
    LeanSection section;
    kind->write_lean_section(result, rows, section);
    const std::string name = result_number == 0 ? "Claim" : fmt::format("Claim{}", result_number);
    sections << "\n-- " << rows.title << "\nnamespace " << name << "\n\n"
             << section.text.release_text() << "\n";
    for (const std::string& theorem : section.theorems) {
      sections << "#print axioms " << theorem << "\n";
    }
    sections << "\nend " << name << "\n";
    modules.insert(modules.end(), section.modules.begin(), section.modules.end());
    message += fmt::format("{} In the namespace {}:\n{}", rows.title, name, section.statement);
  };
  const auto is_supported = [](auto& kind) { return kind.write_lean_section != nullptr; };
  for_each_result(std::move(request), is_supported, write_section);
  message +=
      "Check it with `lean FILE` (Lean 4.33): there must be no error, and no axiom listed\n"
      "but propext, Classical.choice and Quot.sound.\n";

  ExportBuffer file;
  file.append_comment("--", message + "\nRows and theorems are at the end. The features are:");
  for (std::size_t j = 0; j < problem.feature_names.size(); ++j) {
    file << fmt::format("--   {} {:?}\n", j + 1, problem.feature_names[j]);
  }
  file << "\nset_option autoImplicit false\n";
  std::set<std::string_view> written_modules;
  for (const std::string_view name : modules) write_lean_module(name, written_modules, file);
  file << "\nopen Percert\nset_option maxRecDepth 1000000\nset_option maxHeartbeats 0\n"
          "-- One proof at a time, to bound the memory.\nset_option Elab.async false\n"
       << sections.release_text();
  return {file.release_text(), message};
}

}  // namespace percert::inline certificate_module
