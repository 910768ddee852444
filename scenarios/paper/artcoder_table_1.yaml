kind: scan
description: >-
  The ArtCoder paper's Table 1 and Fig. 6: the method without its code loss, and without its competition.
paper: artcoder-table-1
designs:
  - {name: cat, payload: "https://example.org/cat", content: "builtin:cat", style: "builtin:waves"}
  - {name: astronaut, payload: "https://example.org/astronaut", content: "builtin:astronaut", style: "builtin:brush"}
generators:
  - artcoder: {label: without code loss, code_loss: false}
  - artcoder: {label: without competition, competition: false}
  - artcoder
capture: {size_cm: 5, distance_cm: 20, medium: screen}
decoders:
  - zxing
  - wechat
  - zbar: {optional: true}
trials: 25
timeout_s: 3
