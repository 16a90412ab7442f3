import ast
import gc
import re
from collections import Counter
from importlib import import_module

from seekcat.domain import lazy_re
from tests.services import REPOSITORY


def test_no_two_classes_have_one_name():
    names = Counter()
    for path in REPOSITORY.glob("plugins/**/*.py"):
        if "migrations" not in path.parts:
            names.update(node.name for node in ast.parse(path.read_text()).body if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []


def test_each_lazy_pattern_compiles():
    for path in REPOSITORY.glob("plugins/**/*.py"):
        if "lazy_re.compile" in path.read_text():
            import_module(".".join(path.relative_to(REPOSITORY / "plugins").with_suffix("").parts))
    gc.unfreeze()
    patterns = [one for one in gc.get_objects() if type(one) is type(lazy_re.compile(""))]
    gc.freeze()
    assert len([re.compile(one.pattern) for one in patterns]) > 100


def test_each_possessive_group_ends_with_a_branch_that_fails():
    """Without it, Python before 3.11.5 keeps what a failed round has matched. Debian 12 has 3.11.2."""
    unguarded = re.compile(r"(?<!\|\(\?!\))\)[*+?]\+")
    assert unguarded.search("(?:ab)*+")
    assert [path.name for path in REPOSITORY.glob("plugins/**/*.py") if unguarded.search(path.read_text())] == []
