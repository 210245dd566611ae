extends: substitution
message: "plain words are easier to read; write '%s', not '%s'"
level: error
ignorecase: true
swap:
  at this point in time: now
  commenc(?:e|es|ed|ing): start
  due to the fact that: because
  facilitat(?:e|es|ed|ing): help
  in order to: to
  in the event that: if
  leverag(?:e|es|ed|ing): use
  performant: fast
  prior to: before
  subsequent to: after
  utili[sz](?:e|es|ed|ing): use
