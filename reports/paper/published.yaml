# Su et al., "ArtCoder: An End-to-end Method for Generating Scanning-robust Stylized QR Codes", CVPR 2021.

# Table 1: [visually pleasant, scanning-robust]
table_1:
  without code loss: [true, false]
  without competition: [false, true]
  whole method: [true, true]

# Table 2: successful scans in percent, within 3 s from 20 cm, at each of these sizes
table_2_sizes_cm: [3, 5, 7]
table_2:
  iphone-11: {Twitter: [100, 100, 100], Facebook: [96, 100, 100], WeChat: [100, 100, 100], Alipay: [100, 100, 100]}
  huawei-mate-20: {Twitter: [100, 100, 100], Facebook: [100, 100, 100], WeChat: [96, 100, 100], Alipay: [100, 100, 100]}
  vivo-x30: {Twitter: [100, 100, 100], Facebook: [100, 100, 100], WeChat: [98, 100, 100], Alipay: [100, 100, 100]}
  xiaomi-note-3: {Twitter: [100, 100, 100], Facebook: [100, 100, 100], WeChat: [96, 100, 100], Alipay: [98, 100, 100]}
