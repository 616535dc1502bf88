//! Lists and URLs. Each test starts its own server on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

const CRAWL: &[u8] = include_bytes!("../../../examples/crawl.warc.gz");
const CRAWL_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/crawl.warc.gz");
const FIELDS: &str = "--fields=id,url,offset,length,truncated,text,links";

#[derive(Clone)]
struct Request {
    /// In lower case.
    head: String,
    time: Instant,
}

impl Request {
    fn path(&self) -> &str {
        self.head.split(' ').nth(1).unwrap()
    }

    fn start(&self) -> Option<usize> {
        self.head.split_once("range: bytes=")?.1.split_once('-')?.0.parse().ok()
    }
}

struct Server {
    url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// `answer` gets each request with the number of earlier ones for its path.
    fn start(answer: impl Fn(&Request, usize, &mut TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let (requests, answer) = (Arc::<Mutex<Vec<Request>>>::default(), Arc::new(answer));
        let log = requests.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
                let request = Request { head: head.to_lowercase(), time: Instant::now() };
                let mut log = log.lock().unwrap();
                let earlier = log.iter().filter(|it| it.path() == request.path()).count();
                log.push(request.clone());
                let answer = answer.clone();
                thread::spawn(move || answer(&request, earlier, &mut stream));
            }
        });
        Self { url, requests }
    }

    fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

/// Announces all of `body`, and sends `sent` bytes of it at most.
fn send(stream: &mut TcpStream, status: u16, fields: &str, body: &[u8], sent: usize) {
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{fields}\r\n"
    );
    // The client may have had enough.
    let _ = stream.write_all(&[head.as_bytes(), &body[..sent.min(length)]].concat());
}

fn send_file(stream: &mut TcpStream, start: Option<usize>, etag: &str, file: &[u8], sent: usize) {
    let mut fields = format!("ETag: \"{etag}\"\r\nAccept-Ranges: bytes\r\n");
    let size = file.len();
    fields
        .extend(start.map(|start| format!("Content-Range: bytes {start}-{}/{size}\r\n", size - 1)));
    send(
        stream,
        if start.is_some() { 206 } else { 200 },
        &fields,
        &file[start.unwrap_or(0)..],
        sent,
    );
}

fn stall(stream: &mut TcpStream) {
    let _ = stream.read(&mut [0]);
}

fn command(arguments: &[&str]) -> Command {
    let mut command = tagsift_testkit::command(env!("CARGO_BIN_EXE_tagsift"));
    command.arg("extract").args(arguments).env("NO_PROXY", "127.0.0.1");
    command
}

