"""Pairs of programs that look alike but differ, and pairs that differ only in formatting."""
# ruff: noqa: E501

import pytest

from project_brain.citations.outline import outline

DIFFERENT = {
    "a line leaves a block": ("py", "def f():\n  if a:\n    b\n    c\n", "def f():\n  if a:\n    b\n  c\n"),
    "a line lines up with no block": ("py", "def f():\n if a:\n     b\n     c\n", "def f():\n if a:\n     b\n   c\n"),
    "a one-line block takes a statement": ("py", "def f():\n  if a: b; c\n", "def f():\n  if a: b\n  c\n"),
    "a tuple of one": ("py", "def f(): return (x,)", "def f(): return (x)"),
    "a tuple of one as an argument": ("py", "def f(): g((x,))", "def f(): g(x,)"),
    "a tuple of one lambda": ("py", "def f(): g((lambda a, b: c,))", "def f(): g((lambda a, b: c))"),
    "a tuple as an index": ("py", "def f(): a[x,]", "def f(): a[x]"),
    "an asserted tuple": ("py", "def f(): assert (a, b)", "def f(): assert a, b"),
    "a tuple from a lambda": ("py", "def f(): x = lambda: (a, b)", "def f(): x = lambda: a, b"),
    "a generator in a list": ("py", "def f(): [(x for x in y)]", "def f(): [x for x in y]"),
    "grouping": ("py", "def f(): return (a + b) * c", "def f(): return a + b * c"),
    "grouping after in": ("py", "def f():\n if x in (a or b): c", "def f():\n if x in a or b: c"),
    "an f-string reuses its quote": ("py", 'def f(): f"{d["#"]} a"', 'def f(): f"{d["#"]} b"'),
    "an f-string echoes its spacing": ("py", 'def f(): g(f"{x=}")', 'def f(): g(f"{x = }")'),
    "a format with a hash": ("py", 'def f(): g(f"{x:#>4}")', 'def f(): g(f"{x:#>5}")'),
    "a lost comma joins strings": ("py", "def f(): ['a', 'b']", "def f(): ['a' 'b']"),
    "an escape across a join": ("py", r"def f(): g('\1' '2')", r"def f(): g('\12')"),
    "a raw string's backslash": ("py", r"""def f(): g(r'"')""", r'def f(): g(r"\"")'),
    "bytes": ("py", "def f(): g('a')", "def f(): g(b'a')"),
    "a decorator": ("py", "def f(): a", "@cache\ndef f(): a"),
    "an overload": ("py", "def f(): a", "def f(): a\nx = 1\ndef f(): b"),
    "slashes in JSX text": ("jsx", "const f = () => <a>http://x</a>", "const f = () => <a>http://y</a>"),
    "an apostrophe in JSX text": ("tsx", "function f() { return <p>it's // a</p> }", "function f() { return <p>it's // b</p> }"),
    "a space between JSX elements": ("jsx", "const f = <p><a/> <b/></p>", "const f = <p><a/><b/></p>"),
    "spaces that a browser shows": ("jsx", "const f = <pre><b>a  b</b></pre>", "const f = <pre><b>a b</b></pre>"),
    "a regex after a condition": ("js", "function f() { if (a) /[/*] x/.test(b) }", "function f() { if (a) /[/*]  x/.test(b) }"),
    "slashes in a template": ("js", "const f = `${`//`} a`", "const f = `${`//`} b`"),
    "a break after return": ("js", "function f() { return a }", "function f() { return\na }"),
    "a break before ++": ("js", "function f() { a++\nb }", "function f() { a\n++b }"),
    "a semicolon before a parenthesis": ("js", "function f() { a;\n(b) }", "function f() { a\n(b) }"),
    "the clauses of a loop": ("js", "function f() { for (a;;) {} }", "function f() { for (;a;) {} }"),
    "an empty body": ("js", "function f() { if (a); b() }", "function f() { if (a)\nb() }"),
    "an object from an arrow": ("js", "const f = () => ({})", "const f = () => {}"),
    "a hole in an array": ("js", "const f = [a,,]", "const f = [a,]"),
    "a sequence as an argument": ("js", "const f = g((a, b))", "const f = g(a, b)"),
    "a method of one string": ("js", "const f = 'a' + 'b'.length", "const f = 'ab'.length"),
    "an export": ("ts", "function f() {}", "export function f() {}"),
    "a body after an object type": ("ts", "function f(): { a: 1 } { x }", "function f(): { a: 1 } { y }"),
    "a value after a generic comma": ("ts", "const f = g<A, B>(1)", "const f = g<A, B>(2)"),
    "a comparison over two lines": ("js", "const f = a >\nb", "const f = a >\nc"),
    "an embed directive": ("go", "//go:embed a\nvar f string", "//go:embed b\nvar f string"),
    "a break ends a Go statement": ("go", "func f() { a\n(b) }", "func f() { a(b) }"),
    "a constant's place in its group": ("go", "const (\na = iota\nf\n)", "const (\na = iota\nb\nf\n)"),
    "a tail expression": ("rs", "fn f() { a }", "fn f() { a; }"),
    "a Rust tuple of one": ("rs", "fn f() { let a = (b,); }", "fn f() { let a = (b); }"),
    "a generic tuple of one": ("rs", "type f = (M<A, B>,);", "type f = (M<A, B>);"),
    "an arm gains a semicolon": ("rs", "fn f() { match a { _ => { b } } }", "fn f() { match a { _ => { b; } } }"),
    "code after a lifetime": ("rs", "fn f<'a>(x: &'a T) { g('\"', 1) }", "fn f<'a>(x: &'a T) { g('\"', 2) }"),
    "a raw string": ("rs", 'const f: S = r#"" // a"#;', 'const f: S = r#"" // b"#;'),
    "an attribute": ("rs", "fn f() {}", "#[inline]\nfn f() {}"),
    "an annotation": ("java", "class f { void m() {} }", "class f { @Override void m() {} }"),
    "a character for a string": ("java", 'class f { int a = g("a"); }', "class f { int a = g('a'); }"),
    "a Kotlin break before a sign": ("kt", "fun f() { a\n-b }", "fun f() { a -\nb }"),
    "a Kotlin getter": ("kt", "val f: Int\n  get() = 1", "val f: Int\n  get() = 2"),
    "an infix call over two lines": ("kt", "val f = a with\n  b", "val f = a with\n  c"),
    "a verbatim string": ("cs", 'class f { string a = @"\\" + 1; }', 'class f { string a = @"\\" + 2; }'),
    "a macro's parameter": ("c", "#define f(x) x", "#define f (x) x"),
    "a macro's parentheses": ("c", "#define f (1 + 2)", "#define f 1 + 2"),
    "a branch of the preprocessor": ("c", "int f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\nx; }", "int f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\ny; }"),
    "a body after old-style parameters": ("c", "int f(a) int a; { x; }", "int f(a) int a; { y; }"),
    "a C++ raw string": ("cpp", 'auto f = R"(" // a)";', 'auto f = R"(" // b)";'),
    "a Swift interpolation": ("swift", 'let f = "\\(g("//")) a"', 'let f = "\\(g("//")) b"'),
    "PHP quotes that interpolate": ("php", "<?php function f() { g('$a'); }", '<?php function f() { g("$a"); }'),
    "PHP output": ("php", "<?php function f() { ?>a # b<?php }", "<?php function f() { ?>a # c<?php }"),
    "a Ruby argument": ("rb", "def f\n a -1\nend", "def f\n a - 1\nend"),
    "a Ruby here-document": ("rb", "def f\n a <<~X\n end # a\n X\nend", "def f\n a <<~X\n end # b\n X\nend"),
    "Ruby quotes that interpolate": ("rb", "def f\n '#{a}'\nend", 'def f\n "#{a}"\nend'),
    "code after a Ruby modifier": ("rb", "def f\n a if b\n /#/ =~ c\nend", "def f\n a if b\n /#/ =~ d\nend"),
    "spaces round an assignment": ("sh", "f() { a=b; }", "f() { a = b; }"),
    "a hash within a word": ("sh", "f() { echo ${#a} b#c; }", "f() { echo ${#a} b#d; }"),
    "a shell here-document": ("sh", "f() {\ncat <<X\n}\n# a\nX\n}", "f() {\ncat <<X\n}\n# b\nX\n}"),
    "shell quoting": ("sh", 'f() { rm "$a"; }', "f() { rm $a; }"),
    "a redirected descriptor": ("sh", "f() { a 2>b; }", "f() { a 2 >b; }"),
    "indentation in a fence": ("md", "# f\n```\n# g\n a\n```\n", "# f\n```\n# g\na\n```\n"),
    "spacing in inline code": ("md", "# f\nRun `a  b`.\n", "# f\nRun `a b`.\n"),
    "joined table rows": ("md", "# f\n| a |\n| b |\n", "# f\n| a | | b |\n"),
    "a subsection": ("md", "# f\n## g\na\n", "# f\n## g\nb\n"),
    "an escape in a tagged template": ("js", r'const f = String.raw`\"`', 'const f = String.raw`"`'),
    "an escape in PHP backticks": ("php", r'<?php function f() { `a \"`; }', '<?php function f() { `a "`; }'),
    "the arity of an open generic": ("cs", "class f { T a = typeof(F<,>); }", "class f { T a = typeof(F<>); }"),
    "a comma in a repetition": ("rs", "macro_rules! f { ($($a:tt,)*) => {} }", "macro_rules! f { ($($a:tt)*) => {} }"),
    "a comma in a macro's pattern": ("rs", "macro_rules! f { ($a:tt, $b:tt,) => {} }", "macro_rules! f { ($a:tt, $b:tt) => {} }"),
    "a comma in quoted code": ("rs", "fn f() { quote! { a: b, } }", "fn f() { quote! { a: b } }"),
    "a tuple after break": ("rs", "fn f() { loop { break (a,); } }", "fn f() { loop { break (a); } }"),
    "spaces in a Swift regex": ("swift", "let f = /a b/", "let f = /a  b/"),
    "an empty loop after a block": ("js", "function f() { if (a) {} while (b); c() }", "function f() { if (a) {} while (b)\nc() }"),
    "a Ruby parameter that unpacks": ("rb", "def f\n g { |(a,), b| }\nend", "def f\n g { |(a), b| }\nend"),
    "a tuple that is matched": ("py", "def f():\n match (a,):\n  case b: c", "def f():\n match (a):\n  case b: c"),
    "an index of a name like a keyword": ("py", "def f(): match[a,]", "def f(): match[a]"),
    "an exponent in a macro": ("c", "#define f 1e+3", "#define f 1e + 3"),
    "a pattern of one": ("py", "def f():\n match a:\n  case (b as c,): d", "def f():\n match a:\n  case (b as c): d"),
    "an index of a name like case": ("py", "def f(): return case[a,]", "def f(): return case[a]"),
    "a tuple after a bare point": ("py", "def f(): 1. in (a,)", "def f(): 1. in (a)"),
    "a function's value": ("js", "function f() { a; (function g() {}); }", "function f() { a; function g() {}; }"),
    "a field named like a modifier": ("ts", "class f { accessor; a }", "class f { accessor a }"),
    "a modifier on its own line": ("js", "class A {\nstatic\nf() {} }", "class A {\nf() {} }"),
    "a declarator becomes a label": ("ts", "function f() { let a: A, b: B }", "function f() { let a: A; b: B }"),
    "a sequence leaves a condition": ("ts", "function f() { if (a) b, c }", "function f() { if (a) b; c }"),
    "a constant group becomes variables": ("go", "const (\nf = 1\n)", "var (\nf = 1\n)"),
    "a macro's block": ("rs", "macro_rules! f { () => {{ a; b }} }", "macro_rules! f { () => { a; b } }"),
    "braces in quoted code": ("rs", "fn f() { quote!(A => { #b }) }", "fn f() { quote!(A => #b) }"),
    "a group in a macro's input": ("rs", "fn f() { count!((a b), c) }", "fn f() { count!(a b, c) }"),
    "two statements in a closure": ("rs", "fn f() { g(|| { if a { b } else { c } -d }) }", "fn f() { g(|| if a { b } else { c } -d) }"),
    "a compared tuple of one": ("rs", "fn f() { a > (b,) }", "fn f() { a > (b) }"),
    "a record pattern": ("java", "class f { int a = switch (b) { case C(_) -> 1; }; }", "class f { int a = switch (b) { case C _ -> 1; }; }"),
    "a Swift return over two lines": ("swift", "func f() { return\ng() }", "func f() { return; g() }"),
    "a Swift sign": ("swift", "func f() { a\n-b }", "func f() { a\n- b }"),
    "PHP's AND in capitals": ("php", "<?php function f() { $a = ($b AND $c); }", "<?php function f() { $a = $b AND $c; }"),
    "an open Ruby pattern": ("rb", "def f\n case a\n in [b,] then c\n end\nend", "def f\n case a\n in [b] then c\n end\nend"),
    "spacing in a shell regex": ("sh", "f() { [[ $a =~ ^(b|c)$ ]]; }", "f() { [[ $a =~ ^(b | c)$ ]]; }"),
    "spacing in an extended glob": ("sh", "f() { rm @(a|b); }", "f() { rm @(a |b); }"),
    "a named descriptor": ("sh", "f() { a {b}>c; }", "f() { a {b} >c; }"),
}  # fmt: skip

