"""Working on text with no model: sentences, chunks, fingerprints, keywords, links, languages and small parsers."""
