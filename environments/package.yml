name: icc-package
channels: [conda-forge, nodefaults]
dependencies:
  - rattler-build
  - patchelf