# Each `@@` is easily left outside the declaration, or taken for a comment.
WITHIN = [
    ("ts", "function f(): readonly { a: 1 }[] { @@ }"),
    ("ts", "@B<T>(@@)\nclass f {}"),
    ("js", "class f extends class {} { a = @@ }"),
    ("js", "const f = await\ng(@@)"),
    ("ts", "const f = g < B, C > (@@)"),
    ("kt", "@[A(@@) B]\nfun f() {}"),
    ("kt", "context(@@)\nfun f() {}"),
    ("kt", "@A(@@)\nsuspend\nfun f() {}"),
    ("kt", "class f\n(a: @@) {}"),
    ("kt", "fun f() = if (a) b; else @@"),
    ("swift", "@A(@@)\nnonisolated\nfunc f() {}"),
    ("swift", "#if A\n@B(@@)\n#endif\nfunc f() {}"),
    ("swift", "func f()\nasync -> A { @@ }"),
    ("c", "int f(a, b)\nint a;\nint b;\n{ @@; }"),
    ("c", "typedef struct __attribute__((packed)) { int @@; } f;"),
    ("c", "static int f[@@];"),
    ("cpp", "void f() requires requires { a; } && B<T> { @@; }"),
    ("cpp", "f::f() : a{1}\n#if X\n, c{3}\n#endif\n{ @@; }"),
    ("java", "class A { int f = B.<C, D>g(@@); }"),
    ("rs", "fn f() -> t! { a } { @@ }"),
    ("sh", 'f() { echo "${1:-"a # @@"}"\n}'),
    ("sh", "f() (\ncase a in\nb) c;;\nesac\n@@\n)"),
    ("sh", "f() {\nif { a; }; then b; fi\n@@\n}"),
    ("rb", "def f\n return / # @@/\nend"),
    ("rb", "def f\n a = <<`X`\n # @@\nX\nend"),
    ("rb", "def f(a) if a then b end; @@; end"),
    ("rb", "def f\nwhile (a = b do c end)\nd\nend\n@@\nend"),
    ("rb", "def f\nalias a end\n@@\nend"),
    ("rb", "def f\n  a rescue if b then c end\n  d\n  @@\nend"),
    ("kt", "val f = a shl\nb or\nc shr\n@@"),
    ("kt", "val f = a*\n@@"),
    ("kt", "val f = a as?\n@@"),
    ("kt", "fun f() = throw\n@@"),
    ("kt", "fun <T>\nf() { @@ }"),
    ("swift", "var f: some\nView { @@ }"),
    ("swift", "let f = try?\n@@"),
    ("swift", "let f = a |>\n@@"),
    ("swift", "let f = a\n#if B\n.c(@@)\n#endif"),
    ("js", "const f = a>\n@@"),
    ("js", "class A {\nf = a>\n@@\n}"),
    ("js", "const f = void\n@@"),
    ("ts", "function f(a): a is\nB { @@ }"),
    ("ts", "interface A { f: B < C, @@, D > }"),
    ("java", "class f { // \\u000a int @@;\n}"),
    ("rs", "struct A { f: B < C, @@ > }"),
    ("c", "int f() {\n  a;\n#if 0\n  }\n#endif\n  b;\n  @@;\n}"),
    ("cpp", "template <class @@> requires requires (T a) { a; } void f() {}"),
    ("cpp", "template <class @@> requires A<T> && requires { a; }\nvoid f() {}"),
    ("sh", "f() if a; then\nif b; then echo fi; fi\n@@\nfi"),
    ("sh", "f()\nfor a in b; do c; @@; done"),
    ("sh", "f() case a in\nb) c;;\nd) @@;;\nesac"),
    ("sh", "f() [[ a &&\n@@ ]]"),
    ("sh", "f() {\ncoproc a {\nb\n}\n@@\n}"),
    ("sh", "f() {\n[[ a =~ (#|@@) ]]\n}"),
]

