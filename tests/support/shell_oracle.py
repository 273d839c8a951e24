"""A line's commands according to tree-sitter's bash grammar. It shares no code with our parser."""

import fnmatch
import functools
import os
import re
import shlex

# What may stand before a program, as a pattern on words that are each followed by a tab.
_OPTIONS = r"(?:-[^\t]*\t)*"
_RUNNER = re.compile(
    rf"(?:[^\t]*/)?(?:sudo\t(?:-u\t[^\t]+\t)?|(?:env|time|nohup|exec|npx|uvx|bunx)\t|command\t(?!-v)"
    rf"|timeout\t{_OPTIONS}[^\t]+\t|xargs\t(?:-[InP]\t[^\t]+\t|-[^\t]*\t)*|python[\d.]*\t-m\t"
    rf"|(?:uv|poetry)\trun\t|(?:pnpm|npm|bundle|yarn)\t(?:--filter\t[^\t]+\t)?(?:exec|dlx)\t"
    rf"|mise\t(?:exec|x)\t(?:[^\t]*\t)*?--\t){_OPTIONS}"
)


@functools.cache
def _parser():
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def _unquoted(node):
    text = node.text.decode("utf-8", "replace")
    try:
        return "".join(shlex.split(text)) if "$(" not in text else text
    except ValueError:
        return text


def commands(line):
    """The words of each simple command, or None if the grammar finds an error."""
    tree = _parser().parse(line.encode("utf-8", "replace"))
    if tree.root_node.has_error:
        return None
    found, waiting = [], [tree.root_node]
    while waiting:
        node = waiting.pop()
        waiting += node.children
        if node.type == "command":
            words = [node.child_by_field_name("name"), *node.children_by_field_name("argument")]
            # The grammar takes the words after a redirection for more of its destinations.
            for redirect in node.parent.children_by_field_name("redirect"):
                words += redirect.children_by_field_name("destination")[1:]
            found.append([_unquoted(word) for word in words])
    return found


def _runs(words):
    text = "".join(word.replace("\t", " ") + "\t" for word in words)
    while text := re.sub(r"^(?:\w+=[^\t]*\t)+", "", text):
        run = text.split("\t")[:-1]
        yield run
        name = os.path.basename(run[0])
        if name in ("sh", "bash", "zsh") and run[2:] and re.fullmatch(r"-\w*c\w*", run[1]):
            for inner in commands(run[2]) or ():
                yield from _runs(inner)
        if name == "find" and "-exec" in run:
            yield from _runs(run[run.index("-exec") + 1 :])
        runner = _RUNNER.match(text)
        text = text[runner.end() :] if runner else ""


def matches(found, rule, unless=""):
    """Whether one of `commands(line)` has the rule's words, and lacks those of `unless`."""
    program, *wanted = rule.split()
    for words in found:
        for run in _runs(words):
            left = list(wanted)
            for argument in run[1:]:
                left = left[1:] if left and fnmatch.fnmatchcase(argument, left[0]) else left
            is_spared = unless and all(word in words for word in unless.split())
            if os.path.basename(run[0]) == program and not left and not is_spared:
                return True
    return False
