import ast
from collections import Counter

from tests.services import REPOSITORY


def test_no_two_classes_have_one_name():
    names = Counter()
    for path in REPOSITORY.glob("plugins/**/*.py"):
        if "migrations" not in path.parts:
            names.update(node.name for node in ast.parse(path.read_text()).body if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1] == []
