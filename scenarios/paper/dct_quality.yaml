# Fig. 3a and Fig. 4 of the DCT paper. The networks are narrower and see fewer blocks than the paper's, so that
# all ten train in minutes. For the published size:
#   --set localizers.0.drn-retrained.hidden_units=1000 (and likewise images=10000, blocks_per_image=4096)
kind: localize
description: How does the network depend on the JPEG quality of its training and test images?
paper: dct-quality
datasets:
  - synthetic: {images: 100}
localizers:
  - drn-retrained:
      dequantise: [false, true]
      train_quality: [10, 50, 75, 90, 100]
      hidden_units: 200
      images: 500
      blocks_per_image: 500
      iterations: 4
grid:
  jpeg_quality: [10, 50, 75, 90, 100]
