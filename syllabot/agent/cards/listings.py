"""A book's listings, and making a Python one stand alone where it uses names from those before it."""

import ast
import builtins

from syllabot.agent.verify.programs import is_python
from syllabot.text.blocks import BlockKind, blocks
from syllabot.text.evidence import Passage

OUTPUT_LANGUAGES = ("text", "plaintext", "console", "output")  # of a block that shows what a program printed
_MOST_LINES_ADDED = 8
_LOOKED_BACK = 20_000  # characters
_KNOWN = frozenset((*dir(builtins), "np", "pd", "plt", "tf", "torch"))  # a reader knows these packages' names


def standing_alone(code: str, language: str, place: Passage) -> str | None:
    """`code` after the statements that give its names their values. None if they are missing or too long."""
    if not is_python(code, language) or not (own := _statements(code)):
        return code
    missing = _used(own) - _bound(own) - _KNOWN
    added: list[str] = []
    earlier = [block for block in blocks(place.article.text[: place.start]) if block.kind is BlockKind.CODE]
    for block in reversed([block for block in earlier if block.start > place.start - _LOOKED_BACK]):
        for statement in reversed(_statements(block.content)):
            if not isinstance(statement, ast.Expr) and (given := missing & _given_by(statement)):
                added.insert(0, ast.get_source_segment(block.content, statement) or "")
                local = _bound([statement]) - _given_by(statement)
                missing = (missing - given) | (_used([statement]) - local - _KNOWN - _named_by(statement))
    lead = "\n".join(added)
    return None if missing or lead.count("\n") >= _MOST_LINES_ADDED else f"{lead}\n{code}".lstrip("\n")


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _used(statements: list[ast.stmt]) -> set[str]:
    nodes = [node for statement in statements for node in ast.walk(statement)]
    changed = {ast.unparse(node.target) for node in statements if isinstance(node, ast.AugAssign)}
    return changed | {
        node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }


def _bound(statements: list[ast.stmt]) -> set[str]:
    names = set()
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.ExceptHandler(_, str(name)):
                names.add(name)
            case ast.alias(name, alias):
                names.add(alias or name.partition(".")[0])
            case _:
                names |= _named_by(node)
    return names


def _named_by(node: ast.AST) -> set[str]:
    return {node.name} if isinstance(node, ast.FunctionDef | ast.ClassDef) else set()


def _given_by(statement: ast.stmt) -> set[str]:
    """The names that it leaves for later listings."""
    return _named_by(statement) or _bound([statement])