# Each `@@` is easily taken for more of the declaration, or hides it.
BESIDE = [
    ("ts", "class P {\n  then() { @@ }\n  f() {}\n  catch() { @@ }\n}"),
    ("ts", "interface P {\n  f(): A\n  catch<T>(a: @@): A\n}"),
    ("ts", "interface P { a: @@, f(): B<C, D>, e: @@ }"),
    ("ts", "type f = A<\n  <T>(a: T) => T\n>\ntype B = @@"),
    ("tsx", "const a = <const T,>(b: T) => @@\nconst f = 1"),
    ("js", "const a = <T: B>(b: T) => @@\nconst f = 1"),
    ("ts", "const f = a!\n@@()"),
    ("kts", "val f = a.b\n@@ {}"),
    ("swift", "let f = a\n@@()"),
    ("swift", "enum A {\n  case some\n  case f\n  case @@\n}"),
    ("swift", "prefix operator ~\nfunc f() {}\nlet a = @@"),
    ("rb", "alias eql? ==\ndef f\nend\n@@"),
    ("rb", "undef_method :a=\ndef f\nend\n@@"),
    ("rb", "class <<self\ndef f\nself\nend\n@@\nend"),
    ("rb", "def A::f\nend\n@@"),
    ("sh", "f() if a; then b; fi\n@@"),
    ("c", "int f() {\n  a;\n#if 0\n  }\n#endif\n  b;\n}\nint @@;"),
]

