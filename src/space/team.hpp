#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace treeatlas {

/// Processes that run one command, such as the ranks of MPI. One leads: it alone writes files and
/// messages. The helpers ask it for work, and leave when their command ends or fails.
class Team {
 public:
  Team() = default;
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  /// With the leader.
  virtual std::size_t size() const = 0;
  virtual bool leads() const = 0;
  /// This process's share of its machine's cores.
  virtual unsigned threads() const = 0;

  /// For a helper, from any thread. The reply is empty if the leader is not serving.
  virtual std::string ask(std::string_view request) = 0;
  /// For the leader: answers requests until every helper has left. If one leaves with an error, it
  /// throws that at once.
  virtual void serve(const std::function<std::string(std::string_view request)>& answer) = 0;
};

}  // namespace treeatlas
