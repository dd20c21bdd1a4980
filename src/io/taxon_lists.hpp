#pragma once

// The lists that give names to numbered leaves: NEXUS's TAXA blocks, and the rows of a NEXUS or TNT
// matrix.

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "io/lexer.hpp"
#include "io/matrix_rows.hpp"
#include "io/statements.hpp"
#include "treeatlas/tree/taxa.hpp"

namespace treeatlas {

/// Names as written, quotes included.
using TaxonList = std::vector<std::string>;

/// Tokens that stand for names.
struct Translation {
  /// As written, quotes included.
  std::unordered_map<std::string, std::string> names;
  /// Every name that the table or list has.
  Taxa listed;
  /// The list of taxa that a translate table belongs to, if any.
  std::shared_ptr<const Translation> block;
  /// If not empty, why a leaf's number cannot be looked up, and the remedy.
  std::string doubt;

  /// False if the key has a name already.
  bool add(std::string key, std::string_view written);
  bool lists(std::string_view name) const;
};

/// The `taxa` under their numbers, which start at `first`.
std::shared_ptr<const Translation> numbered_from(std::size_t first, const TaxonList& taxa);
/// A translation under which a numbered leaf is an error, for this reason.
std::shared_ptr<const Translation> numbers_in_doubt(std::string reason);

/// Throws `InputError` if a list of taxa at this place has too many.
void check_taxon_count(std::size_t taxa, const std::string& file, std::size_t line);

/// The rows of TNT's `xread 'title' CHARACTERS TAXA` matrix. `words` follow the keyword.
TaxonList read_xread(const Statement& statement, Words words, const std::string& file);

/// The first word of a NEXUS command, after "#NEXUS" and any lines that start with '#'.
std::string_view take_command(Words& words);

/// Throws `InputError` for a command's `word` that holds a no-break space, since a command that is
/// not recognised would be skipped.
void check_command(std::string_view word, const Statement& statement, const std::string& file);

/// Follows the blocks of a NEXUS file, and keeps the lists of taxa that they give.
class NexusTaxa {
 public:
  explicit NexusTaxa(std::string file) : file_(std::move(file)) {}

  /// Takes every command. The `words` follow its first `word`.
  void read(std::string_view word, const Statement& statement, Words words);
  /// In lower case; empty between blocks.
  const std::string& block() const { return block_; }
  /// The list that the current TREES block counts into, or null if the file has none.
  const std::shared_ptr<const Translation>& current() const { return current_; }
  /// The rows of the last matrix, or else the last list of taxa.
  const TaxonList& rows() const { return rows_; }

 private:
  void begin(std::string block);
  void read_labels(const Statement& statement, Words words);
  void read_matrix(const Statement& statement, Words words);
  void read_link(const Statement& statement, Words words);
  void add_list(std::shared_ptr<const Translation> list);

  std::string file_;
  std::string block_;
  std::string title_;
  /// Of the current block's DIMENSIONS and FORMAT.
  DeclaredMatrix declared_;
  bool block_has_list_ = false;
  std::map<std::string, std::shared_ptr<const Translation>> titled_;
  std::shared_ptr<const Translation> latest_;
  std::shared_ptr<const Translation> current_;
  /// The TAXA blocks since the last TREES block, and whether they differ.
  std::size_t new_blocks_ = 0;
  bool has_rival_lists_ = false;
  TaxonList rows_;
};

/// The taxa of a TNT or NEXUS matrix file, in the order of its rows.
TaxonList read_taxon_list(const std::string& path, const Context& context);

}  // namespace treeatlas
