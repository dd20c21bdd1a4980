#include "tree/annotation_sample.hpp"

#include <algorithm>
#include <array>

#include "tree/annotations.hpp"
#include "treeatlas/base/text.hpp"

namespace treeatlas {
namespace {

/// With more at one node, the words are identifiers or free text, and would fill the memory.
constexpr std::size_t kMostStates = 1000;

/// Whether a key is one that a summary writes itself, or only numbers the node.
bool is_reserved(std::string_view key) {
  constexpr std::array<std::string_view, 7> kKeys{
      "height",       "length",           "posterior",       "index",
      "clade_height", "posterior_by_run", "sampled_ancestor"};
  constexpr std::array<std::string_view, 5> kEndings{"_median", "_range", "HPD", ".prob", ".set"};
  return std::ranges::contains(kKeys, key) ||
         std::ranges::any_of(kEndings, [&](std::string_view end) { return key.ends_with(end); });
}

/// Whether a word is how programs print a number that is not finite.
bool is_not_finite(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  return word == "NaN" || word == "nan" || word == "inf" || word == "Inf" || word == "Infinity";
}

/// Whether a state, where the other values are numbers, stands for a missing one.
bool is_no_number(const std::pair<std::string, double>& state) {
  return state.first == "NA" || state.first == "?" || state.first == "null";
}

}  // namespace

std::size_t Trait::modes() const {
  return static_cast<std::size_t>(std::ranges::count(probabilities, probabilities.front()));
}

std::string Trait::mode() const {
  std::string joined = states.front();
  for (const std::string& state : std::span(states).first(modes()).subspan(1))
    joined += '+' + state;
  return joined;
}

double Trait::mode_probability() const {
  return probabilities.front() * static_cast<double>(modes());
}

void AnnotationSample::Series::count(std::string_view state, double weight) {
  const auto found = std::ranges::find(states, state, &std::pair<std::string, double>::first);
  if (found != states.end()) {
    found->second += weight;
  } else if (states.size() < kMostStates) {
    states.emplace_back(state, weight);
  } else {
    is_dropped = true;
  }
}

Trait AnnotationSample::Series::as_trait() const {
  auto sorted = states;
  std::ranges::sort(sorted, {}, [](const auto& state) {
    return std::pair(-state.second, std::string_view(state.first));
  });
  double total = 0;
  for (const auto& [state, weight] : sorted) total += weight;
  Trait trait{key};
  for (const auto& [state, weight] : sorted) {
    trait.states.push_back(state);
    trait.probabilities.push_back(weight / total);
  }
  return trait;
}

void AnnotationSample::add(const NodeNote& note, double weight, std::vector<Annotation>& scratch) {
  scratch.clear();
  read_every_annotation(note.node_comments, scratch);
  read_every_annotation(note.edge_comments, scratch);
  for (const Annotation& annotation : scratch) add(annotation, weight);
}

void AnnotationSample::add(const Annotation& annotation, double weight) {
  const std::string_view text = annotation.value;
  if (text.starts_with('{') && text.ends_with('}')) return add_list(annotation, weight);
  Series& own = series(annotation.key, 0);
  if (own.is_dropped) return;
  if (const auto value = own.is_discrete ? std::nullopt : parse_number(text)) {
    push(own, *value, weight);
  } else if (text.empty() || is_not_finite(text)) {
    own.has_gaps = true;
  } else {
    own.count(without_quotes(text), rules_->weights_differ ? weight : 1);
  }
}

void AnnotationSample::add_list(const Annotation& annotation, double weight) {
  const std::string_view inside = annotation.value.substr(1, annotation.value.size() - 2);
  std::vector<double> values;
  for (const std::string_view item : split(inside, ",")) {
    const auto value = parse_number(trim(item));
    if (!value) {
      series(annotation.key, 0).has_gaps = true;
      return;
    }
    values.push_back(*value);
  }
  for (std::size_t i = 0; i < values.size(); ++i)
    push(series(annotation.key, i + 1), values[i], weight);
}

void AnnotationSample::push(Series& series, double value, double weight) {
  if (series.is_dropped) return;
  series.values.push_back(value);
  if (rules_->weights_differ) series.weights.push_back(weight);
  ++size_;
}

AnnotationSample::Series& AnnotationSample::series(std::string_view key, std::size_t item) {
  // The search starts after the last one found, since every tree lists them in one order.
  for (std::size_t tried = 0; tried < series_.size(); ++tried) {
    last_ = last_ + 1 < series_.size() ? last_ + 1 : 0;
    if (series_[last_].item == item && series_[last_].key == key) return series_[last_];
  }
  last_ = series_.size();
  return series_.emplace_back(
      Series{.key = std::string(key),
             .item = item,
             .is_discrete = std::ranges::contains(rules_->discrete, key),
             .is_dropped = is_reserved(key) || (rules_->writes_dates && key == "date")});
}

AnnotationSummary AnnotationSample::summary() const {
  AnnotationSummary summary;
  for (const Series& series : series_) {
    const bool is_numeric =
        !series.values.empty() && std::ranges::all_of(series.states, is_no_number);
    bool is_whole = !series.is_dropped && !series.has_gaps;
    if (!series.is_dropped && is_numeric) {
      summary.numbers.emplace_back(
          series.key + (series.item > 0 ? std::to_string(series.item) : ""),
          spread_of(series.values, series.weights));
      is_whole = is_whole && series.states.empty();
    } else if (!series.is_dropped && !series.states.empty()) {
      // Among words, a number is one more state.
      Series words = series;
      for (std::size_t i = 0; i < series.values.size(); ++i) {
        std::string state;
        append_number(state, series.values[i]);
        words.count(state, series.weights.empty() ? 1 : series.weights[i]);
      }
      if (!words.is_dropped) summary.traits.push_back(words.as_trait());
      is_whole = is_whole && !words.is_dropped;
    }
    if (!is_whole) summary.left_out.push_back(series.key);
  }
  return summary;
}

}  // namespace treeatlas
