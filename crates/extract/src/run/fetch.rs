//! An `http` or `https` URL as one unbroken sequence of bytes, however often the connection breaks.
//!
//! A run has one connection at a time, and waits at least a second before it tries again.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use ada_url::Url;
use data_encoding::BASE64;
use percent_encoding::percent_decode_str;
use ureq::http::Response;
use ureq::{Body, BodyReader, ResponseExt};
use xxhash_rust::xxh3::Xxh3Default;

use super::address::without_credentials;
use super::batch::Task;
use super::client::Client;
use super::opened::Opened;
use crate::ProblemKind;
use crate::bundle::Bytes;
use crate::input::{Fault, Meter, Metered};
use crate::label::Label;
use crate::warc::Served;

/// How often it tries again without gaining a byte: about five minutes in all.
const MAX_RETRIES: u32 = 10;
/// The same for a host that has never answered, whose name may be wrong.
const MAX_RETRIES_UNHEARD: u32 = 2;
const MAX_BACKOFF: Duration = Duration::from_secs(60);
/// A server that asks for a longer wait is given up.
const MAX_WAIT: Duration = Duration::from_secs(3600);
/// To seek forward by up to this much, bytes are read and dropped.
const MAX_SKIP: u64 = 4 << 20;

/// What tells one version of a file from another.
#[derive(Default)]
struct Version {
    etag: Option<String>,
    modified: Option<String>,
    size: Option<u64>,
}

enum Failure {
    /// It is worth another try.
    Passing(String),
    Lasting(String),
}

struct Download<'a> {
    task: &'a Task,
    client: &'a Client,
    url: Url,
    authorization: Option<String>,
    version: Version,
    /// The open response, and the offset of its next byte.
    body: Option<(BodyReader<'static>, u64)>,
    position: u64,
    /// The hash of all bytes before `position`, until a seek. A later answer may lack the `ETag`.
    hash: Option<Xxh3Default>,
    /// Failures since the last byte was gained.
    failures: u32,
}

/// Asks for `url`, and adds the answer to `label`.
pub(super) fn open<'a>(url: &str, mut label: Label, task: &'a Task) -> Result<Opened<'a>, Fault> {
    let mut download = Download::new(url, task)?;
    let response = download.persist(|download| download.request(0))?;
    let status = response.status();
    let is_wanted = task.options.statuses.contains(status.as_u16()) && !label.name.is_archive();
    if !status.is_success() && !is_wanted {
        return Err(lost(answered(&response)));
    }
    let mut head = format!("HTTP/1.1 {status}\r\n").into_bytes();
    // The chunks have been joined by now.
    for (name, value) in response.headers().iter().filter(|it| it.0 != "transfer-encoding") {
        head.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\r\n"].concat());
    }
    head.extend(b"\r\n");
    label.response = Some(Served { head });
    label.url.get_or_insert_with(|| without_credentials(&response.get_uri().to_string()));

    download.version = Version::of(&response);
    let can_seek = field(&response, "accept-ranges") == Some("bytes") && download.size().is_some();
    download.body = Some((response.into_body().into_reader(), 0));
    let meter = Meter::new(download.size());
    let bytes = Box::new(Metered(download, meter.clone()));
    let bytes = if can_seek { Bytes::Seekable(bytes) } else { Bytes::Once(bytes) };
    Ok(Opened { bytes, label, meter })
}

impl<'a> Download<'a> {
    fn new(url: &str, task: &'a Task) -> Result<Self, Fault> {
        let mut url = Url::parse(url, None).map_err(|_| lost("it is no URL".into()))?;
        if !matches!(url.protocol(), "http:" | "https:") {
            return Err(lost("only http and https URLs are read".into()));
        }
        let login = format!("{}:{}", url.username(), url.password());
        let login: Vec<u8> = percent_decode_str(&login).collect();
        // Neither can fail for these schemes.
        let _ = (url.set_username(None), url.set_password(None));
        url.set_hash(None);
        Ok(Self {
            task,
            client: task.client.get_or_init(|| Client::new(task.timeout)),
            url,
            authorization: (login != b":").then(|| format!("Basic {}", BASE64.encode(&login))),
            version: Version::default(),
            body: None,
            position: 0,
            hash: Some(Xxh3Default::new()),
            failures: 0,
        })
    }

    fn size(&self) -> Option<u64> {
        self.version.size
    }