/// The exit status, standard output and standard error.
fn extract(arguments: &[&str]) -> (i32, String, String) {
    let output = command(arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn outputs(folder: &Path) -> Vec<String> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    paths.retain(|path| !path.ends_with(".tagsift-journal"));
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// Retries take seconds, so the scenarios run side by side.
#[test]
fn downloads_survive_what_servers_do() {
    thread::scope(|scope| {
        scope.spawn(a_troubled_download_gives_what_the_file_gives);
        scope.spawn(a_killed_run_goes_on);
        scope.spawn(a_file_that_changes_is_not_spliced);
        scope.spawn(|| a_page_with_no_etag_is_not_spliced_either(""));
        scope.spawn(|| a_page_with_no_etag_is_not_spliced_either("ETag: \"a\"\r\n"));
        scope.spawn(the_date_counts_where_the_etag_is_not_sent_again);
    });
}

fn a_troubled_download_gives_what_the_file_gives() {
    let server = Server::start(|request, earlier, stream| match earlier {
        0 => send(stream, 503, "Retry-After: 2\r\n", b"", 0),
        1 => {
            send_file(stream, None, "a", CRAWL, 700);
            stall(stream);
        }
        2 => send_file(stream, request.start(), "a", CRAWL, 800),
        _ => send_file(stream, None, "a", CRAWL, usize::MAX),
    });
    let (status, output, messages) = extract(&[FIELDS, "--timeout=1", &format!("{}a", server.url)]);
    assert_eq!((status, output), (0, extract(&[FIELDS, CRAWL_PATH]).1), "{messages}");
    assert!(messages.contains("503") && messages.contains("stalled"), "{messages}");
    let requests = server.requests();
    assert_eq!(
        Vec::from_iter(requests.iter().map(Request::start))[..4],
        [None, None, Some(700), Some(1500)]
    );
    for (pair, seconds) in requests.windows(2).zip([2, 1, 1]) {
        assert!(pair[1].time - pair[0].time >= Duration::from_secs(seconds));
    }
    assert!(requests[0].head.contains("user-agent: tagsift/"));
}

fn a_killed_run_goes_on() {
    let (stalled, wait_for_stall) = std::sync::mpsc::channel();
    let server = Server::start(move |request, earlier, stream| match (request.path(), earlier) {
        ("/paths", _) => send(stream, 200, "", b"a.warc.gz\nb.warc.gz\nc.warc.gz\n", usize::MAX),
        ("/b.warc.gz", 0) => {
            send_file(stream, None, "a", CRAWL, 2000);
            stalled.send(()).unwrap();
            stall(stream);
        }
        ("/c.warc.gz", 0) => send(stream, 429, "", b"", 0),
        _ => send_file(stream, request.start(), "a", CRAWL, usize::MAX),
    });
    let (folder, list) = (tempfile::tempdir().unwrap(), format!("{}paths", server.url));
    let call =
        [FIELDS, "--list", &list, "--prefix", &server.url, "-o", folder.path().to_str().unwrap()];
    let mut child = command(&call).spawn().unwrap();
    wait_for_stall.recv_timeout(Duration::from_secs(60)).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(extract(&call).0, 0);
    assert_eq!(outputs(folder.path()), vec![extract(&[FIELDS, CRAWL_PATH]).1; 3]);
    assert_eq!(server.requests().iter().filter(|it| it.path() == "/a.warc.gz").count(), 1);
}

fn a_file_that_changes_is_not_spliced() {
    let server = Server::start(|request, earlier, stream| {
        let (etag, sent) = if earlier == 0 { ("a", 1500) } else { ("b", usize::MAX) };
        send_file(stream, request.start(), etag, CRAWL, sent);
    });
    let (folder, url) = (tempfile::tempdir().unwrap(), format!("{}a.warc.gz", server.url));
    let call = [&url, "-o", folder.path().to_str().unwrap()];
    let (status, _, messages) = extract(&call);
    assert!(status == 1 && messages.contains("its ETag differs"), "{messages}");
    assert_eq!(outputs(folder.path()).len(), 0);
    assert_eq!((extract(&call).0, outputs(folder.path()).len()), (0, 1));
}

fn a_page_with_no_etag_is_not_spliced_either(first_fields: &'static str) {
    let server = Server::start(move |_, earlier, stream| match earlier {
        0 => send(stream, 200, first_fields, b"<p>one one", 6),
        _ => send(stream, 200, "", b"<p>two two", usize::MAX),
    });
    let (status, output, messages) = extract(&[&server.url]);
    assert!(status == 1 && messages.contains("its content differs") && !output.contains("two"));
}

fn the_date_counts_where_the_etag_is_not_sent_again() {
    let server = Server::start(|_, earlier, stream| {
        let date = format!("Last-Modified: Mon, 01 Jan 2024 00:00:0{earlier} GMT\r\n");
        match earlier {
            0 => send(stream, 200, &format!("ETag: \"a\"\r\n{date}"), b"<p>one one", 6),
            _ => send(stream, 200, &date, b"<p>two two", usize::MAX),
        }
    });
    let (status, output, messages) = extract(&[&server.url]);
    assert!(status == 1 && messages.contains("Last-Modified differs") && !output.contains("two"));
}

#[test]
fn a_page_has_its_headers_and_its_final_address_and_no_credentials() {
    let server = Server::start(|request, _, stream| match request.path() {
        "/new/" => {
            let fields = "Content-Type: text/html; charset=koi8-r\r\n";
            send(stream, 200, fields, b"<a href=next>\xe4</a><img src=/never>", usize::MAX);
        }
        "/login.warc.gz" => {
            send(stream, 200, "Content-Type: text/html\r\n", b"<p>Log in", usize::MAX)
        }
        path if path.starts_with("/old") => send(stream, 301, "Location: /new/\r\n", b"", 0),
        _ => send(stream, 404, "", b"<p>Gone", usize::MAX),
    });
    let (url, secret) = (&server.url, server.url.replace("//", "//me:hush@"));
    let (status, output, _) = extract(&[
        "-f",
        "url,status,source,links",
        &format!("{secret}old?a=1&X-Amz-Signature=hush"),
    ]);
    let record: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!((status, &record["status"]), (0, &200.into()));
    assert_eq!(record["url"], format!("{url}new/"));
    assert_eq!(record["source"], format!("{url}old?a=1"));
    assert_eq!(record["links"][0]["url"], format!("{url}new/next"));
    assert_eq!(record["links"][0]["text"], "Д");
    let requests = server.requests();
    assert_eq!(requests.len(), 2);
    assert!(requests[0].head.contains(&"Basic bWU6aHVzaA==".to_lowercase()));

    for (url, cause) in [
        (format!("{secret}gone"), "404"),
        (format!("{secret}login.warc.gz"), "a page in place of the archive"),
        (format!("{url}gone?api_key=hush&apiKey=hush&auth_token=hush&private_token=hush"), "404"),
        (format!("{url}gone?password=hush&client_secret=hush&token=hush-hush-hush-hush"), "404"),
        (secret.replace("hush", "hush/hush"), "no URL"),
        (secret.replace("http", "ftp"), "only http and https"),
    ] {
        let (status, output, messages) = extract(&[&url]);
        assert_eq!((status, &*output), (1, ""));
        assert!(messages.contains(cause) && !messages.contains("hush"), "{messages}");
    }
    assert!(extract(&["--status=404", &format!("{url}gone")]).1.contains("Gone"));
}

#[test]
fn a_wacz_is_read_with_ranges_or_without() {
    const WACZ: &[u8] = include_bytes!("cases/files/wacz-1.wacz");
    let server = Server::start(|request, _, stream| match request.path() {
        "/ranges" => send_file(stream, request.start(), "a", WACZ, usize::MAX),
        _ => send(stream, 200, "", WACZ, usize::MAX),
    });
    for name in ["ranges", "plain"] {
        let (status, output, _) = extract(&["-f", "source", &format!("{}{name}", server.url)]);
        let line = format!("{{\"source\":\"{}{name}/archive/data.warc.gz\"}}\n", server.url);
        assert_eq!((status, output), (0, line.repeat(2)));
    }
}

#[test]
fn a_list_is_read_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (prefix, list) = (format!("{}/", folder.path().display()), folder.path().join("list"));
    for name in ["a b.html", "ü.html"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let read = |content: &[u8]| {
        fs::write(&list, content).unwrap();
        extract(&["-f", "text", "--list", list.to_str().unwrap(), "--prefix", &prefix])
    };
    let utf16 =
        Vec::from_iter("\u{feff}a b.html\r\nü.html".encode_utf16().flat_map(u16::to_le_bytes));
    for content in
        ["a b.html\nü.html\n".as_bytes(), "\u{feff}a b.html \r\n\r\n\tü.html".as_bytes(), &utf16]
    {
        let (status, output, _) = read(content);
        assert_eq!((status, &*output), (0, "{\"text\":\"a b.html\"}\n{\"text\":\"ü.html\"}\n"));
    }
    for (content, cause) in [(CRAWL, "not a list"), (b"\n", "is empty")] {
        let (status, _, message) = read(content);
        assert!(status == 1 && message.contains(cause), "{message}");
    }
}
