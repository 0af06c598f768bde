#include "percert/report/claims.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "command/command.hpp"

namespace percert::inline claims_module {
namespace {

class ClaimsCommand final : public Command {
  void declare_options(OptionBinder& options) override {
    options.add_text_array("NAME", names_,
                           fmt::format("Default: all of {}", fmt::join(get_claim_names(), ", ")));
  }

  ExitCode run(CommandContext& context) override {
    auto& claims = context.retain_value(std::vector<TextbookClaim>());
    for (const std::string& name : names_.empty() ? get_claim_names() : names_) {
      claims.push_back(examine_claim(name, context.get_seed(), context.get_control()));
    }
    context.report_result([&] { return explain(claims); },
                          [&, seconds = context.take_elapsed_seconds()] {
                            return format_answer_json(claims, seconds);
                          });
    const auto undecided_count =
        std::ranges::count(claims, SearchVerdict::undecided, &TextbookClaim::verdict);
    return undecided_count == 0 ? ExitCode::answered : ExitCode::undecided;
  }

  std::vector<std::string> names_;
};

}  // namespace

CommandEntry make_claims_entry() {
  return {"claims",
          "Find counterexamples to common textbook claims",
          "percert claims equal-weights",
          make_command<ClaimsCommand>,
          {"numbers"},
          {"numbers"}};
}

}  // namespace percert::inline claims_module
