#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>

#include "commands/endings.hpp"
#include "commands/shared_options.hpp"
#include "commands/support/support.hpp"
#include "treeatlas/io/write_trees.hpp"

namespace treeatlas::commands {
namespace {

/// In the order of the choices of --write.
enum class Written : std::uint8_t { kVerdict, kBranches, kGenes, kTree };

struct Arguments {
  TreeInput input = [] {
    TreeInput usual = input_after_burnin();
    usual.read.keep_notes = usual.read.several_tips = usual.keep_zero_edges = true;
    return usual;
  }();
  SupportOptions options;
  std::optional<Written> written;
  std::vector<std::string> labels;
  /// A place among `kStanceNames`.
  std::optional<std::size_t> behind;
};

Written what_to_write(const Arguments& arguments, const Destination& output) {
  if (arguments.written) return *arguments.written;
  if (output.path.empty() || output.path == "-" || output.json)
    return arguments.labels.empty() ? Written::kVerdict : Written::kTree;
  return is_named_like_trees(output.path) || output.path.ends_with("treefile") ||
                 !arguments.labels.empty()
             ? Written::kTree
             : Written::kBranches;
}

void check_outputs(const Arguments& arguments, const Destination& output) {
  const bool has_part = arguments.written || arguments.behind;
  if (arguments.written && arguments.behind) throw InputError("give --write or --behind, not both");
  if (output.json && has_part) throw InputError("give --json without --write or --behind");
  if (!output.prefix.empty() &&
      (has_part || output.json || !output.path.empty() || !output.page.empty())) {
    throw InputError(
        "--prefix writes every result; leave out -o, --json, --html, --write and --behind");
  }
}

TreeSet trees_behind(const BranchSupports& result, std::size_t stance, const Context& context) {
  const TreeSet& trees = result.trees;
  std::vector<Index> kept = all_indices(trees.size());
  std::erase_if(kept, [&](Index tree) {
    return stance_name(result, tree, result.chosen) != kStanceNames[stance];
  });
  if (kept.empty()) {
    throw InputError(
        fmt::format("no tree is behind {} at branch {}; --write genes says what each has",
                    kStanceNames[stance], result.chosen + 1));
  }
  context.notice(fmt::format("{} of the {} trees are behind {} at branch {}", kept.size(),
                             trees.size(), kStanceNames[stance], result.chosen + 1));
  return trees.subset(kept);
}

Document run(Arguments& arguments, const Invocation& invocation) {
  const TreeInput& input = arguments.input;
  SupportOptions& options = arguments.options;
  options.reference.outgroup = input.outgroup;
  options.reference.prune |= !input.drop_taxa.empty() || !input.keep_taxa.empty();
  const TreeSet trees = load_trees(input, invocation.context);
  const auto result = share(score_branches(trees, options, invocation.context));
  Document document{.verdict = verdict(*result),
                    .tables = tables(*result),
                    .json = lazy_json(result, invocation),
                    .html = lazy_page(result, invocation),
                    .figures = [result] { return figures(*result); }};
  if (arguments.behind) {
    document.main = Document::Part::kTrees;
    document.trees = trees_behind(*result, *arguments.behind, invocation.context);
    return document;
  }
  const Destination& output = invocation.output;
  const std::vector<std::string> labels =
      arguments.labels.empty() ? leading_measures(result->kind.kind) : arguments.labels;
  document.trees = annotated_reference(*result, labels, is_named_like_nexus(output.path));
  const Written written = what_to_write(arguments, output);
  if (written == Written::kTree) {
    document.main = Document::Part::kTrees;
  } else if (written != Written::kVerdict) {
    document.main = Document::Part::kTable;
    document.main_table = written == Written::kBranches ? "branches" : "genes";
  }
  return document;
}

Option label_option(std::vector<std::string>& labels) {
  Option option{"--label",
                Type::kText,
                "MEASURE,...",
                "The columns of the table of branches that label the tree, with slashes between",
                [&labels](const std::string& list) {
                  const std::vector<std::string> names = measure_names();
                  for (const std::string& item : parse_list("--label", list))
                    labels.push_back(names[parse_choice("--label", item, names)]);
                },
                "concordance,local_posterior for genes, frequency,transfer for bootstraps, and "
                "frequency for a posterior"};
  option.is_list = true;
  return option;
}

std::vector<Option> scoring_options(SupportOptions& options) {
  return {input_file("--tree", Reads::kTrees, options.reference.path, "The tree to score")
              .by_default("the quartet median of genes, or else the greedy consensus"),
          flag("--prune", options.reference.prune, "Take out of it the taxa that no tree has")
              .only_for({"--tree", [&options] { return !options.reference.path.empty(); }}),
          one_of("--kind", options.kind, {kTreeKindNames.begin(), kTreeKindNames.end()},
                 "What the trees are, which decides the measures that lead")
              .by_default("what their file and their lengths suggest"),
          flag("--unlinked", options.unlinked,
               "Test the genes as independent, even if neighbours in the file are alike"),
          input_files("--meta", Reads::kTable, options.covariates.meta,
                      "A table of covariates, joined by tree or file name"),
          text("--branch", "N|TAXA", options.branch,
               "Tell of this branch, and of each tree's stance on it: its number, or taxa between "
               "commas for the smallest clade that holds them")
              .with(&Option::type, Type::kNumberOrText)
              .with(&Option::is_list, true)};
}

}  // namespace

std::vector<Command> support_commands() {
  Command command{"support", "How do the trees support each branch of this one?"};
  Arguments& arguments = set_run(command, run);
  Destination& output = command.invocation->output;
  command.seeds = {&arguments.options.reference.seed};
  add_trees(command, arguments.input);
  command.add(scoring_options(arguments.options));
  command.add({
      one_of("--behind", arguments.behind, {kStanceNames.begin(), kStanceNames.end()},
             "Write the trees that take this stance on that branch")
          .only_for({"--branch", [&arguments] { return !arguments.options.branch.empty(); }}),
      one_of("--write", arguments.written, {"verdict", "branches", "genes", "tree"},
             "The main result, where the branches and the genes are tables")
          .by_default("the tree for a file named like one, the branches for any other file, and "
                      "otherwise the verdict"),
      label_option(arguments.labels),
      output_path("--figure", "FILE", output.figure,
                  "Also draw the tree with a pie on each branch, as SVG"),
      output_path("--html", "FILE", output.page,
                  "Also write a page with that, the table, and the trees behind each rival"),
  });
  command.writes.figures = true;
  command.writes.first_figure = "support";
  command.writes.endings = [] {
    return std::vector<std::string>{"branches.tsv", "genes.tsv", "nwk"};
  };
  command.reconcile = [&arguments, &output] { check_outputs(arguments, output); };
  return {command};
}

}  // namespace treeatlas::commands
