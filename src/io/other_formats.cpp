#include "io/other_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/codec.hpp"
#include "io/lexer.hpp"
#include "treeatlas/base/error.hpp"

namespace treeatlas {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
  /// What a file starts with, and what else is near its start. XML and JSON have many openings,
  /// for which `kXml` and `kJson` stand.
  std::string_view mark;
  std::string_view holds;
  std::string_view name;
  std::string_view remedy;
};

constexpr std::string_view kXml = "<?xml";
constexpr std::string_view kJson = "{\"";
constexpr std::string_view kZip = "PK\3\4";
constexpr std::string_view kTar = "ustar\0"sv;

constexpr std::string_view kSaveSheet = "save the sheet as \"CSV UTF-8\"";
constexpr std::string_view kUnpack = "unpack it, and give the files inside";
constexpr std::string_view kSaveText = "save it as plain UTF-8 text";
constexpr std::string_view kExport = "export trees from it as Newick, or a table as CSV";
constexpr std::string_view kExportFromR =
    "load it in R, and write trees with ape::write.tree or a table with write.csv";
constexpr std::string_view kGiveSource =
    "give the file of trees or the table that it was made from";

/// The first that fits is taken.
constexpr auto kOtherFormats = std::to_array<OtherFormat>({
    {kZip, "xl/work", "an Excel workbook (xlsx)", kSaveSheet},
    {kZip, "opendocument.spreadsheet", "an OpenDocument spreadsheet (ods)", kSaveSheet},
    {kZip, "Index/Document.iwa", "a Numbers or Pages document", kExport},
    {kZip, "word/document", "a Word document (docx)", kSaveText},
    {kZip, "\x93NUMPY", "a NumPy archive (npz)", "save the one array with numpy.save"},
    {kZip, "", "a zip archive", kUnpack},
    {kTar, "", "a tar archive", kUnpack},
    {"7z\xBC\xAF", "", "a 7z archive", kUnpack},
    {"Rar!\x1A", "", "a RAR archive", kUnpack},
    {"\x04\x22\x4D\x18", "", "LZ4 data", "decompress it first"},
    {"\xD0\xCF\x11\xE0", "", "an old Excel or Word file (xls or doc)",
     "save a sheet as \"CSV UTF-8\", or trees as plain text"},
    {"X\n\0\0\0"sv, "", "an R object (RDS)", kExportFromR},
    {"RDX2\n", "", "an R workspace (RData)", kExportFromR},
    {"RDX3\n", "", "an R workspace (RData)", kExportFromR},
    {"\x80\x04\x95", "", "a Python pickle", kExport},
    {"\x80\x05\x95", "", "a Python pickle", kExport},
    {"\x89KAS", "", "a tskit tree sequence", "write its trees with tskit's write_nexus"},
    {"\x89HDF", "", "HDF5", kExport},
    {"PAR1\x15", "", "Parquet", kExport},
    {"ARROW1\0"sv, "", "Feather", kExport},
    {"SQLite format 3", "", "an SQLite database", kExport},
    {"\x93NUMPY", "", "a NumPy array (npy)", "give it where a matrix of distances is taken"},
    {"%PDF-", "", "a PDF document", kGiveSource},
    {"\x89PNG", "", "a PNG image", kGiveSource},
    {"{\\rtf", "", "rich text (RTF)", kSaveText},
    {"\xFF\xFE", "", "UTF-16 (not UTF-8)", kSaveText},
    {"\xFE\xFF", "", "UTF-16 (not UTF-8)", kSaveText},
    {"version https://git-lfs", "", "a Git LFS pointer", "fetch the file with 'git lfs pull'"},
    {kXml, "<phyloxml", "phyloXML", "convert it to Newick, as Biopython's Phylo.convert does"},
    {kXml, "nexml", "NeXML", "convert it to Newick or NEXUS, as DendroPy does"},
    {kXml, "<beast", "BEAST XML",
     "give the .trees or .log file that BEAST writes when it runs this"},
    {kXml, "<Workbook", "an Excel workbook (XML)", kSaveSheet},
    {kXml, "<html", "a web page (HTML)", "if it is a download, fetch the raw file instead"},
    {kXml, "<svg", "an SVG image", kGiveSource},
    {kXml, "", "XML", kExport},
    {kJson, "\"node_attrs\"", "Auspice JSON",
     "open it in Auspice, and download the tree as Newick"},
    {kJson, "\"placements\"", "jplace JSON", kExport},
    {kJson, "", "JSON", kExport},
});

bool opens_xml(std::string_view text) {
  const std::string start = lower_case(text.substr(0, 16));
  return std::ranges::any_of(
      std::array{"<?xml", "<!doctype", "<!--", "<phyloxml", "<nex", "<beast", "<html", "<svg"},
      [&](const char* opening) { return start.starts_with(opening); });
}

bool opens_json(std::string_view text) {
  if (!text.starts_with('{') && !text.starts_with('[')) return false;
  const std::string_view inside = trim(text.substr(1));
  if (text.starts_with('{')) return inside.starts_with('"');
  // A comment in Newick starts with a bracket too, but trees follow it.
  return inside.find_first_of("{[\"") == 0 && comment_length(text) >= text.size();
}

/// The start of the file, as `OtherFormat::mark` would have it.
std::string_view mark_of(std::string_view start) {
  constexpr std::size_t kTarMarkPlace = 257;
  const std::string_view later = start.substr(std::min(start.size(), kTarMarkPlace));
  if (later.starts_with(kTar) || later.starts_with("ustar  \0"sv)) return kTar;
  if (opens_xml(trim(start))) return kXml;
  return opens_json(trim(start)) ? kJson : start;
}

}  // namespace

void refuse_other_format(const std::string& file, std::string_view start) {
  if (compression_of_content(start) != nullptr)
    throw InputError({file}, "this was compressed twice; decompress it once");
  const std::string_view mark = mark_of(start);
  for (const OtherFormat& format : kOtherFormats) {
    if (!mark.starts_with(format.mark) || start.find(format.holds) == std::string_view::npos)
      continue;
    throw InputError(
        {file}, fmt::format("this is {}, which is not read here; {}", format.name, format.remedy));
  }
}

}  // namespace treeatlas
