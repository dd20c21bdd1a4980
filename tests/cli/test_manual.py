"""Follows the manual as a reader would: its commands, quoted answers, pictures and links.

A `console` block is a session. Each line that starts with `$` is run, in one scratch folder for the
page, and the lines below it must be in what it prints. They may be wrapped, may start and end
anywhere, and may have `...` for what is left out between. An `sh` block is not run.
"""

import os
import re
import subprocess
import unittest
from xml.etree import ElementTree

from program import PROGRAM, ROOT, ProgramTest

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md"), ROOT / "examples" / "README.md"])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
STEP = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return BLOCK.sub("", text_of(page))


def steps(page):
    """Each command of the page's sessions, with the output that is quoted for it."""
    sessions = [body for kind, body in BLOCK.findall(text_of(page)) if kind == "console"]
    return [step for session in sessions for step in STEP.findall(session)]


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def resolves(folder, target):
    name, _, anchor = target.partition("#")
    return (folder / name).exists() and (not anchor or anchor in anchors(folder / name))


def labels(picture):
    """A picture's words and numbers. Its coordinates may round otherwise on another processor."""
    return ["".join(text.itertext()) for text in ElementTree.parse(picture).iterfind(".//{*}text")]


class Sessions(ProgramTest):
    def follow(self, command, quoted, folder):
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", command],
            cwd=folder,
            env={**os.environ, "PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}")
        rest = " ".join(done.stdout.split())
        for piece in quoted.split("..."):
            words = " ".join(piece.split())
            self.assertTrue(words in rest, f"{command}\ndoes not say: {words}\n{done.stdout}")
            rest = rest[rest.index(words) + len(words) :]

    def test_each_session_says_and_draws_what_its_page_shows(self):
        pages = [page for page in PAGES if steps(page)]
        self.assertLessEqual(set(DOCS.glob("tutorial-*.md")), set(pages))
        for page in pages:
            with self.subTest(page.name):
                folder = self.folder / page.stem
                folder.mkdir()
                (folder / "examples").symlink_to(ROOT / "examples")
                for command, quoted in steps(page):
                    self.follow(command, quoted, folder)
                # A name that starts with a capital, such as P.html, stands for any.
                named = re.findall(r"`([a-z][\w./-]*\.(?:svg|html))`", prose(page))
                self.assertEqual([name for name in named if not (folder / name).exists()], [])
                drawn = [labels(picture) for picture in folder.rglob("*.svg")]
                for link in links(page):
                    if link.endswith(".svg"):
                        self.assertTrue(labels(page.parent / link) in drawn, f"Redraw {link}.")


class Links(unittest.TestCase):
    def test_every_link_and_anchor_resolves(self):
        found = [
            (page, page.name + link if link.startswith("#") else link)
            for page in PAGES
            for link in links(page)
        ]
        self.assertTrue(found)
        broken = [f"{page.name}: {link}" for page, link in found if not resolves(page.parent, link)]
        self.assertEqual(broken, [])

    def test_the_index_leads_to_every_page(self):
        listed = {link.partition("#")[0] for link in links(DOCS / "README.md")}
        self.assertEqual({page.name for page in DOCS.glob("*.md")} - listed, {"README.md"})

    def test_the_pages_that_the_source_names_exist(self):
        found = [
            (source, name)
            for folder in ("cli", "include", "src")
            for source in (ROOT / folder).rglob("*.?pp")
            for name in re.findall(r"docs/[\w-]+\.md(?:#[\w-]+)?", text_of(source))
        ]
        self.assertTrue(found)
        self.assertEqual([each for each in found if not resolves(ROOT, each[1])], [])


if __name__ == "__main__":
    unittest.main()