    /// Repeats `attempt` after each passing failure, with ever longer waits.
    fn persist<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Fault> {
        loop {
            let cause = match attempt(self) {
                Ok(outcome) => return Ok(outcome),
                Err(Failure::Lasting(cause)) => return Err(lost(cause)),
                Err(Failure::Passing(cause)) => cause,
            };
            self.body = None;
            let asked = self.asked_wait();
            if self.failures >= if asked.is_some() { MAX_RETRIES } else { MAX_RETRIES_UNHEARD } {
                return Err(lost(format!("{cause}, {} times in a row", self.failures + 1)));
            }
            let backoff = Duration::from_secs(1 << self.failures).min(MAX_BACKOFF);
            self.failures += 1;
            let wait = backoff.max(asked.unwrap_or_default());
            if wait <= MAX_WAIT {
                let (url, seconds) = (without_credentials(self.url.as_str()), wait.as_secs_f64());
                (self.task.notify)(&format!("{url}: {cause}; trying again in {seconds:.0} s"));
                sleep(backoff, &self.task.stopped);
            }
        }
    }

    /// How much longer the server wants to be left alone, if it has ever answered.
    fn asked_wait(&self) -> Option<Duration> {
        Some(self.client.heard().get(&self.url.origin())?.saturating_duration_since(Instant::now()))
    }

    fn request(&self, from: u64) -> Result<Response<Body>, Failure> {
        let wait = self.asked_wait().unwrap_or_default();
        if wait > MAX_WAIT {
            let seconds = wait.as_secs();
            return Err(Failure::Lasting(format!("the server wants no request for {seconds} s")));
        }
        if !sleep(wait, &self.task.stopped) {
            return Err(Failure::Lasting("the run was stopped".into()));
        }
        let mut request = self.client.agent.get(self.url.as_str());
        if let Some(authorization) = &self.authorization {
            request = request.header("authorization", authorization);
        }
        if from > 0 {
            request = request.header("range", format!("bytes={from}-"));
        }
        let response = request.call().map_err(failure)?;
        let is_passing = matches!(response.status().as_u16(), 408 | 429 | 500 | 502..=504);
        let wait = match is_passing {
            true => retry_after(&response).unwrap_or_default().max(Duration::from_secs(1)),
            false => Duration::ZERO,
        };
        self.client.heard().insert(self.url.origin(), Instant::now() + wait);
        if is_passing { Err(Failure::Passing(answered(&response))) } else { Ok(response) }
    }

    /// A response that stands at `position`.
    fn resume(&mut self) -> Result<BodyReader<'static>, Failure> {
        let changed = |what: &str| {
            let cause = format!("the file has changed on the server: {what} differs");
            Failure::Lasting(cause + ", so the rest is not joined to what was read")
        };
        let Version { etag, modified, size } = &self.version;
        let is_known = etag.is_some() || modified.is_some() || size.is_some();
        let response = self.request(if is_known { self.position } else { 0 })?;
        let start = match response.status().as_u16() {
            200 => Some(0),
            206 => content_range(&response).map(|(start, _)| start),
            416 => return Err(changed("its size")),
            _ => return Err(Failure::Lasting(answered(&response))),
        };
        let now = Version::of(&response);
        if differ(etag, &now.etag) {
            return Err(changed("its ETag"));
        } else if (etag.is_none() || now.etag.is_none()) && differ(modified, &now.modified) {
            return Err(changed("its Last-Modified"));
        } else if differ(size, &now.size) {
            return Err(changed("its size"));
        }
        let wrong_range =
            || Failure::Lasting("the server sent another range than was asked".into());
        let seen =
            start.and_then(|start| self.position.checked_sub(start)).ok_or_else(wrong_range)?;
        let mut body = response.into_body().into_reader();
        let again = pass_over(&mut body, seen)?;
        if start == Some(0) && self.hash.as_ref().is_some_and(|hash| hash.digest() != again) {
            return Err(changed("its content"));
        }
        Ok(body)
    }

    fn read_once(&mut self, buffer: &mut [u8]) -> Result<usize, Failure> {
        let mut body = match self.body.take() {
            Some((body, at)) if at == self.position => body,
            Some((mut body, at)) if (at..at + MAX_SKIP).contains(&self.position) => {
                pass_over(&mut body, self.position - at)?;
                body
            }
            stale => {
                drop(stale);
                self.resume()?
            }
        };
        let count = body.read(buffer).map_err(broken)?;
        if count == 0 && self.size().is_some() {
            return Err(broken(io::ErrorKind::UnexpectedEof.into()));
        }
        if let Some(hash) = &mut self.hash {
            hash.update(&buffer[..count]);
        }
        (self.position, self.failures) = (self.position + count as u64, 0);
        self.body = Some((body, self.position));
        Ok(count)
    }
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() || self.size().is_some_and(|size| self.position >= size) {
            return Ok(0);
        }
        Ok(self.persist(|download| download.read_once(buffer))?)
    }
}

