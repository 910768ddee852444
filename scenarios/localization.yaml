# Table 1 of the DCT paper, with our successor and two libraries' detectors beside it.
# For its second half, add labelled photos:  harness run localization --set photos=FOLDER
kind: localize
description: Which localizer finds QR codes best, block by block and code by code?
paper: dct-table-1
datasets:
  - synthetic: {images: 500}
localizers: [drn, drn: {clustered: true}, dctnet, ohbuchi, lin, zxing, opencv]
