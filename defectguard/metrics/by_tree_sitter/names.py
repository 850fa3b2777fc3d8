"""What a reader would call a function, and how many parameters it has. The grammars share these tables."""

import re

from msgspec import Struct
from tree_sitter import Node

# Nodes whose first named child, or this field, names the value in them.
_BINDINGS = {
    "array_element_initializer": "",
    "assignment": "left",
    "assignment_expression": "left",
    "assignment_statement": "left",
    "const_item": "name",
    "field_definition": "property",
    "keyed_element": "key",
    "keyword_argument": "name",
    "pair": "key",
    "property_declaration": "name",
    "public_field_definition": "name",
    "short_var_declaration": "left",
    "static_item": "name",
    "val_definition": "pattern",
    "var_definition": "pattern",
    "var_spec": "name",
    "variable_declarator": "name",
}
_CALLS = frozenset(
    {
        "call",
        "call_expression",
        "function_call_expression",
        "invocation_expression",
        "member_call_expression",
        "method_invocation",
        "scoped_call_expression",
    }
)
_ARGUMENTS = frozenset({"arguments", "argument_list", "call_suffix"})
# These stand between a value and what it is bound or passed to.
_WRAPPERS = _ARGUMENTS | {
    "argument",
    "as_expression",
    "expression_list",
    "literal_element",
    "parenthesized_expression",
    "satisfies_expression",
    "value_argument",
    "value_arguments",
}
# Of a property, and so named after it.
_ACCESSORS = {
    "accessor_declaration": "",
    "computed_getter": "get",
    "computed_modify": "modify",
    "computed_setter": "set",
    "didset_clause": "didSet",
    "property_hook": "",
    "willset_clause": "willSet",
}
_KEYWORD_NAMES = {
    "class_static_block": "static",
    "deinit_declaration": "deinit",
    "indexer_declaration": "this[]",
    "init_declaration": "init",
    "static_initializer": "static",
    "subscript_declaration": "subscript",
}
_OPERATORS = {"operator_declaration": "operator", "conversion_operator_declaration": "type"}
_NO_PARAMETERS = frozenset({"keyword_separator", "positional_separator", "attribute_item"})

_CALLEE = re.compile(r"(?<![\w$])(?:[\w$]++(?:\.|::|->)){0,2}[\w$]++[?!]?(?=(?:<[^()]*>)?\Z)")
_LABEL = re.compile(r"""\s*+\(?\s*+(?:(["'`])([^\n]{1,80}?)\1|(:\w++))""")
# What these return is the function that they are given, or its value.
_DECORATORS = re.compile(r"use[A-Z]\w*|computed|debounce|throttle|React\.\w+|lambda|proc")
_LONGEST_HEAD = 100


class Name(Struct, frozen=True):
    text: str  # empty if there is none
    at: int  # the byte on whose line the function starts
    own_from: int  # the byte from which the tokens are the function's own
    callee: bool = False  # it is named after the call that takes it
    label: str = ""  # that call's first argument, if it is a literal


def name_of(node: Node, content: bytes) -> Name | None:
    """The name that a declaration has. A lambda has none."""
    kind = node.type
    if kind in _KEYWORD_NAMES:
        keyword = _KEYWORD_NAMES[kind]
        start = next((part for part in node.children if part.type == keyword.rstrip("[]")), node).start_byte
        return Name(keyword, start, start + len(keyword.rstrip("[]")))
    if kind in _ACCESSORS or kind == "computed_property":
        return _accessor_name(node, content)
    if kind in _OPERATORS and (operator := node.child_by_field_name(_OPERATORS[kind])):
        return Name(f"operator {_text(operator, content)}", operator.start_byte, operator.end_byte)
    name = node.child_by_field_name("name")
    if name is None:
        return None
    text = _text(name, content).strip("\"'`")
    if kind == "method_definition" and content[name.start_byte - 4 : name.start_byte] in (b"get ", b"set "):
        text = content[name.start_byte - 4 : name.start_byte].decode() + text
    elif kind == "singleton_method" and (owner := node.child_by_field_name("object")):
        text = f"{_text(owner, content)}.{text}"
    elif kind == "destructor_declaration":
        text = "~" + text
    return Name(text, name.start_byte, name.end_byte)