impl Seek for Download<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => self.size().and_then(|end| end.checked_add_signed(distance)),
        };
        (self.position, self.hash) = (position.ok_or(io::ErrorKind::InvalidInput)?, None);
        Ok(self.position)
    }
}

impl Version {
    fn of(response: &Response<Body>) -> Self {
        let size = match content_range(response).filter(|_| response.status() == 206) {
            Some((_, size)) => size,
            None => response.body().content_length(),
        };
        let [etag, modified] =
            ["etag", "last-modified"].map(|name| field(response, name).map(String::from));
        Self { etag, modified, size }
    }
}

fn differ<T: PartialEq>(first: &Option<T>, now: &Option<T>) -> bool {
    first.is_some() && now.is_some() && first != now
}

fn field<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    Some(response.headers().get(name)?.to_str().ok()?.trim())
}

/// The first byte and the file's size in `Content-Range: bytes 100-199/200`.
fn content_range(response: &Response<Body>) -> Option<(u64, Option<u64>)> {
    let range = field(response, "content-range")?.trim_start_matches(|c: char| !c.is_ascii_digit());
    let (start, rest) = range.split_once('-')?;
    Some((start.parse().ok()?, rest.split_once('/')?.1.parse().ok()))
}

/// `Retry-After` is a number of seconds or a date.
fn retry_after(response: &Response<Body>) -> Option<Duration> {
    let value = field(response, "retry-after")?;
    match value.parse::<u64>() {
        Ok(seconds) => Some(Duration::from_secs(seconds.min(u32::MAX.into()))),
        Err(_) => httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

/// Reads and drops `count` bytes, and gives their hash.
fn pass_over(body: &mut impl Read, count: u64) -> Result<u64, Failure> {
    let (mut rest, mut hash, mut buffer) = (body.take(count), Xxh3Default::new(), [0; 32 << 10]);
    while rest.limit() > 0 {
        match rest.read(&mut buffer).map_err(broken)? {
            0 => return Err(broken(io::ErrorKind::UnexpectedEof.into())),
            read => hash.update(&buffer[..read]),
        }
    }
    Ok(hash.digest())
}

/// False if the run was stopped meanwhile.
fn sleep(duration: Duration, stopped: &AtomicBool) -> bool {
    let end = Instant::now() + duration;
    while !stopped.load(Ordering::Relaxed) {
        match end.saturating_duration_since(Instant::now()) {
            Duration::ZERO => return true,
            left => thread::sleep(left.min(Duration::from_millis(100))),
        }
    }
    false
}

fn answered(response: &Response<Body>) -> String {
    format!("the server answered {}", response.status())
}

fn broken(error: io::Error) -> Failure {
    match failure(error.into()) {
        Failure::Passing(cause) | Failure::Lasting(cause) => Failure::Passing(cause),
    }
}

fn failure(error: ureq::Error) -> Failure {
    use ureq::Error::{BadUri, ConnectionFailed, HostNotFound, Http, Io, Protocol, Timeout};
    match error {
        Timeout(_) => Failure::Passing("the connection stalled".into()),
        // This is how a certificate is turned down.
        Io(error) if error.kind() == io::ErrorKind::InvalidData => {
            Failure::Lasting(error.to_string())
        }
        Io(error) => Failure::Passing(format!("the connection failed ({error})")),
        HostNotFound | ConnectionFailed => Failure::Passing(error.to_string()),
        // These may quote a URL.
        BadUri(_) | Http(_) => Failure::Lasting("the URL, or a redirect's, is not valid".into()),
        Protocol(_) => Failure::Lasting("the server's answer is not valid HTTP".into()),
        error => Failure::Lasting(error.to_string()),
    }
}

fn lost(cause: String) -> Fault {
    Fault::new(ProblemKind::Unreadable, format!("cannot download: {cause}"))
}
