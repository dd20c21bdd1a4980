#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tree/spread.hpp"
#include "treeatlas/tree/tree.hpp"

namespace treeatlas {

/// An annotation whose values are states, such as hosts or countries.
struct Trait {
  std::string name;
  /// The commonest first, and in alphabetical order where they tie.
  std::vector<std::string> states;
  /// Among the trees that give the node a state.
  std::vector<double> probabilities;

  /// How many states tie for the commonest.
  std::size_t modes() const;
  /// Those states joined by "+", and their probability together, as TreeAnnotator has them.
  std::string mode() const;
  double mode_probability() const;
};

struct AnnotationSummary {
  /// In order of first appearance. Those of x={1,2} are x1 and x2.
  std::vector<std::pair<std::string, Spread>> numbers;
  std::vector<Trait> traits;
  /// The keys that had values which are in neither.
  std::vector<std::string> left_out;
};

struct AnnotationRules {
  /// Keys whose numbers are states.
  std::span<const std::string> discrete;
  /// The summary writes `date` itself.
  bool writes_dates = false;
  bool weights_differ = false;
};

/// The annotations that many trees give one node.
class AnnotationSample {
 public:
  explicit AnnotationSample(const AnnotationRules& rules) : rules_(&rules) {}

  void add(const NodeNote& note, double weight, std::vector<Annotation>& scratch);
  /// How many numbers it holds. States are only counted.
  std::size_t size() const { return size_; }
  AnnotationSummary summary() const;

 private:
  struct Series {
    std::string key;
    /// Its place in a list of numbers from 1, or 0 for a lone value.
    std::size_t item = 0;
    bool is_discrete = false;
    /// Nothing of it is kept.
    bool is_dropped = false;
    /// Some value could not be kept.
    bool has_gaps = false;
    std::vector<double> values;
    std::vector<double> weights;
    std::vector<std::pair<std::string, double>> states;

    void count(std::string_view state, double weight);
    Trait as_trait() const;
  };

  void add(const Annotation& annotation, double weight);
  void add_list(const Annotation& annotation, double weight);
  void push(Series& series, double value, double weight);
  Series& series(std::string_view key, std::size_t item);

  const AnnotationRules* rules_;
  std::vector<Series> series_;
  std::size_t last_ = 0;
  std::size_t size_ = 0;
};

}  // namespace treeatlas
