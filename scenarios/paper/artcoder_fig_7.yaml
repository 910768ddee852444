kind: scan
description: >-
  The ArtCoder paper's Fig. 7: the content weight trades content against style.
paper: artcoder-fig-7
designs:
  - {name: cat, payload: "https://example.org/cat", content: "builtin:cat", style: "builtin:waves"}
  - {name: astronaut, payload: "https://example.org/astronaut", content: "builtin:astronaut", style: "builtin:brush"}
generators:
  - artcoder: {content_weight: [1.0e+7, 1.0e+8, 1.0e+9, 1.0e+10]}
capture: {size_cm: 5, distance_cm: 20, medium: screen}
decoders:
  - zxing
  - wechat
  - zbar: {optional: true}
trials: 25
timeout_s: 3
