//! A WHATWG HTML tokenizer.
