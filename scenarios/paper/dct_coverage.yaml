# Section 2.2 of the DCT paper, with small networks as in dct_quality.yaml. All are scored against the same
# labels, at Tc 0.5; `--set grid.coverage_threshold=0.1` scores them against others.
kind: localize
description: How much of a block should a code cover for it to be a positive in training?
paper: dct-coverage
datasets:
  - synthetic: {images: 100}
localizers:
  - drn-retrained:
      train_coverage: [0.1, 0.3, 0.5, 0.7, 0.9]
      hidden_units: 200
      images: 500
      blocks_per_image: 500
      iterations: 4
