#include <fmt/core.h>

#include <memory>
#include <optional>

#include "commands/dist/explain_distances.hpp"
#include "commands/dist/net_document.hpp"
#include "commands/dist/write_distances.hpp"
#include "commands/endings.hpp"
#include "commands/ranks.hpp"
#include "commands/shared_options.hpp"
#include "points/tree_space.hpp"
#include "tree/rooting.hpp"

namespace treeatlas::commands {
namespace {

constexpr std::size_t kMostRelabellings = 10'000'000;
constexpr std::size_t kMostSteps = 100'000;

struct Arguments {
  TreeInput input{.keep_zero_edges = true};
  MetricChoice metric;
  std::vector<std::string> against;
  std::optional<std::string> positions;
  std::size_t relabellings = 0;
  bool matching = false;
  std::size_t geodesic_steps = 0;
  bool bounds = false;
  NetOptions net;
  bool write_net = false;
  std::optional<MatrixFormat> format;
  std::optional<double> checkpoint_after;
  bool no_checkpoint = false;

  bool wants_bounds() const { return bounds || net.points > 0; }
  /// How many of the options that write something other than a matrix are given.
  int other_outputs() const {
    return int{matching} + int{relabellings > 0} + int{geodesic_steps > 0} + int{wants_bounds()};
  }
};

void check_usage(const Arguments& arguments, const Destination& output) {
  const bool has_against = !arguments.against.empty();
  const auto refuse_if = [](bool wrong, const char* message) {
    if (wrong) throw InputError(message);
  };
  refuse_if(output.json && arguments.format, "give --format or --json, not both");
  refuse_if((arguments.format == MatrixFormat::kPhylip ||
             arguments.format == MatrixFormat::kRelaxedPhylip) &&
                has_against,
            "PHYLIP's format holds only square matrices; with --against use square, long or npy");
  refuse_if(arguments.relabellings > 0 && !has_against,
            "--relabel needs --against FILE, the trees whose names are to be shuffled");
  refuse_if(arguments.wants_bounds() && has_against,
            "--bounds is for all pairs of one list; give both files as input");
  refuse_if(arguments.other_outputs() > 1,
            "give only one of --relabel, --matching, --geodesic and --bounds");
  refuse_if(arguments.other_outputs() > 0 &&
                arguments.format.value_or(MatrixFormat::kLong) != MatrixFormat::kLong,
            "--relabel, --matching, --geodesic and --bounds have formats of their own; leave out "
            "--format");
  refuse_if(arguments.checkpoint_after && arguments.no_checkpoint,
            "give --checkpoint-after or --no-checkpoint, not both");
  refuse_if(arguments.checkpoint_after && (output.path.empty() || output.path == "-"),
            "--checkpoint-after needs -o FILE, beside which the checkpoint is kept");
  if (output.json || arguments.other_outputs() > 0) refuse_npy_name(output.path);
}

/// The trees to compare, of which the first `rows` are not from --against.
struct Selection {
  TreeSet trees;
  std::size_t rows;
};

Selection select_trees(const Arguments& arguments, const TreeInput& input, const Context& context) {
  TreeSet all = load_trees(input, context);
  const std::size_t rows = all.count_in_files(arguments.input.paths.size());
  if (!arguments.positions) return {std::move(all), rows};
  Selection chosen{all.subset(parse_positions(*arguments.positions, rows)), 0};
  chosen.rows = chosen.trees.size();
  for (std::size_t i = rows; i < all.size(); ++i) chosen.trees.add(all[i], all.info(i));
  return chosen;
}

void write_as_asked(const Arguments& arguments, const Selection& selection,
                    const Invocation& invocation, OutputFile& out) {
  const MatrixFormat usual =
      is_named_like_npy(invocation.output.path) ? MatrixFormat::kNpy : MatrixFormat::kSquare;
  DistanceOutput output{.format = arguments.format.value_or(usual), .team = invocation.team};
  if (arguments.checkpoint_after || arguments.no_checkpoint)
    output.checkpoint_after = arguments.checkpoint_after;
  if (invocation.output.json) {
    const std::vector<std::string> names = selection.trees.names();
    output.format = MatrixFormat::kJson;
    output.before =
        open_matrix_json(arguments.metric, approximation_of(arguments.metric, selection.trees),
                         std::span(names).first(selection.rows),
                         std::span(names).subspan(arguments.against.empty() ? 0 : selection.rows),
                         invocation.provenance);
    output.after = "\n}\n";
  }
  write_distances(selection.trees, selection.rows, arguments.metric, output, out,
                  invocation.context);
}

LazyMatrix lazy_distances(const std::shared_ptr<const Selection>& selection,
                          const MetricChoice& metric, const Context& context) {
  const std::vector<std::string> names = selection->trees.names();
  const auto first_col = names.begin() + static_cast<std::ptrdiff_t>(selection->rows);
  return {{names.begin(), first_col},
          {first_col, names.end()},
          metric.name,
          [=](std::span<double> out) {
            const auto& [trees, rows] = *selection;
            if (rows == trees.size()) return condensed_distances(trees, metric, out, context);
            distances_against(trees, rows, metric, out, context);
          },
          metric.options.shared_taxa};
}

NamedTable explain(const Arguments& arguments, const Selection& selection,
                   const Invocation& invocation) {
  const MetricChoice& metric = arguments.metric;
  const std::uint64_t seed = invocation.provenance.seed;
  if (arguments.matching) return {"matching", matching_table(selection.trees, metric)};
  if (arguments.wants_bounds()) {
    return {"pairs", projective_bounds(selection.trees, metric,
                                       {arguments.net.points, arguments.net.kappa, seed},
                                       invocation.context)};
  }
  return {"pairs", relabelling_table(selection.trees, selection.rows, metric,
                                     arguments.relabellings, seed, invocation.context)};
}

/// The metric that an option implies, if none is chosen.
std::string implied_metric(const Arguments& arguments) {
  if (arguments.matching) return "cid";
  if (arguments.geodesic_steps > 0) return "bhv";
  return arguments.wants_bounds() ? "projective" : "";
}

Document run(Arguments& arguments, const Invocation& invocation) {
  check_usage(arguments, invocation.output);
  const bool is_helper = invocation.team != nullptr && !invocation.team->leads();
  if (invocation.team != nullptr && arguments.other_outputs() > 0) {
    if (is_helper) return {};
    warn_of_idle_ranks(invocation);
  } else if (invocation.team != nullptr) {
    require_files_for_ranks(invocation);
  }
  TreeInput input = arguments.input;
  input.paths.insert(input.paths.end(), arguments.against.begin(), arguments.against.end());
  const auto selection = share(select_trees(arguments, input, invocation.context));
  if (arguments.metric.name.empty()) arguments.metric.name = implied_metric(arguments);
  arguments.metric =
      settled(arguments.metric, selection->trees,
              arguments.wants_bounds() ? invocation.context.quiet() : invocation.context);
  if (is_helper) {
    const auto& [trees, rows] = *selection;
    help_with_tiles(prepare_pairs(trees, rows, arguments.metric, invocation.context).pairs,
                    *invocation.team, invocation.context);
    return {};
  }
  if (arguments.geodesic_steps > 0) {
    return trees_document(
        with_outgroup_at_base(geodesic_trees(selection->trees, arguments.geodesic_steps,
                                             arguments.metric, invocation.context),
                              input.outgroup),
        invocation);
  }
  if (arguments.write_net) {
    arguments.net.seed = invocation.provenance.seed;
    return net_document(
        embed_epsilon_net(selection->trees, arguments.metric, arguments.net, invocation.context),
        arguments.metric, invocation);
  }
  if (arguments.other_outputs() > 0)
    return table_document(explain(arguments, *selection, invocation), arguments.metric, invocation);
  return {
      .main = Document::Part::kMatrix,
      .is_bare = true,
      .matrix = lazy_distances(selection, arguments.metric, invocation.context),
      .write = [=](OutputFile& out) { write_as_asked(arguments, *selection, invocation, out); }};
}

std::vector<Option> explaining_options(Arguments& arguments) {
  const Scope of_net{"--epsilon-net", [&arguments] { return arguments.net.points > 0; }};
  return {count("--relabel", arguments.relabellings, 1, kMostRelabellings,
                "With --against: is each distance large? Rank it among those to N random "
                "relabellings of the same tree")
              .changing_answer(),
          flag("--matching", arguments.matching,
               "For two trees: list which split was paired with which, and its score")
              .changing_answer(),
          count("--geodesic", arguments.geodesic_steps, 1, kMostSteps,
                "For two trees: write those at N equal steps along their bhv geodesic")
              .changing_answer(),
          flag("--bounds", arguments.bounds,
               "For projective: write a lower and an upper bound for each pair")
              .changing_answer(),
          count("--epsilon-net", arguments.net.points, 1, kMostSteps,
                "And a cross-check, by shortest paths through N random trees")
              .changing_answer(),
          number("--kappa", arguments.net.kappa, between(0, 2),
                 "Link only those of them that are closer than this")
              .by_default("all")
              .only_for(of_net),
          flag("--write-net", arguments.write_net,
               "Write those trees and yours with Euclidean coordinates, and not the pairs")
              .changing_answer()
              .only_for(of_net)};
}

}  // namespace

std::vector<Command> dist_commands() {
  Command command{"dist", "How far apart are these trees?"};
  Arguments& arguments = set_run(command, run);
  command.writes.npy = true;
  command.uses_team = true;
  command.bare = Document::Part::kMatrix;
  add_trees(command, arguments.input);
  add_metric(command, arguments.metric, arguments.input);
  command.add({chosen_trees_option(arguments.positions),
               input_files("--against", Reads::kTrees, arguments.against,
                           "Compare each tree with each of this file's, not with one another")});
  command.add(explaining_options(arguments));
  command.add({one_of("--format", arguments.format,
                      {"square", "long", "phylip", "npy", "relaxed-phylip"}, "Of the matrix")
                   .by_default("square, unless -o ends in .npy")});
  command.add(only_for(
      {"a matrix", [&arguments] { return arguments.other_outputs() == 0; }},
      {number("--checkpoint-after", arguments.checkpoint_after, {0},
              "With -o: after X seconds start saving the work, so that the same command resumes it "
              "if it is stopped")
           .by_default(fmt::format("{}", kUsualCheckpointSeconds)),
       flag("--no-checkpoint", arguments.no_checkpoint, "Neither save the work nor resume it")}));
  return {command};
}

}  // namespace treeatlas::commands
