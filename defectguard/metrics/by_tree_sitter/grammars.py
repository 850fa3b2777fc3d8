"""One table for each language. It maps a role to the query patterns of the nodes that play it.

function   is always a unit
closure    is a unit outside functions, or as a route's handler; otherwise it nests in its holder
block      is like a closure, but is a unit only if it is labelled or branches much, and does not nest
scope      lends its name to the functions in it
decision   adds 1 to the cyclomatic complexity
structure  adds 1 and its depth to the cognitive complexity, and nests what is in it
branch     is a decision and a structure
if         is a branch, but right after an `else` only a decision
else, jump add 1 to the cognitive complexity, as does each run of `and` or of `or`
string     is one operand, except for each `hole` of code in it
docstring  is a comment that is also a statement
macro      holds code that the grammar leaves unparsed
test       is an attribute that may mark a test
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from defectguard.metrics.by_tree_sitter import preparing

_NAME = r"[a-zA-Z_][a-zA-Z_\w$]*+|[$@#']?[^\W\d][\w$]*+"  # the first is only a quicker way to most


@dataclass(frozen=True, eq=False)
class Grammar:
    language: str  # a key of the vocabulary
    loader: str  # the module and the function that give the grammar
    roles: dict[str, str]
    separator: str = ""  # between a scope and a name in it; without one, names stand alone
    name_pattern: str = _NAME
    prepare: Callable[[str], str] = str  # moves no line
    dialect: "Grammar | None" = None  # tried where this one finds errors


def _logic(node: str, ands: str = '"&&"', ors: str = '"||"') -> dict[str, str]:
    return {"and": f"({node} operator: [{ands}] @decision)", "or": f"({node} operator: [{ors}] @decision)"}


_PYTHON = Grammar(
    "python",
    "tree_sitter_python.language",
    {
        "function": "(function_definition)",
        "closure": "(lambda)",
        "scope": "(class_definition)",
        "branch": """(if_statement) (for_statement) (while_statement) (except_clause)
            (conditional_expression)""",
        "structure": "(match_statement)",
        "decision": """(elif_clause) (for_in_clause) (if_clause) (case_clause (case_pattern (_)))
            (case_clause (case_pattern) (case_pattern))""",
        "jump": "(elif_clause) (else_clause)",
        **_logic("boolean_operator", '"and"', '"or"'),
        "call": "(call)",
        "string": "(string)",
        "comment": "(comment)",
        "docstring": "(expression_statement . [(string) (concatenated_string)] .)",
    },
    separator=".",
)

_JAVASCRIPT = Grammar(
    "javascript",
    "tree_sitter_javascript.language",
    {
        "function": """(function_declaration) (generator_function_declaration) (method_definition)
            (function_expression) (generator_function) (arrow_function) (class_static_block)""",
        "if": "(if_statement)",
        "else": '"else"',
        "branch": """(for_statement) (for_in_statement) (while_statement) (do_statement) (catch_clause)
            (ternary_expression)""",
        "structure": "(switch_statement)",
        "decision": '(switch_case) "??" "??=" "||=" "&&="',
        "jump": "(break_statement label: (_)) (continue_statement label: (_))",
        **_logic("binary_expression"),
        "call": "(arguments)",
        "string": "(string) (template_string) (regex)",
        "hole": "(template_substitution)",
        "comment": "(comment) (hash_bang_line)",
    },
)
_TYPESCRIPT = replace(_JAVASCRIPT, loader="tree_sitter_typescript.language_typescript")
_TSX = replace(_JAVASCRIPT, loader="tree_sitter_typescript.language_tsx")
_JAVASCRIPT_OR_FLOW = replace(_JAVASCRIPT, dialect=_TSX)

_GO = Grammar(
    "go",
    "tree_sitter_go.language",
    {
        "function": "(function_declaration body: (_)) (method_declaration body: (_)) (func_literal)",
        "if": "(if_statement)",
        "else": '"else"',
        "branch": "(for_statement)",
        "structure": "(expression_switch_statement) (type_switch_statement) (select_statement)",
        "decision": '"case"',
        "jump": "(goto_statement) (break_statement (label_name)) (continue_statement (label_name))",
        **_logic("binary_expression"),
        "call": "(argument_list)",
        "string": "(interpreted_string_literal) (raw_string_literal) (rune_literal)",
        "comment": "(comment)",
    },
    separator=".",
)

_RUST = Grammar(
    "rust",
    "tree_sitter_rust.language",
    {
        "function": "(function_item)",
        "closure": "(closure_expression)",
        "if": "(if_expression)",
        "else": '"else"',
        "branch": "(for_expression) (while_expression) (loop_expression)",
        "structure": "(match_expression)",
        "decision": """(match_block (match_arm) . (match_arm) @decision) (match_pattern "if")
            (let_declaration "else") (try_expression "?" @decision) (let_chain "&&" @decision)
            (token_tree ["if" "while" "&&" "?"] @decision)""",
        "jump": "(break_expression (label)) (continue_expression (label)) (let_chain)",
        **_logic("binary_expression"),
        "call": "(arguments) (macro_invocation) (token_tree (identifier) . (token_tree) @call)",
        "string": "(string_literal) (raw_string_literal) (char_literal)",
        "comment": "(line_comment) (block_comment)",
        "macro": "(macro_invocation (token_tree) @macro) (macro_rule right: (_) @macro)",
        "test": "(attribute_item) (inner_attribute_item)",
    },
)

_JAVA = Grammar(
    "java",
    "tree_sitter_java.language",
    {
        "function": """(method_declaration body: (_)) (constructor_declaration)
            (compact_constructor_declaration) (static_initializer)""",
        "closure": "(lambda_expression)",
        "block": "(class_body (block) @block)",
        "scope": """(class_declaration) (interface_declaration) (enum_declaration) (record_declaration)
            (enum_constant body: (_)) (object_creation_expression (class_body) @scope)""",
        "if": "(if_statement)",
        "else": '"else"',
        "branch": """(for_statement) (enhanced_for_statement) (while_statement) (do_statement) (catch_clause)
            (ternary_expression)""",
        "structure": "(switch_expression)",
        "decision": '"case" (guard)',
        "jump": "(break_statement (identifier)) (continue_statement (identifier))",
        **_logic("binary_expression"),
        "call": "(argument_list)",
        "string": "(string_literal) (character_literal)",
        "comment": "(line_comment) (block_comment)",
    },
    separator="::",
)

_C_SHARP = Grammar(
    "csharp",
    "tree_sitter_c_sharp.language",
    {
        "function": """(method_declaration body: (_)) (constructor_declaration body: (_))
            (destructor_declaration) (operator_declaration body: (_))
            (conversion_operator_declaration body: (_))
            (local_function_statement body: (_)) (accessor_declaration body: (_))
            (property_declaration (arrow_expression_clause))
            (indexer_declaration (arrow_expression_clause))""",
        "closure": "(lambda_expression) (anonymous_method_expression)",
        "scope": "(class_declaration) (struct_declaration) (interface_declaration) (record_declaration)",
        "if": "(if_statement)",
        "else": '"else"',
        "branch": """(for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)
            (conditional_expression)""",
        "structure": "(switch_statement) (switch_expression)",
        "decision": """"case" "??" "??=" (when_clause) (conditional_access_expression "?" @decision)
            (switch_expression (switch_expression_arm) . (switch_expression_arm) @decision)""",
        "jump": "(goto_statement)",
        **_logic("binary_expression"),
        "call": "(argument_list)",
        "string": """(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)
            (interpolated_string_expression)""",
        "hole": "(interpolation)",
        "comment": "(comment) (documentation_comment)",
    },
    separator="::",
    prepare=preparing.without_directives,
)

_PHP = Grammar(
    "php",
    "tree_sitter_php.language_php",
    {
        "function": "(function_definition) (method_declaration body: (_)) (property_hook body: (_))",
        "closure": "(anonymous_function) (arrow_function)",
        "scope": """(class_declaration) (trait_declaration) (enum_declaration)
            (anonymous_class body: (_) @scope)""",
        "if": "(if_statement)",
        "else": '"else"',
        "branch": """(for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)
            (conditional_expression)""",
        "structure": "(switch_statement) (match_expression)",
        "decision": '(else_if_clause) (case_statement) (match_conditional_expression) "??" "??="',
        "jump": """(else_if_clause) (goto_statement) (break_statement (integer))
            (continue_statement (integer))""",
        **_logic("binary_expression", '"&&" "and"', '"||" "or"'),
        "call": "(arguments)",
        "string": "(string) (encapsed_string) (heredoc) (nowdoc) (shell_command_expression) (text)",
        "comment": "(comment)",
    },
    separator="::",
)

_RUBY = Grammar(
    "ruby",
    "tree_sitter_ruby.language",
    {
        "function": "(method) (singleton_method)",
        "closure": "(lambda) (call block: (_) @closure)",
        "branch": """(if) (unless) (while) (until) (for) (rescue) (conditional) (if_modifier)
            (unless_modifier) (while_modifier) (until_modifier) (rescue_modifier)""",
        "structure": "(case) (case_match)",
        "decision": '(elsif) (when) (in_clause) (if_guard) (unless_guard) "||=" "&&="',
        "jump": "(elsif) (if (else) @jump) (elsif (else) @jump) (unless (else) @jump)",
        **_logic("binary", '"&&" "and"', '"||" "or"'),
        "call": "(call)",
        "string": """(string) (regex) (subshell) (heredoc_body) (character) (delimited_symbol) (simple_symbol)
            (bare_string) (bare_symbol)""",
        "hole": "(interpolation)",
        "comment": "(comment) (uninterpreted)",
    },
    name_pattern=r"[$@]{0,2}[^\W\d]\w*+(?:[?!](?!=))?",
)

_SWIFT = Grammar(
    "swift",
    "tree_sitter_swift.language",
    {
        "function": """(function_declaration) (init_declaration body: (_)) (deinit_declaration)
            (computed_property (statements)) (computed_getter "{") (computed_setter "{") (computed_modify "{")
            (willset_clause) (didset_clause)""",
        "closure": "(lambda_literal)",
        "if": "(if_statement)",
        "else": "(if_statement (else) @else)",
        "branch": """(guard_statement) (for_statement) (while_statement) (repeat_while_statement)
            (catch_block) (ternary_expression)""",
        "structure": "(switch_statement)",
        "decision": """(switch_entry "case") (where_keyword) "??"
            (if_statement "," @decision) (guard_statement "," @decision) (while_statement "," @decision)""",
        "and": '(conjunction_expression "&&" @decision)',
        "or": '(disjunction_expression "||" @decision)',
        "call": "(call_expression) (constructor_expression)",
        "string": "(line_string_literal) (multi_line_string_literal) (raw_string_literal) (regex_literal)",
        "hole": "(interpolated_expression)",
        "comment": "(comment) (multiline_comment)",
    },
    prepare=preparing.without_directives,
)

_SCALA = Grammar(
    "scala",
    "tree_sitter_scala.language",
    {
        "function": "(function_definition)",
        "closure": "(lambda_expression)",
        "block": """(call_expression arguments: [(block) (case_block)] @block)
            (val_definition value: (_) @block)""",
        "if": "(if_expression)",
        "else": '"else"',
        "branch": "(for_expression) (while_expression) (do_while_expression)",
        "structure": "(match_expression) (catch_clause)",
        "decision": "(case_clause) (guard)",
        "and": '(infix_expression operator: (_) @decision (#eq? @decision "&&"))',
        "or": '(infix_expression operator: (_) @decision (#eq? @decision "||"))',
        "call": "(call_expression)",
        "string": "(string) (interpolated_string) (character_literal)",
        "hole": "(interpolation)",
        "comment": "(comment) (block_comment)",
    },
)

# By the values of `READ_AS`.
GRAMMARS = {
    ".cs": _C_SHARP,
    ".go": _GO,
    ".java": _JAVA,
    ".js": _JAVASCRIPT_OR_FLOW,
    ".jsx": _JAVASCRIPT_OR_FLOW,
    ".php": _PHP,
    ".py": _PYTHON,
    ".rb": _RUBY,
    ".rs": _RUST,
    ".scala": _SCALA,
    ".svelte": replace(_TYPESCRIPT, prepare=preparing.svelte_as_script),
    ".swift": _SWIFT,
    ".ts": replace(_TYPESCRIPT, prepare=preparing.with_call_signatures_parted),
    ".tsx": _TSX,
    ".vue": replace(_TYPESCRIPT, prepare=preparing.vue_as_script, dialect=_TSX),
}
