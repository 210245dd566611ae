extends: existence
message: "'%s' is hype; give the figure instead"
level: error
ignorecase: true
tokens:
  - amazing(?:ly)?
  - awesome
  - best[- ]in[- ]class
  - blazing(?:ly)?
  - cutting[- ]edge
  - effortless(?:ly)?
  - game[- ]chang(?:er|ing)
  - groundbreaking
  - incredibl[ey]
  - industry[- ]leading
  - insane(?:ly)?
  - lightning[- ]fast
  - mind[- ]blowing
  - revolutionary
  - seamless(?:ly)?
  - state[- ]of[- ]the[- ]art
  - supercharged?
  - unmatched performance
  - unparalleled
  - world[- ]class
