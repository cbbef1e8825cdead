ALL-UNNAMED:
  - load_native_libraries
  # The rest is for lists from the URLs in the node's configuration.
  - outbound_network
  - manage_threads
  - files:
      - relative_path: hancut
        relative_to: data
        mode: read_write