ALIKE = {
    "Black": ("py", "def f(a,b):\n  '''Doc.'''\n  if (a): return g('x' 'y', 'it\\'s') # c\n", 'def f(\n    a,\n    b,\n):\n    if a:\n        return g(\n            "xy",\n            "it\'s",\n        )\n'),
    "a wrapped Python value": ("py", "def f(): a, b = c + \\\n d, e", "def f(): (a, b) = (\n c + d,\n e,\n)"),
    "quotes in an f-string": ("py", """def f(): g(f'{d["a"]}')""", '''def f(): g(f"{d['a']}")'''),
    "Prettier": ("js", "const f = a => { let b = {c: 'd'}\n  if (b)\n go(b)\n return b }", 'const f = (a) => {\n  let b = { c: "d", };\n  if (b) go(b);\n  return (b);\n};'),
    "wrapped JSX": ("jsx", "const f = () => a && <p id='x'>one two <b/></p>", 'const f = () => a && (\n<p id="x">\n one\n two{" "}\n {/* c */}\n<b />\n</p>\n);'),
    "a loop that tests last": ("js", "function f() { do { a() } while (b)\n(c) }", "function f() { do { a() } while (b)\n  (c); }"),
    "a wrapped call of match": ("py", "def f(): match(a)", "def f(): match(\na,\n)"),
    "targets and conditions": ("py", "def f():\n if (a := b): [c for (c, d) in a]", "def f():\n if a := b: [c for c, d in a]"),
    "a leading bar after a keyword": ("ts", "const f = <T extends A | B>(a) => a as C | D", "const f = <T extends\n| A\n| B>(a) => a as\n| C\n| D"),
    "an index signature": ("ts", "interface f { a: 1\n [k: string]: 1 }", "interface f { a: 1; [k: string]: 1; }"),
    "an arm with type arguments": ("rs", "fn f() { match a { B => g::<C, D>(), _ => h } }", "fn f() { match a { B => { g::<C, D>() } _ => h } }"),
    "a Java lambda and enum": ("java", "enum f { A(x -> b); }", "enum f { A((x) -> b),\n; }"),
    "a leading bar": ("ts", "type f = A | B<C<D>>", "type f =\n  | A\n  | B<\n C<D>\n >;"),
    "a neighbouring declarator": ("js", "var a = 1, f = 2, b = 3", "var a = 9, f = 2, b = 9"),
    "gofmt": ("go", "func f() { a(b, c); d() }", "// Doc.\nfunc f() {\n\ta(\n\t\tb,\n\t\tc,\n\t)\n\td()\n}"),
    "rustfmt": ("rs", "fn f<T>(a: T) where T: X { match a { A => b(|x| y), B => { c; }, _ => d } }", "/// Doc.\nfn f<T>(\n a: T,\n) where\n T: X,\n{ match a { A => { b(|x| { y }) } B => { c; } /* /* */ */ _ => d, } }"),
    "a reflowed Java string": ("java", 'class f { String a = g("one two"); }', 'class f {\n/** Doc. */\nString a = g("one"\n + " two"); }'),
    "ktlint": ("kt", "@A fun f(a: Int) { if (a) b.c().d(); e() }", "@A\nfun f(\n a: Int,\n) {\n if (a)\n b.c()\n .d()\n e()\n}"),
    "C# braces": ("cs", "class f { int[] A { get; } = {1}; }", "class f\n{\n#region R\n int[] A\n {\n get;\n } = { 1, };\n#endregion\n}"),
    "clang-format": ("c", 'int f(char**a){puts("a" "b");}', 'int\nf(char **a)\n{\n  /* c */\n  puts("ab");\n}'),
    "swift-format": ("swift", "func f(a: Int) -> Int { b.c(); return a }", "func f(\n a: Int\n) -> Int\n{\n b\n .c()\n return a\n}"),
    "PHP": ("php", "<?php function f($a){return [$a,'b'];}", '<?php\n# c\nfunction f($a)\n{\n return [\n$a,\n"b",\n];\n}'),
    "RuboCop": ("rb", "def f(a); b('c', a).d; end", 'def f(a)\n # c\n b(\n"c",\n a,\n)\n .d\nend'),
    "shfmt": ("sh", "f() { if a; then b 'c'; fi; }", 'f()\n{\n # c\n if a\n then\n  b \\\n "c"\n fi\n}'),
    "separators of members": ("ts", "interface f { a: 1, readonly b?: { c: A<B, C>, 'd': 2 }, e<T>(g: { h: 1, i: 2 }): void, [k: string]: 1, }", "interface f {\n a: 1\n readonly b?: { c: A<B, C>; 'd': 2 };\n e<T>(g: { h: 1; i: 2 }): void\n [k: string]: 1\n}"),
    "catch on its own line": ("js", "function f() { try { a } catch (e) { b } finally { c } }", "function f() {\ntry { a }\ncatch (e) { b }\nfinally { c }\n}"),
    "a Go constant joins a group": ("go", "const f = 1", "const (\na = 0\nf = 1\n)"),
    "a Kotlin enum": ("kt", "enum class f { A; fun g() {} }", "enum class f {\n A,\n ;\n fun g() {}\n}"),
    "a Ruby method on one line": ("rb", "def f(a) b end", "def f(a)\n b\nend"),
    "rewrapped prose": ("md", "# f\none two\nthree\n# g\na", "f\n=\n\none\ntwo three\n\n# g\nb"),
}  # fmt: skip


