//! A connection, plain or TLS, on which the caller says one message and waits for one at a time.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::{Duration, Instant};

use socket2::SockRef;

/// How long a server may stay silent.
const TIMEOUT: Duration = Duration::from_secs(30);
/// How long to sleep before asking a socket again. Blocking on it would charge the wake-up to the server, and the number
/// of wake-ups depends on the order of the replies, which would flatter a loop that answers in reverse.
const RETRY_DELAY: Duration = Duration::from_micros(50);

trait Stream: Read + Write {}

impl<T: Read + Write> Stream for T {}

pub struct Line(Box<dyn Stream>);

impl Line {
    pub fn open(port: u16, tls: bool) -> io::Result<Self> {
        let socket = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nodelay(true)?;
        // Closing then resets the connection. In TIME_WAIT, brief ones would use up the ports within seconds.
        SockRef::from(&socket).set_linger(Some(Duration::ZERO))?;
        if tls {
            return secure(socket);
        }
        socket.set_nonblocking(true)?;
        Ok(Self(Box::new(socket)))
    }

    pub fn say(&mut self, message: &[u8]) -> io::Result<()> {
        self.0.write_all(message)
    }

    /// Waits for exactly `message`. `buffer` is at least as long.
    pub fn hear(&mut self, message: &[u8], buffer: &mut [u8]) -> io::Result<()> {
        let mut rest = message;
        while !rest.is_empty() {
            rest = match self.receive(buffer)? {
                0 => return Err(io::Error::other("the server closed a connection")),
                count => rest.strip_prefix(&buffer[..count]).ok_or_else(|| io::Error::other("a wrong reply"))?,
            };
        }
        Ok(())
    }

    /// Waits for a successful HTTP response with exactly `body`, which is not chunked.
    pub fn hear_response(&mut self, body: &[u8], buffer: &mut [u8]) -> io::Result<()> {
        let mut length = 0;
        let head = loop {
            if let Some(end) = buffer[..length].windows(4).position(|bytes| bytes == b"\r\n\r\n") {
                break end + 4;
            }
            length += match self.receive(&mut buffer[length..])? {
                0 => return Err(io::Error::other("the server closed a connection")),
                count => count,
            };
        };
        match body.strip_prefix(&buffer[head..length]) {
            Some(rest) if buffer.starts_with(b"HTTP/1.1 200 ") => self.hear(rest, buffer),
            _ => Err(io::Error::other(format!("a wrong response: {}", buffer[..length].escape_ascii()))),
        }
    }

    pub fn hear_end(&mut self) -> io::Result<()> {
        match self.receive(&mut [0])? {
            0 => Ok(()),
            _ => Err(io::Error::other("bytes that nothing asked for")),
        }
    }

    /// It is an error if the server has sent more, or has closed.
    pub fn hear_nothing(&mut self) -> io::Result<()> {
        match self.0.read(&mut [0]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            Err(error) => Err(error),
            Ok(_) => Err(io::Error::other("bytes or an end that nothing asked for")),
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut since = None;
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => std::thread::sleep(RETRY_DELAY),
                result => return result,
            }
            if since.get_or_insert_with(Instant::now).elapsed() > TIMEOUT {
                return Err(io::Error::other("the server left a connection waiting"));
            }
        }
    }
}

#[cfg(feature = "tls")]
fn secure(socket: TcpStream) -> io::Result<Line> {
    use openssl::ssl::{Ssl, SslContext, SslMethod, SslOptions};

    static CONTEXT: std::sync::LazyLock<SslContext> = std::sync::LazyLock::new(|| {
        let mut context = SslContext::builder(SslMethod::tls_client()).expect("OpenSSL has a TLS client");
        // ReactPHP shuts the socket down before OpenSSL can say goodbye.
        context.set_options(SslOptions::IGNORE_UNEXPECTED_EOF);
        context.build()
    });
    socket.set_read_timeout(Some(TIMEOUT))?;
    let stream = Ssl::new(&CONTEXT)?.connect(socket).map_err(io::Error::other)?;
    stream.get_ref().set_nonblocking(true)?;
    Ok(Line(Box::new(stream)))
}

#[cfg(not(feature = "tls"))]
fn secure(_: TcpStream) -> io::Result<Line> {
    Err(io::Error::other("--tls needs a build with --features tls"))
}
