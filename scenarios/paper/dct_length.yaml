# Fig. 3b of the DCT paper, with small networks as in dct_quality.yaml.
kind: localize
description: How many of a block's 64 coefficients does the network need?
paper: dct-length
datasets:
  - synthetic: {images: 100}
localizers:
  - drn-retrained:
      coefficients: [1, 3, 6, 10, 21, 32, 64]
      hidden_units: 200
      images: 500
      blocks_per_image: 500
      iterations: 4
