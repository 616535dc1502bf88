//! URLs as inputs, and as they may be shown.

use std::borrow::Cow;
use std::path::Path;

use ada_url::Url;
use xxhash_rust::xxh3::xxh3_64;

/// Query parameters that sign a request or carry a secret.
const SECRETS: [&str; 12] = [
    "password",
    "client_secret",
    "signature",
    "sig",
    "awsaccesskeyid",
    "googleaccessid",
    "key-pair-id",
    "access_token",
    "auth_token",
    "private_token",
    "api_key",
    "apikey",
];
/// Any parameter that starts with one of these is such a one too.
const SECRET_STARTS: [&str; 2] = ["x-amz-", "x-goog-"];

/// `path`, if it is written as a URL of any scheme.
pub(super) fn as_url(path: &Path) -> Option<&str> {
    let text = path.to_str()?;
    let (scheme, _) = text.split_once("://")?;
    let is_scheme = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    (scheme.len() > 1 && scheme.bytes().all(is_scheme)).then_some(text)
}

/// `url` as it was written, but for its user name, its password and the parameters that sign it.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.into() };
    // A password that holds `/`, `?` or `#` makes a URL invalid, and is no less a secret.
    let host_end = rest.find(['/', '?', '#']).filter(|_| Url::can_parse(url, None));
    let rest = rest[..host_end.unwrap_or(rest.len())].rfind('@').map_or(rest, |at| &rest[at + 1..]);
    let Some((path, query)) = rest.split_once('?') else { return format!("{scheme}://{rest}") };
    let name = |pair: &str| pair.split('=').next().unwrap_or_default().to_ascii_lowercase();
    let is_secret = |pair: &str| {
        let name = name(pair);
        SECRETS.contains(&&*name) || SECRET_STARTS.iter().any(|start| name.starts_with(start))
    };
    // Without its time limit, a URL that is signed anew is still the same input.
    let is_signed = query.split('&').any(is_secret);
    let is_kept = |pair: &&str| !(is_secret(pair) || is_signed && name(pair) == "expires");
    match &query.split('&').filter(is_kept).map(mask_token).collect::<Vec<_>>()[..] {
        [] => format!("{scheme}://{path}"),
        kept => format!("{scheme}://{path}?{}", kept.join("&")),
    }
}

/// A long `token` may be a secret, or may be all that tells two pages apart, so a hash stands for it.
fn mask_token(pair: &str) -> Cow<'_, str> {
    let (parameter, fragment) = pair.split_at(pair.find('#').unwrap_or(pair.len()));
    match parameter.split_once('=') {
        Some((name, value)) if name.eq_ignore_ascii_case("token") && value.len() >= 16 => {
            format!("{name}=~{:014x}{fragment}", xxh3_64(value.as_bytes()) >> 8).into()
        }
        _ => pair.into(),
    }
}

/// The last part of the path of `url`, or its host if it has no path.
pub(super) fn file_name(url: &str) -> &str {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

pub(super) fn has_path(url: &str) -> bool {
    Url::parse(url, None).is_ok_and(|url| url.pathname().len() > 1)
}

#[test]
fn hidden_tokens_still_tell_urls_apart() {
    let shown = |token| without_credentials(&format!("https://a.test/?token={token}&page=2"));
    let [one, two] = ["0123456789abcdef1", "0123456789abcdef2"].map(shown);
    assert!(one != two && !one.contains("0123456789") && one.ends_with("&page=2"), "{one}");
    assert_eq!(without_credentials(&one), one);
    assert_eq!(shown("ETH#price-history"), "https://a.test/?token=ETH#price-history&page=2");
    assert_eq!(shown("0123456789abcdef1#top"), one.replace('&', "#top&"));
    assert_eq!(shown("ETH"), "https://a.test/?token=ETH&page=2");
}