def _accessor_name(node: Node, content: bytes) -> Name:
    holder = node.parent
    while holder and holder.parent and not holder.type.endswith("_declaration"):
        holder = holder.parent
    assert holder
    declared = name_of(holder, content)
    element = next((part for part in holder.named_children if part.type == "property_element"), holder)
    text = declared.text if declared else _text(element, content)
    if node.type == "computed_property":
        return Name(text, node.start_byte, node.start_byte)
    word = node.child_by_field_name("name") or next((c for c in node.children if c.type == "name"), node)
    return Name(f"{text}.{_ACCESSORS[node.type] or _text(word, content)}", word.start_byte, word.start_byte)


def name_by_use(node: Node, content: bytes, *, top_level: bool) -> Name:
    """A lambda is named after what it is bound to, or else after the call that takes it."""
    start = node.start_byte
    user = _user(node)
    if binding := _binding(user, node):
        return Name(_text(binding, content).strip("\"'`"), binding.start_byte, start)
    if user and user.type == "export_statement":
        return Name("export default", start, start)
    if user is None or user.type not in _CALLS:
        return Name("", start, start)
    callee, label = _call_head(user, node, content)
    if label:
        return Name(f"{callee}({label})", start, start, True, label.strip('"'))
    if top_level or _DECORATORS.fullmatch(callee):
        outer = _user(user)
        while outer and outer.type in _CALLS:  # as in memo(forwardRef(...))
            outer = _user(outer)
        if binding := _binding(outer, node):
            return Name(_text(binding, content).strip("\"'`"), start, start)
    return Name(f"{callee}()" if callee and top_level else "", start, start, True)


def _user(node: Node) -> Node | None:
    user = node.parent
    while user and user.type in _WRAPPERS:
        user = user.parent
    return user


def _binding(user: Node | None, value: Node) -> Node | None:
    if user is None or user.type not in _BINDINGS:
        return None
    name = user.child_by_field_name(_BINDINGS[user.type]) or user.named_child(0)
    if name is None or name.end_byte > min(value.start_byte, name.start_byte + _LONGEST_HEAD):
        return None
    return None if name.type.endswith("_pattern") else name


def _call_head(call: Node, argument: Node, content: bytes) -> tuple[str, str]:
    """The last names of what is called, and a first argument that is a literal."""
    inner = call.child_by_field_name("function")
    if inner and inner.type in _CALLS and call.child_by_field_name("arguments") == argument:
        call = inner  # Scala's get("/") { ... }
    arguments = next((part for part in call.children if part.type in _ARGUMENTS), argument)
    end = arguments.start_byte
    if end > argument.start_byte:  # it is called itself
        return "", ""
    head = content[max(call.start_byte, end - _LONGEST_HEAD) : end].decode(errors="ignore")
    callee = _CALLEE.search(head.rstrip())
    if not callee:
        return "", ""
    label = _LABEL.match(content[end : min(argument.start_byte, end + _LONGEST_HEAD)].decode(errors="ignore"))
    return callee[0], (label[3] or f'"{label[2]}"') if label else ""


def count_parameters(node: Node) -> int:
    if node.type == "computed_property" and node.parent:  # of a subscript
        node = node.parent
    lists = node.children_by_field_name("parameters")
    if not lists:  # Swift's are in no list, nor is the one of `a => b`
        return sum(part.type == "parameter" for part in node.named_children) or int(
            node.child_by_field_name("parameter") is not None
        )
    count = 0
    for declared in lists:
        if not declared.child_count:
            count += declared.is_named
        count -= len(declared.children_by_field_name("type"))  # C#'s `params int[] a` is two nodes
        for part in declared.named_children:
            kind = part.type
            if kind == "parameter_declaration":  # Go's (a, b int)
                count += len(part.children_by_field_name("name")) or 1
            elif not part.is_extra and kind not in _NO_PARAMETERS:
                count += 1
    return count


def _text(node: Node, content: bytes) -> str:
    start = node.start_byte
    return " ".join(content[start : min(node.end_byte, start + 400)].decode(errors="ignore").split())
