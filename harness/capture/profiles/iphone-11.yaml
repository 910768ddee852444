format_version: 1
description: The Apple iPhone 11's main camera, one of the ArtCoder paper's four phones.
validity: >-
  published optics with phone-720p's frame size and image quality; not checked against photos from this phone
camera:
  fov_deg: 67.3  # published: 26 mm equivalent
  aperture_mm: 2.4  # published: f/1.8, and 4.25 mm for the 11 Pro's lens
  min_focus_cm: 12  # assumed, from the XS Max and the 12 Pro
