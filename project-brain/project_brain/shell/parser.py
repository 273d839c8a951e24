"""Split a line of shell into its simple commands, those inside substitutions included.

`shlex` cannot do it: it fails on a here-document that holds an apostrophe.
"""

from __future__ import annotations

import os
import re

# In a word, this stands before an expansion whose value only running the line would tell.
UNKNOWN = "\0"

_OPERATOR = re.compile(
    r"(?:[ \t\r]|\\\n)*(?:#[^\n]*)?"
    r"(?:(\d*(?:<<<|<<-?|>>|[<>]&|>\||&>>?|[<>](?!\()))|(\|[|&]?|&&?|;;&?|;&|[\n;()]))?"
)
_PLAIN = re.compile(r"""[^ \t\r\n;&|()<>'"\\$`]*""")
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}")
_WRITES_OUTPUT = (">", ">>", ">|", "1>", "1>>", "&>", "&>>")
_DEEPEST = 30


class SimpleCommand:
    """Its output goes to the files in `outputs`, or to the next command if it `is_piped`.

    It reads the file `source`, or its here-document, `input`. Its `folder` is where earlier `cd`s
    lead, and is empty once that is unknown. `words` are as typed, less their quotes, and `ending`
    is the operator after them, or `done` at the end of a loop.
    """

    def __init__(self) -> None:
        self.words: list[str] = []
        self.outputs: list[str] = []
        self.is_piped = False
        self.source = self.input = self.folder = self.ending = ""


def parse(line: str, cwd: str) -> list[SimpleCommand]:
    """The simple commands, in the order in which they start. An unclosed quote ends the reading."""
    parser = _Parser(line, cwd, {}, 0)
    parser.commands()
    return parser.found


def resolved(word: str, folder: str) -> str:
    """The absolute path that a word names, or nothing if only running the line would tell."""
    if not word or UNKNOWN in word:
        return ""
    path = os.path.join(folder, os.path.expanduser(word) if f"{word}/"[:2] == "~/" else word)
    return os.path.normpath(path) if os.path.isabs(path) else ""


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def _known_output(command: SimpleCommand) -> str:
    """For the substitutions by which agents give a commit's message, or find their folder."""
    typed, folder = " ".join(command.words), command.folder
    if typed == "git rev-parse --show-toplevel":
        while folder and not os.path.exists(os.path.join(folder, ".git")):
            folder = "" if os.path.dirname(folder) == folder else os.path.dirname(folder)
        return folder
    return {"pwd": folder, "cat": command.input.rstrip("\n")}.get(typed, "")


