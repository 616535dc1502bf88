//! Reads a page's title from an async HTTP body, and hangs up after the head.
//!
//! The page is served on loopback, a few bytes at a time: `cargo run --example async_head`

use http_body_util::{BodyExt, Empty};
use hyper::Request;
use hyper::body::Bytes;
use hyper::header::{CONTENT_TYPE, HOST};
use hyper_util::rt::TokioIo;
use tagsift::{EncodingHints, Options, RawTextMode, Stream, Token};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

async fn title(socket: TcpStream) -> Result<String> {
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(socket)).await?;
    tokio::spawn(connection);
    let request = Request::get("/").header(HOST, "localhost").body(Empty::<Bytes>::new())?;
    let mut response = sender.send_request(request).await?;

    let content_type =
        response.headers().get(CONTENT_TYPE).map_or(&[][..], |value| value.as_bytes());
    let mut stream =
        Stream::with_options(Options::new(), EncodingHints::new().content_type(content_type));
    let (mut title, mut ended) = (String::new(), false);
    while !ended {
        match response.frame().await.transpose()? {
            Some(frame) => stream.feed(frame.data_ref().map_or(&[], |data| data)),
            None => {
                stream.finish();
                ended = true;
            }
        }
        while let Some(next) = stream.next_spanned()? {
            match next.token {
                Token::Character(text) if next.raw_text_mode == Some(RawTextMode::Rcdata) => {
                    title += &text
                }
                Token::StartTag(tag) if tag.name == "body" => return Ok(title),
                Token::EndTag(tag) if tag.name == "head" => return Ok(title),
                _ => {}
            }
        }
    }
    Ok(title)
}

async fn serve(listener: TcpListener) -> Result<()> {
    let (mut socket, _) = listener.accept().await?;
    let mut request = Vec::new();
    while !request.ends_with(b"\r\n\r\n") {
        request.push(socket.read_u8().await?);
    }
    socket
        .write_all(
            b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\n\r\n",
        )
        .await?;
    for chunk in include_bytes!("page.html").chunks(7).chain([&[][..]]) {
        socket
            .write_all(&[format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat())
            .await?;
    }
    Ok(())
}

async fn serve_and_read() -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(serve(listener));
    title(TcpStream::connect(address).await?).await
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    println!("{:?}", serve_and_read().await?);
    Ok(())
}

#[tokio::test]
async fn reads_the_title() {
    assert_eq!(serve_and_read().await.unwrap(), "Tide tables — Harbour notes");
}
