kind: scan
description: >-
  The ArtCoder paper's Table 2: ten codes at three sizes from 20 cm, with its four phones.
  A success is a read within 3 s. Each cell has 50 attempts, five on each code.
paper: artcoder-table-2
designs:
  - {name: cat, payload: "https://example.org/cat", content: "builtin:cat", style: "builtin:waves"}
  - {name: astronaut, payload: "https://example.org/astronaut", content: "builtin:astronaut", style: "builtin:brush"}
  - {name: coffee, payload: "https://example.org/coffee", content: "builtin:coffee", style: "builtin:mosaic"}
  - {name: motorcycle, payload: "https://example.org/motorcycle", content: "builtin:motorcycle", style: "builtin:papercut"}
  - {name: rocket, payload: "https://example.org/rocket", content: "builtin:rocket", style: "builtin:leaves"}
  - {name: horse, payload: "https://example.org/horse", content: "builtin:horse", style: "builtin:glass"}
  - {name: camera, payload: "https://example.org/camera", content: "builtin:camera", style: "builtin:beads"}
  - {name: logo, payload: "https://example.org/logo", content: "builtin:logo", style: "builtin:marble"}
  - {name: retina, payload: "https://example.org/retina", content: "builtin:retina", style: "builtin:bauhaus"}
  - {name: coins, payload: "https://example.org/coins", content: "builtin:coins", style: "builtin:waves"}
generators: [artcoder]
camera: [iphone-11, huawei-mate-20, vivo-x30, xiaomi-note-3]
capture: {distance_cm: 20, medium: screen}
grid: {size_cm: [3, 5, 7]}
decoders:
  - zxing
  - wechat
  - zbar: {optional: true}
trials: 5
timeout_s: 3
