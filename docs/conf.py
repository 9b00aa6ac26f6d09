"""The site: README.md, the manual, and a reference made from the docstrings. `make docs` builds it.

Its source folder is the repository, so that the links of the Markdown pages hold as they are.
"""

import builtins
import importlib
import pkgutil
import warnings

from sphinx.util import logging

import chordwise

# pgmpy and mbi warn as they are imported.
warnings.filterwarnings("ignore", module="pgmpy|mbi")

# A page that is missing here fails the build.
CONTENTS = {
    "Manual": [
        "docs/tutorial",
        "docs/triangulation",
        "docs/inference",
        "docs/belief-propagation",
        "docs/exchangeable-factors",
        "docs/command",
        "docs/formats",
        "docs/edge-lists",
        "docs/bn2o",
        "docs/fuzzing",
    ],
    "Migration": ["docs/migration-*"],
    "API reference": [
        "Overview <docs/api/index>",
        "docs/api/chordwise",
        "docs/api/models",
        "docs/api/triangulation",
        "docs/api/inference",
        "docs/api/symmetry",
        "docs/api/files",
        "docs/api/errors",
        "docs/api/chordwise.*",
    ],
    "Project": ["docs/benchmarks", "docs/architecture", "CHANGELOG"],
}

project = "chordwise"
release = chordwise.__version__
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

html_theme = "furo"
html_title = f"{project} {release}"
html_copy_source = False
html_show_copyright = False
myst_heading_anchors = 3
smartquotes = False
toc_object_entries_show_parents = "hide"

autodoc_default_options = {"special-members": "__call__"}
autodoc_member_order = "groupwise"
autodoc_typehints = "none"
napoleon_custom_sections = [("Attributes", "params_style")]

# A name in backticks links to its entry if it has one. It must if it starts with "chordwise.".
default_role = "py:obj"
nitpicky = True
nitpick_ignore_regex = [
    ("py:obj", r"(?s)(?!chordwise\.[\w.]+$).*"),
    ("py:(class|exc)", "|".join(dir(builtins))),
    # Annotations, and other libraries' errors, come with their module.
    ("py:class", r"[\w.]+\.\w+"),
    ("py:exc", r"(?!chordwise\.)[\w.]+\.\w+"),
]


def add_contents(app, page, source):
    """Keeps the navigation out of README.md, where it would show as code."""
    if page == root_doc:
        for caption, pages in CONTENTS.items():
            lines = ["```{toctree}", f":caption: {caption}", ":glob:", ":hidden:", *pages, "```"]
            source[0] += "\n\n" + "\n".join(lines)


def skip_tuple_fields(app, kind, name, member, skip, options):
    """A named tuple lists its fields under Attributes."""
    return (member.__doc__ or "").startswith("Alias for field number") or None


def hide_constructors(app, kind, name, member, options, signature, returns):
    """A class that lists no arguments is a result, which users do not construct."""
    if kind == "class" and "Args:" not in (member.__doc__ or ""):
        return "", None
    return None


def check_coverage(app, environment):
    """Every public module, and every name that it exports, has an entry."""
    parts = [part.name for part in pkgutil.iter_modules(chordwise.__path__)]
    for module in ["chordwise", *(f"chordwise.{part}" for part in parts if part[0] != "_")]:
        names = [f"{module}.{name}" for name in importlib.import_module(module).__all__]
        for name in sorted({module, *names} - set(environment.domains["py"].objects)):
            logging.getLogger(__name__).warning("%s is missing from docs/api", name)


def setup(app):
    app.connect("source-read", add_contents)
    app.connect("autodoc-skip-member", skip_tuple_fields)
    app.connect("autodoc-process-signature", hide_constructors)
    app.connect("env-check-consistency", check_coverage)
