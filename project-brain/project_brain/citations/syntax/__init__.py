"""Read source code well enough to find its declarations and tell formatting from change.

`lexer` makes tokens, a language's `layout` turns the line breaks that matter into tokens, its
`normalisers` decide each token's `form`, and its finder names the declarations. Fingerprints of
the forms are stored in users' notes: whatever alters a form needs a new scheme in `languages`.
"""