class _Parser:
    def __init__(self, text: str, folder: str, variables: dict[str, str], depth: int) -> None:
        self.text, self.at = text, 0
        self.folder, self.variables, self.depth = folder, variables, depth
        self.found: list[SimpleCommand] = []
        self._left: dict[str, list[str]] = {"cd": [], "pushd": []}  # For `cd -` and `popd`.
        # Here-documents start on the next line: each reader, its end mark, and if that was quoted.
        self._awaiting: list[tuple[SimpleCommand, str, bool]] = []
        self._tried: set[int] = set()  # Where `((` has turned out not to be arithmetic.

    def commands(self, is_nested: bool = False) -> None:
        """Read to the end of the text or, if nested, past the `)` that closes this level."""
        command, redirect = SimpleCommand(), ""
        # Words that are no command are read up to the word or operator in `skipping`.
        skipping, cases = "", 0
        while self.at < len(self.text):
            token = _OPERATOR.match(self.text, self.at)
            assert token
            self.at, operator = token.end(), token[2]
            if operator == "\n":
                self._here_documents()
            if skipping and (token[1] or operator):
                is_end = operator in (";", "\n") if skipping == "do" else operator == skipping
                skipping = "" if is_end else skipping
                if operator == "(" and skipping == "do":
                    self._balanced("(", ")")
            elif token[1]:
                redirect = token[1]
            elif operator == "(":
                command = self._parenthesis(command)
            elif operator:
                self._end(command, operator)
                command, redirect = SimpleCommand(), ""
                if operator == ")" and is_nested:
                    return
                skipping = ")" if cases and operator in (";;", ";&", ";;&") else ""
            elif self.at < len(self.text):
                start, word = self.at, self._word()
                typed = self.text[start : self.at]
                if word is None:
                    break
                if redirect:
                    self._redirect(command, redirect, word, typed)
                elif typed == "esac" and not command.words:
                    skipping, cases = "", max(0, cases - 1)
                elif skipping:
                    skipping = skipping if typed != skipping else ")" if typed == "in" else ""
                elif command.words and (command.words, typed) != (["time"], "{"):
                    command.words.append(word)
                elif typed in ("for", "select", "case", "[["):
                    skipping = {"case": "in", "[[": "]]"}.get(typed, "do")
                    cases += typed == "case"
                elif typed == "function":
                    self.at += len(self.text[self.at :]) - len(self.text[self.at :].lstrip())
                    self._word()
                elif typed == "done" and self.found:
                    self.found[-1].ending = typed
                elif typed not in _KEYWORDS:
                    command.words.append(word)
                redirect = ""
        self._end(command, "")

    def _parenthesis(self, command: SimpleCommand) -> SimpleCommand:
        """After a `(`: arithmetic, a function's definition or a subshell."""
        if self.text.startswith(")", self.at):
            self.at += 1
            return SimpleCommand()
        if not self._arithmetic():
            self._subshell()
        return command

    def _arithmetic(self) -> bool:
        """Pass over `(…))`, unless it is a subshell within a subshell."""
        start, known = self.at, len(self.found)
        if self.text.startswith("(", start) and start not in self._tried:
            self.at += 1
            self._balanced("(", ")")
            if self.text.startswith(")", self.at):
                self.at += 1
                return True
        self.at = start
        self._tried.add(start)
        del self.found[known:]
        return False

    def _subshell(self) -> None:
        folder, left, self.depth = self.folder, self._left, self.depth + 1
        self._left = {"cd": [], "pushd": []}
        if self.depth > _DEEPEST:
            self.at = len(self.text)
        self.commands(is_nested=True)
        self.folder, self._left, self.depth = folder, left, self.depth - 1

    def _redirect(self, command: SimpleCommand, redirect: str, word: str, typed: str) -> None:
        if redirect in _WRITES_OUTPUT:
            command.outputs.append(word)
        elif redirect == "<":
            command.source = word
        elif redirect == "<<<":
            command.input = word
        elif redirect in ("<<", "<<-"):
            self._awaiting.append((command, word, word != typed))

    def _here_documents(self) -> None:
        for reader, mark, is_quoted in self._awaiting:
            # Bash also takes `EOF)` for the end of a here-document inside a substitution.
            ending = re.compile(rf"^\t*{re.escape(mark)}(?:\r?$|(?=\)))", re.M)
            end = ending.search(self.text, self.at)
            stop, after = end.span() if end else (len(self.text), len(self.text))
            reader.input, self.at = self.text[self.at : stop], after
            if not is_quoted and ("$(" in reader.input or "`" in reader.input):
                inner = _Parser(reader.input, self.folder, self.variables, self.depth + 1)
                inner._quoted("")
                self.found += inner.found
        self._awaiting = []

    def _end(self, command: SimpleCommand, operator: str) -> None:
        words = command.words
        command.folder, command.ending = self.folder, operator
        command.is_piped = operator in ("|", "|&")
        if words in (["cd", "-"], ["popd"]):
            left = self._left["cd" if words[1:] else "pushd"]
            self.folder, self._left["cd"] = left.pop() if left else "", [self.folder]
        elif words[:1] in (["cd"], ["pushd"]):
            self._left["cd"] = [self.folder]
            self._left["pushd"] += [self.folder] * (words[0] == "pushd")
            self.folder = resolved(words[-1] if words[1:] else "", self.folder)
        elif all(map(is_assignment, words[words[:1] == ["export"] :])):
            self.variables.update(word.partition("=")[::2] for word in words)
        if words or command.outputs:
            self.found.append(command)

    def _word(self) -> str | None:
        """The next word without its quotes. None if a quote is never closed."""
        text, start, word = self.text, self.at, ""
        while True:
            plain = _PLAIN.match(text, self.at)
            assert plain
            word, self.at = word + plain[0], plain.end()
            mark, following = text[self.at : self.at + 1], text[self.at + 1 : self.at + 2]
            part: str | None
            if mark == "\\":
                part, self.at = following.strip("\n"), self.at + 2
            elif mark == "'" or mark + following == "$'":
                part = self._single_quoted()
            elif mark == '"':
                self.at += 1
                part = self._quoted('"')
            elif mark in ("$", "`"):
                part = self._expansion()
            elif mark in ("<", ">") and following == "(" and self.at == start:
                part, self.at = UNKNOWN, self.at + 2
                self._subshell()
            elif mark == "(" and self.at > start and text[self.at - 1] in "=@!?+*":
                part, self.at = UNKNOWN, self.at + 1  # An array, or an extended glob.
                self._balanced("(", ")")
            else:
                return word
            if part is None:
                self.at = len(text)
                return None
            word += part

    def _single_quoted(self) -> str | None:
        pattern = r"'([^']*)'" if self.text[self.at] == "'" else r"(?s)\$'((?:[^'\\]|\\.)*)'"
        quoted = re.compile(pattern).match(self.text, self.at)
        self.at = quoted.end() if quoted else self.at
        return quoted[1] if quoted else None

    def _quoted(self, closer: str) -> str | None:
        """Text in which only escapes and expansions count, up to `closer` or else the end."""
        parts, special = [], re.compile(r'["\\$`]')
        while found := special.search(self.text, self.at):
            parts.append(self.text[self.at : found.start()])
            self.at, following = found.start(), self.text[found.end() : found.end() + 1]
            if found[0] == "\\":
                parts.append(following.strip("\n") if following in '"\\$`\n' else "\\" + following)
                self.at += 2
            elif found[0] == '"':
                self.at += 1
                if closer:
                    return "".join(parts)
            else:
                parts.append(self._expansion())
        return None

    def _expansion(self) -> str:
        """At a `$` or a backquote: the value if the line has set it, or else the text, marked."""
        text, start = self.text, self.at
        if self.depth > _DEEPEST:
            self.at = len(text)
        elif text[start] == "`":
            body = re.compile(r"(?s)`((?:[^`\\]|\\.)*)`?").match(text, start)
            assert body
            inner = _Parser(body[1].replace("\\`", "`"), self.folder, {}, self.depth + 1)
            inner.commands()
            self.found, self.at = self.found + inner.found, body.end()
        elif text.startswith("$(", start):
            self.at, known = self.at + 2, len(self.found)
            if not self._arithmetic():
                self._subshell()
            if len(self.found) == known + 1 and (output := _known_output(self.found[-1])):
                return output
        elif name := re.compile(r"\$(?:(\w+)|\{(\w+)\}|[@*?!#$-])").match(text, start):
            self.at = name.end()
            values = {
                "PWD": self.folder or UNKNOWN,
                "HOME": os.path.expanduser("~"),
                **self.variables,
            }
            return values.get(name[1] or name[2] or "", UNKNOWN + name[0])
        elif text.startswith("${", start):
            self.at += 2
            self._balanced("{", "}")
        else:
            self.at += 1
            return "$"
        return UNKNOWN + text[start : self.at]

    def _balanced(self, opener: str, closer: str) -> None:
        """Move past the bracket that closes the one just read, taking in any substitution."""
        level, self.depth = 1, self.depth + 1
        while level and self.at < len(self.text):
            mark = self.text[self.at]
            if mark in "$`":
                self._expansion()
            elif mark != "'" or self._single_quoted() is None:
                self.at += 2 if mark == "\\" else 1
                level += (mark == opener) - (mark == closer)
                if mark == '"':
                    self._quoted('"')
        self.depth -= 1
