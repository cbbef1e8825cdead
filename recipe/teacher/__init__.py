"""The BERT teacher that labels raw text. Only this package needs torch."""
