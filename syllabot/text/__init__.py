"""Working on text with no model: sentences, chunks, fingerprints, keyword search and small parsers."""
