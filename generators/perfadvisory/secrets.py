"""Spotting a password, token or key before it is published."""

import re
from collections.abc import Iterator
from itertools import islice

# A value, unless it is a stand-in such as $PASSWORD, <password>, *** or REDACTED.
_VALUE = (
    r"""["']?(?![$<{%*…\[]|\.\.\.|(?:x{3,}|redacted|hidden|none|null|true|false|yes|no|on|off)(?![\w!@#-]))"""
    r"""[^\s"'`,;|)]"""
)
_NAME = r"(?:password|passwd|passphrase|pwd|secret|secret[-_]?(?:access[-_]?)?key|token|api[-_]?key)"
_NAMES = ("passw", "passphrase", "pwd", "secret", "token", "key")
# A word with a digit or a sign in it, which a sentence would not have after "password:".
_ODD_WORD = r"(?![0-9.]{1,12}[a-zµ]{1,3}\b)(?=[^\s,;]{0,99}[a-z])(?=[^\s,;]{0,99}[0-9!@#^&+])[^\s,;]{6}"

# What it is, the words without which it cannot occur, and its pattern in lower case.
_SIGNS = [
    ("a private key", ("private key",), r"-----begin [a-z ]{0,30}private key"),
    ("a URL with a password", ("://",), rf"://[^\s/:@]{{0,100}}:{_VALUE}[^\s/@]{{0,200}}@"),
    ("a password or token", _NAMES, rf"{_NAME}={_VALUE}"),
    ("a password or token", _NAMES, rf"""{_NAME}["']? *[=:] *(?=["']){_VALUE}[^\s"']{{3,200}}["']"""),
    ("a password or token", _NAMES, rf"{_NAME} *[=:] +(?={_VALUE}){_ODD_WORD}"),
    ("a password", ("passw",), rf"(?m)^[ \t#]{{0,20}}passw(?:or)?d *[=:] *(?![\"']){_VALUE}[^\s.]{{3,200}}$"),
    (
        "a password on a command line",
        ("--",),
        rf"--(?!no-|skip-|ask-)[a-z.-]{{0,30}}(?:{_NAME}|(?<=-)pass|authenticate)[ =](?={_VALUE})"
        r"(?!-|(?:flag|option|argument|switch|and|or|is|was|to|for|in|on|with)\b)",
    ),
    (
        "a password on a command line",
        (" -p",),
        rf"\b(?:mysql|mariadb)[a-z-]{{0,12}} [^\n]{{0,300}}?(?<= )-p(?!\d{{2,5}}\b){_VALUE}",
    ),
    (
        "a password on a command line",
        (" -a ",),
        rf"\b(?:redis-|valkey-|memtier_)(?:cli|benchmark) [^\n]{{0,300}}?(?<= )-a +{_VALUE}",
    ),
    ("a password", ("requirepass", "masterauth"), rf"\b(?:requirepass|masterauth) +(?={_VALUE}){_ODD_WORD}"),
    ("a password", ("identified by",), rf"\bidentified by +(?=[\"']){_VALUE}"),
    (
        "an access token",
        ("authorization",),
        rf"authorization: *(?:bearer|basic) +(?={_VALUE})[\w.+/=-]{{12}}",
    ),
    ("an access token", ("ghp_", "gho_", "ghs_", "github_pat_"), r"\b(?:gh[pos]_|github_pat_)\w{30}"),
    ("an access token", ("glpat-", "xox"), r"\b(?:glpat|xox[abps])-[\w-]{20}"),
    ("an access key", ("akia",), r"\bakia[a-z0-9]{16}\b"),
    ("an access token", ("eyj",), r"\beyj[\w-]{10,500}\.eyj[\w-]{10}"),
]
_WORDS = {word for _, words, _ in _SIGNS for word in words}
_LETTERS = set("".join(_WORDS))


def find(text: str) -> Iterator[tuple[int, str]]:
    """The line and the kind of each likely secret, and never the secret. A line comes once."""
    text = text.lower()
    # A table of figures lacks many letters, and one letter is far quicker to look for than a word.
    letters = {letter for letter in _LETTERS if letter in text}
    present = {word for word in _WORDS if letters.issuperset(word) and word in text}
    seen = set()
    for kind, words, pattern in _SIGNS:
        if present.intersection(words):
            for match in islice(re.finditer(pattern, text), 20):
                line = text.count("\n", 0, match.start()) + 1
                if line not in seen:
                    seen.add(line)
                    yield line, kind
