format_version: 1
description: The Xiaomi Mi Note 3's main camera, one of the ArtCoder paper's four phones.
validity: >-
  published optics with phone-720p's frame size and image quality; not checked against photos from this phone
camera:
  fov_deg: 65.3  # published: 27 mm equivalent
  aperture_mm: 2.2  # published: f/1.8 and 12 megapixels of 1.25 micrometres
  min_focus_cm: 10  # assumed
