ALL-UNNAMED:
  - load_native_libraries
