"""Copy the shared libraries that Linux binaries need into a folder, and make them look there."""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

# Every system that the manylinux standard covers has these.
SYSTEM = re.compile(r"ld-|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so")
# conda-forge links Boost.Iostreams to these, of which it calls nothing. ICU alone is over 30 MB.
UNUSED = re.compile(r"libicu|libboost_(random|regex)")


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def licences(library: Path) -> list[Path]:
    """The files that conda or Debian keeps for the package that installed a library."""
    for record in library.parents[1].glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if f"lib/{library.name}" in package["files"]:
            texts = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            return sorted(text for text in texts if text.is_file())
    if not shutil.which("dpkg"):
        return []
    search = ["dpkg", "--search", f"*/{library.name}"]
    owner = subprocess.run(search, capture_output=True, text=True, check=False).stdout
    return list(Path("/usr/share/doc", owner.partition(":")[0]).glob("copyright"))


def do_without_half_floats(library: Path) -> None:
    """Free conda-forge's Highway from the libgcc_s of GCC 12, which older systems lack.

    It takes one function from there, to print 16-bit floats, which treeatlas never has. That call
    becomes one to abort, and the library asks for the first version of libgcc_s instead.
    """
    function = "__extendhfdf2"
    if re.findall(r"(\w+)@GCC_12", output("nm", "--dynamic", library)) != [function]:
        return
    data = library.read_bytes()
    # A version is recorded by its name and by ELF's hash of that name.
    hashes = (0x0241A680).to_bytes(4, "little"), (0x0B792650).to_bytes(4, "little")
    for new, old in ((b"GCC_12.0.0", b"GCC_3.0\0\0\0"), hashes):
        if data.count(new) != 1:
            raise SystemExit(f"{library} does not record GCC_12.0.0 just once")
        data = data.replace(new, old)
    library.write_bytes(data)
    output("patchelf", "--clear-symbol-version", function, library)
    with tempfile.NamedTemporaryFile("w", buffering=1) as renaming:
        print(function, "abort", file=renaming)
        output("patchelf", "--rename-dynamic-symbols", renaming.name, library)


def bundle(file: Path, folder: Path, places: dict[str, str]) -> None:
    for name in output("patchelf", "--print-needed", file).split():
        if UNUSED.match(name):
            output("patchelf", "--remove-needed", name, file)
        elif not SYSTEM.match(name):
            # A process loads one library of each name, and other packages bring their own.
            copy = folder / name.replace(".so", "-treeatlas.so", 1)
            output("patchelf", "--replace-needed", name, copy.name, file)
            if not copy.exists():
                shutil.copyfile(places[name], copy)
                output("strip", "--strip-unneeded", copy)
                if name.startswith("libhwy."):
                    do_without_half_floats(copy)
                output("patchelf", "--set-soname", copy.name, copy)
                texts = b"\n".join(text.read_bytes() for text in licences(Path(places[name])))
                if texts:
                    (folder / f"{name}.copyright").write_bytes(texts)
                bundle(copy, folder, places)
    output("patchelf", "--remove-rpath", file)
    # This older kind of search path comes before LD_LIBRARY_PATH, which clusters fill with modules.
    nearby = f"$ORIGIN/{os.path.relpath(folder, file.parent)}"
    output("patchelf", "--force-rpath", "--set-rpath", nearby, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for file in args.files:
        found = re.findall(r"(\S+) => (.+) \(0x", output("ldd", file))
        bundle(file, args.folder, {name: os.path.normpath(place) for name, place in found})


if __name__ == "__main__":
    main()
