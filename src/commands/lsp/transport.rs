//! The protocol's frames. One that is malformed costs only itself: reading goes on at the next header.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

/// Room for the longest spec, with each of its bytes escaped.
const MESSAGE_BYTES: u64 = 32 << 20;
const HEADER_BYTES: usize = 4 << 10;

/// The next message, or why it cannot be read. None, at the end of the input.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<Result<Value, String>>> {
    let mut length = None;
    loop {
        let Some(line) = end_of_line(input)? else { return Ok(None) };
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // What is left of a broken frame may stand before the name.
        match line.rsplit_once("content-length:") {
            Some((_, digits)) => length = digits.trim().parse::<u64>().ok(),
            None if line.trim().is_empty() => break,
            None => {}
        }
    }
    let Some(length) = length.filter(|length| *length <= MESSAGE_BYTES) else {
        return Ok(Some(Err(format!("expected a Content-Length of up to {} MiB", MESSAGE_BYTES >> 20))));
    };
    let mut body = Vec::new();
    if (input.take(length).read_to_end(&mut body)? as u64) < length {
        return Ok(None);
    }
    replace_lone_surrogates(&mut body);
    Ok(Some(serde_json::from_str(&String::from_utf8_lossy(&body)).map_err(|cause| cause.to_string())))
}

pub fn send(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// The last bytes of the next line, however long that is.
fn end_of_line(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        line.drain(..line.len().saturating_sub(HEADER_BYTES));
        if input.take(HEADER_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
    }
    Ok(Some(line))
}

/// An editor's text may hold half of a UTF-16 pair, which no `String` can. U+FFFD takes as many columns.
fn replace_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(std::str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while at < json.len() {
        at += match unit(json, at) {
            Some(0xd800..=0xdbff) if matches!(unit(json, at + 6), Some(0xdc00..=0xdfff)) => 12,
            Some(0xd800..=0xdfff) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ if json[at] == b'\\' => 2,
            _ => 1,
        };
    }
}
