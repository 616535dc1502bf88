//! URLs that the standard's parser would copy unchanged, after a prefix of the base.
//!
//! Most links are like that, and joining two strings is ten times faster than parsing. Whatever
//! might change is declined and left to ada, against which this is tested and fuzzed.

use ada_url::Url;

use crate::simd::Search;

/// The lengths of the parts of an `http` or `https` base that relative URLs keep.
#[derive(Clone, Debug)]
pub(super) struct Prefixes {
    /// `https:`
    scheme: usize,
    /// `https://example.com`
    origin: usize,
    /// `https://example.com/a/`
    folder: usize,
    /// `https://example.com/a/b`
    path: usize,
    /// `https://example.com/a/b?c`
    query: usize,
}

impl Prefixes {
    pub(super) fn of(base: &Url) -> Option<Self> {
        let scheme = Some(base.protocol()).filter(|it| matches!(*it, "http:" | "https:"))?.len();
        let query = base.href().split('#').next()?;
        let path = query.split('?').next()?;
        let (origin, folder) = (path.len() - base.pathname().len(), path.rfind('/')? + 1);
        Some(Self { scheme, origin, folder, path: path.len(), query: query.len() })
    }
}

/// The bytes that some part of a URL percent-encodes, drops or reads as a slash.
static CHANGING: Search = Search::controls_and(b" \"<>\\^`{}\x7F").with_non_ascii();
/// Those, `'`, which only queries percent-encode, and `%`, which may spell a dot.
static NOTABLE: Search = Search::controls_and(b" \"<>\\^`{}\x7F'%").with_non_ascii();

/// Appends the URL that `written` stands for to `out`, or declines by returning false.
/// `written` has no white space around it.
pub(super) fn resolve(written: &str, base: Option<(&str, &Prefixes)>, out: &mut String) -> bool {
    let Some((prefix, rest)) = split(written, base) else { return false };
    out.push_str(prefix);
    match rest {
        Rest::Whole(rest) => out.push_str(rest),
        Rest::NoPath(before, after) => out.extend([before, "/", after]),
    }
    true
}

enum Rest<'a> {
    Whole(&'a str),
    /// An empty path stands between the two.
    NoPath(&'a str, &'a str),
}

fn split<'a>(written: &'a str, base: Option<(&'a str, &Prefixes)>) -> Option<(&'a str, Rest<'a>)> {
    let is_notable = NOTABLE.find(written).is_some();
    let in_query = |(_, query): (&str, &str)| query.contains('\'');
    if is_notable
        && (CHANGING.find(written).is_some() || written.split_once('?').is_some_and(in_query))
    {
        return None;
    }
    let may_have_dots = is_notable || written.starts_with('.') || written.contains("/.");
    let prefix = |length: fn(&Prefixes) -> usize| base.map(|(url, parts)| &url[..length(parts)]);
    let mut rest = written;
    let prefix = match written.as_bytes() {
        [b'h', b't', b't', b'p', b's', b':', b'/', b'/', ..] => {
            return with_host("", written, 8, may_have_dots);
        }
        [b'h', b't', b't', b'p', b':', b'/', b'/', ..] => {
            return with_host("", written, 7, may_have_dots);
        }
        [b'/', b'/', ..] => {
            return with_host(prefix(|parts| parts.scheme)?, written, 2, may_have_dots);
        }
        [b'/', ..] => prefix(|parts| parts.origin)?,
        [b'?', ..] => prefix(|parts| parts.path)?,
        [b'#', ..] | [] => prefix(|parts| parts.query)?,
        _ => match written.bytes().find(|byte| b":/?#".contains(byte)) {
            Some(b':') => return is_opaque(written).then_some(("", Rest::Whole(written))),
            _ => climb(prefix(|parts| parts.folder)?, base?.1.origin, &mut rest)?,
        },
    };
    (!may_have_dots || !has_dot_segment(rest)).then_some((prefix, Rest::Whole(rest)))
}

/// Takes each leading `./` and `../` from `rest`, and gives the folder that they lead to.
fn climb<'a>(mut folder: &'a str, origin: usize, rest: &mut &str) -> Option<&'a str> {
    loop {
        if let Some(after) = rest.strip_prefix("./") {
            *rest = after;
        } else if let Some(after) = rest.strip_prefix("../") {
            // Looking at no more than this keeps a long base from being searched for each link.
            let near = folder.len().saturating_sub(256).max(origin);
            let parent = near + folder[near..folder.len() - 1].rfind('/')? + 1;
            (folder, *rest) = (&folder[..parent], after);
        } else {
            return Some(folder);
        }
    }
}

/// For a URL whose host starts at `start`. Only a lower-case domain name passes, with no port.
fn with_host<'a>(
    prefix: &'a str,
    written: &'a str,
    start: usize,
    may_have_dots: bool,
) -> Option<(&'a str, Rest<'a>)> {
    let bytes = written.as_bytes();
    let (mut end, mut label) = (start, start);
    while let Some(byte @ (b'a'..=b'z' | b'0'..=b'9' | b'-' | b'.')) = bytes.get(end) {
        match byte {
            b'.' => label = end + 1,
            // Punycode has to be checked.
            b'-' if &bytes[label..end] == b"xn-" => return None,
            _ => {}
        }
        end += 1;
    }
    // A host whose last label starts with a digit may be an IPv4 address.
    bytes[label..end].first().filter(|byte| byte.is_ascii_lowercase())?;
    let (before, after) = written.split_at(end);
    match after.bytes().next() {
        Some(b'/') if !may_have_dots || !has_dot_segment(after) => {
            Some((prefix, Rest::Whole(written)))
        }
        None | Some(b'?' | b'#') => Some((prefix, Rest::NoPath(before, after))),
        _ => None,
    }
}

/// Whether `written` has one of the usual schemes without a host or a path of segments.
fn is_opaque(written: &str) -> bool {
    written.split_once(':').is_some_and(|(scheme, rest)| {
        matches!(scheme, "javascript" | "mailto" | "tel" | "data") && !rest.starts_with('/')
    })
}

/// Whether a segment of the path might be `.` or `..`, in any spelling.
fn has_dot_segment(url: &str) -> bool {
    let end = memchr::memchr2(b'?', b'#', url.as_bytes()).unwrap_or(url.len());
    url.as_bytes()[..end].split(|&byte| byte == b'/').any(|segment| {
        matches!(segment, [b'.'] | [b'.', b'.' | b'%', ..] | [b'%', b'2', b'e' | b'E', ..])
    })
}
