"""What depends on a text's language: detection, stemming, stop words and month names."""
