"""Write a C++ file that defines treeatlas::assets::NAME as the joined text of some files."""

import argparse
import base64
import gzip
from pathlib import Path

TEMPLATE = """#include <string_view>
namespace treeatlas::assets {{
using namespace std::string_view_literals;
extern const std::string_view {name} = R"asset({text})asset"sv;
}}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--gzip", action="store_true", help="gzip the text and encode in base 64")
    args = parser.parse_args()
    data = b"\n".join(path.read_bytes() for path in args.files)
    if args.gzip:
        data = base64.b64encode(gzip.compress(data, mtime=0))
    args.output.write_text(TEMPLATE.format(name=args.name, text=data.decode()), encoding="utf-8")


if __name__ == "__main__":
    main()
