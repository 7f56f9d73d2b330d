"""Every mutant of a shader source: each term of an #if or a macro dropped, and each value zeroed."""

import dataclasses
import re

from gnu_cpp import TOKEN

DIRECTIVE = re.compile(r"^#(\w+)((?:.*\\\n)*.*)", re.M)
ZERO = re.compile(r"(\(\w+\))?(0u?|0x0+u?|0\.0(\.x+)?)")


@dataclasses.dataclass(frozen=True)
class Mutant:
    file: str
    start: int
    end: int
    kind: str  # "condition", "macro", "assignment", "argument" or "return"
    new: str = None  # a value's zero is written once its type is known

    def apply(self, text, new=None):
        return text[:self.start] + (self.new if new is None else new) + text[self.end:]

    def describe(self, text):
        line, column = text.count("\n", 0, self.start) + 1, self.start - text.rfind("\n", 0, self.start)
        old = " ".join(text[self.start:self.end].replace("\\", "").split())
        return f"{self.file}:{line}:{column}: {self.kind} `{old}` " + (f"made `{self.new or 0}`" if self.new != "" else "dropped")


def blank(pattern, text):
    return re.sub(pattern, lambda match: re.sub(r".", " ", match[0]), text)


def split(words, start, separators):
    """From words[start] to the `;` or the bracket that ends them: the runs between separators, as lists of words."""
    runs, depth = [[]], 0
    for word in words[start:]:
        depth += (word[0] in "([") - (word[0] in ")]")
        if depth < 0 or word[0] == ";":
            break
        if not depth and word[0] in separators:
            runs.append([])
        else:
            runs[-1].append(word)
    return runs


def dropped_terms(words):
    """The span of each operand of || and &&, at any depth, with one operator beside it."""
    for sign in "||", "&&":
        terms = split(words, 0, [sign])
        if len(terms) > 1:
            for index, term in enumerate(terms):
                yield (terms[index - 1][-1].end(), term[-1].end()) if index else (term[0].start(), terms[1][0].start())
                yield from dropped_terms(term)
            return
    opening = next((index for index, word in enumerate(words) if word[0] == "("), None)
    if opening is not None:
        yield from dropped_terms(split(words, opening + 1, [])[0])


def directive_mutants(file, text):
    """A condition of one term is made 0 and 1, and a macro that is no chain is made 0."""
    text = blank(r"//.*", text)
    for directive in DIRECTIVE.finditer(text):
        words = [word for word in TOKEN.finditer(text, *directive.span(2)) if word[0] != "\\"]
        if directive[1] in ("ifdef", "ifndef") and not words[0][0].endswith("_INCLUDED"):
            yield from (Mutant(file, *directive.span(), "condition", f"#if {value}") for value in "01")
        elif directive[1] in ("if", "elif"):
            spans = list(dropped_terms(words))
            yield from (Mutant(file, *span, "condition", "") for span in spans)
            yield from (Mutant(file, words[0].start(), words[-1].end(), "condition", value) for value in "01" if not spans)
        elif directive[1] == "define" and len(words) > 1:
            has_parameters = words[1].start() == words[0].end()
            body = words[len(split(words, 2, [])[0]) + 3:] if has_parameters else words[1:]
            spans = list(dropped_terms(body))
            yield from (Mutant(file, *span, "macro", "") for span in spans)
            old = text[body[0].start():body[-1].end()]
            if not spans and not has_parameters and not ZERO.fullmatch(old) and re.fullmatch(r"[A-Z\d(][A-Z\d_xu.()= ]*", old):
                yield Mutant(file, body[0].start(), body[-1].end(), "macro", "0.0" if "." in old else "0u" * old.endswith("u") or "0")


def outputs_of_functions(texts):
    """Pairs of a function and the position of a parameter that it writes."""
    return {(name, position) for text in texts for name, head in re.findall(r"(?m)^\w+ (\w+)\(([^)]*)\)", text)
            for position, parameter in enumerate(head.split(",")) if re.match(r"\s*(in)?out ", parameter)}


def value_mutants(file, text, outputs):
    """Of the functions' bodies. A sampler, an `out` argument and a zero have no mutant."""
    code = blank(r"(?m)//.*|^#(?:.*\\\n)*.*", text)
    for body in re.finditer(r"(?ms)\)(?: : \w+)?\n\{\n(.*?)^\}", code):
        words = list(TOKEN.finditer(code, *body.span(1)))
        for index, word in enumerate(words):
            if word[0] in ("=", "+=", "*=", "|=", "return"):
                values = [("return" if word[0] == "return" else "assignment", split(words, index + 1, [])[0])]
            elif word[0] == "(" and re.fullmatch(r"(?!(if|for|switch|return)$)\w+", callee := words[index - 1][0]):
                values = [("argument", value) for position, value in enumerate(split(words, index + 1, [","]))
                          if (callee, position) not in outputs and (position or not re.fullmatch("Sample(Level)?", callee))]
            else:
                values = []
            for kind, value in values:
                if value and not ZERO.fullmatch(text[value[0].start():value[-1].end()]):
                    yield Mutant(file, value[0].start(), value[-1].end(), kind)


def with_sites(text, numbered):
    """The text with Site(number, …) round each value, for hlsl_machine."""
    marks = [mark for number, mutant in numbered
             for mark in ((mutant.start, -mutant.end, f"Site({number}, "), (mutant.end, -len(text) - 1, ")"))]
    for position, _, mark in sorted(marks, reverse=True):
        text = text[:position] + mark + text[position:]
    return text


def zero_like(value):
    """HLSL for a zero of the type of one of hlsl_machine's values."""
    if isinstance(value, dict):
        return f"({value['@']})0"
    if isinstance(value[0], tuple):
        return f"(float{len(value)}x{len(value[0])})0"
    element = "float" if any(isinstance(lane, float) for lane in value) else "bool" if isinstance(value[0], bool) else "uint"
    return f"({element}{len(value) if len(value) > 1 else ''})0"
