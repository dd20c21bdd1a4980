"""Write the C++ file that defines treeatlas::embedded_file, which src/present/page.hpp declares."""

import argparse
import base64
import gzip
from pathlib import Path

TEMPLATE = """#include <map>
#include <string_view>
namespace treeatlas {{
using namespace std::string_view_literals;
std::string_view embedded_file(std::string_view path) {{
  static const std::map<std::string_view, std::string_view> files{{{entries}}};
  return files.at(path);
}}
}}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("plotly", type=Path, help='named "plotly", gzipped and in base 64')
    parser.add_argument("root", type=Path, help="the other files are named by their paths from it")
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    texts = {path.relative_to(args.root).as_posix(): path.read_bytes() for path in args.files}
    texts["plotly"] = base64.b64encode(gzip.compress(args.plotly.read_bytes(), mtime=0))
    entries = ",\n".join(
        f'{{"{name}", R"asset({text.decode()})asset"sv}}' for name, text in texts.items()
    )
    args.output.write_text(TEMPLATE.format(entries=entries), encoding="utf-8")


if __name__ == "__main__":
    main()