def code(ending, text):
    found = outline(f"a.{ending}", text)
    named = found.named("f") or found.named(found.namesakes("f")[0])
    return found.code(named)


@pytest.mark.parametrize(("ending", "text"), WITHIN)
def test_a_declaration_reaches_to_its_ends(ending, text):
    assert code(ending, text.replace("@@", "x")) != code(ending, text.replace("@@", "y"))


@pytest.mark.parametrize(("ending", "text"), BESIDE)
def test_and_no_further(ending, text):
    assert code(ending, text.replace("@@", "x")) == code(ending, text.replace("@@", "y"))


@pytest.mark.parametrize(
    ("ending", "text", "names"),
    [
        ("rb", "def >>(a) end\ndef -@\nend\ndef []= a, b\nend\ndef /(a) end\ndef a= b # c\nend", ">> -@ []= / a="),
        ("ts", "class A {\nb() {}\ncatch() {}\nfinally() {}\nas() {}\nc = 1\nfrom() {}\n}", "A b catch finally as c from"),
    ],
)  # fmt: skip
def test_methods_named_like_operators_are_found(ending, text, names):
    assert [d.own_name for d in outline(f"a.{ending}", text).declarations] == names.split()


@pytest.mark.parametrize("name", DIFFERENT)
def test_a_change_is_seen(name):
    ending, before, after = DIFFERENT[name]
    assert code(ending, before) != code(ending, after)


@pytest.mark.parametrize("name", ALIKE)
def test_formatting_is_not(name):
    ending, before, after = ALIKE[name]
    assert code(ending, before) == code(ending, after)
