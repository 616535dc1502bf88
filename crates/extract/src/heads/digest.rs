//! The `WARC-Block-Digest` of a record, which stands in where no checksum covers it.

use data_encoding::{BASE32_NOPAD, BASE64_NOPAD, BASE64URL_NOPAD, HEXUPPER};
use md5::Md5;
use sha1::Sha1;
use sha2::{Sha256, Sha512};

/// [`Digest::matching_length`] for one algorithm.
type Search = fn(&[u8], &[u8], &[usize]) -> Option<usize>;

pub(crate) struct Digest {
    search: Search,
    value: Vec<u8>,
}

impl Digest {
    /// Reads `algorithm:value`. The standard allows any algorithm, so `None` is no fault. A value
    /// that no notation explains matches nothing.
    pub(crate) fn parse(field: &[u8]) -> Option<Self> {
        let field = String::from_utf8_lossy(field);
        let (algorithm, written) = field.split_once(':').filter(|(_, value)| !value.is_empty())?;
        let (search, size): (Search, _) = match &*algorithm.to_ascii_lowercase() {
            "sha1" | "sha-1" => (search::<Sha1>, 20),
            "sha256" | "sha-256" => (search::<Sha256>, 32),
            "sha512" | "sha-512" => (search::<Sha512>, 64),
            "md5" => (search::<Md5>, 16),
            _ => return None,
        };
        let written = written.trim_ascii().trim_end_matches('=').as_bytes();
        let upper = &written.to_ascii_uppercase()[..];
        let forms = [
            (&BASE32_NOPAD, upper),
            (&HEXUPPER, upper),
            (&BASE64_NOPAD, written),
            (&BASE64URL_NOPAD, written),
        ];
        let mut values = forms.into_iter().filter_map(|(form, text)| form.decode(text).ok());
        Some(Self { search, value: values.find(|value| value.len() == size).unwrap_or_default() })
    }

    pub(crate) fn matches(&self, block: &[u8]) -> bool {
        self.matching_length(block, &[block.len()]).is_some()
    }

    /// The first of the ascending `lengths` at which the start of `bytes` has this digest.
    /// No byte is hashed twice.
    pub(crate) fn matching_length(&self, bytes: &[u8], lengths: &[usize]) -> Option<usize> {
        (self.search)(&self.value, bytes, lengths)
    }
}

fn search<H: sha1::Digest + Clone>(value: &[u8], bytes: &[u8], lengths: &[usize]) -> Option<usize> {
    let (mut hasher, mut done) = (H::new(), 0);
    lengths.iter().copied().find(|&length| {
        hasher.update(&bytes[done..length]);
        done = length;
        hasher.clone().finalize()[..] == *value
    })
}
