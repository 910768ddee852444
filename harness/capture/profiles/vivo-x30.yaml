format_version: 1
description: The Vivo X30's main camera, one of the ArtCoder paper's four phones.
validity: >-
  published optics with phone-720p's frame size and image quality; not checked against photos from this phone
camera:
  fov_deg: 67.3  # assumed: 26 mm equivalent
  aperture_mm: 3.1  # published: f/1.8 and 64 megapixels; assumed: 0.8 micrometre pixels
  min_focus_cm: 10  # assumed
