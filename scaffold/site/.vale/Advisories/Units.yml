extends: existence
message: "'%s' is not how a time is written here; put a space before ns, µs, ms or s"
level: error
nonword: true
tokens:
  - '(?<![\w.=-])\d[\d,.]*(?:ns|µs|μs|ms)\b'
  - '(?<![\w.=-])\d[\d,.]* ?(?:us|[nuµμm]secs?)\b(?!-)'
