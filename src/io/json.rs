//! JSON that is written as it comes, for results that are too large to build as a tree.

use std::io::{self, Write};

use serde_json::{Map, Value};

/// Puts in the brackets and commas of compact JSON. It holds no writer, so its caller can buffer
/// and flush as it likes, but each call must get the same one.
#[derive(Default)]
pub struct JsonStream {
    needs_comma: bool,
}

impl JsonStream {
    /// Writes the comma before a key or an element, unless it is the first.
    #[inline]
    fn separate(&mut self, out: &mut impl Write) -> io::Result<()> {
        if std::mem::replace(&mut self.needs_comma, true) { out.write_all(b",") } else { Ok(()) }
    }

    fn open(&mut self, out: &mut impl Write, bracket: &[u8]) -> io::Result<()> {
        self.separate(out)?;
        self.needs_comma = false;
        out.write_all(bracket)
    }

    fn close(&mut self, out: &mut impl Write, bracket: &[u8]) -> io::Result<()> {
        self.needs_comma = true;
        out.write_all(bracket)
    }

    pub fn open_object(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.open(out, b"{")
    }

    pub fn close_object(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.close(out, b"}")
    }

    pub fn open_array(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.open(out, b"[")
    }

    pub fn close_array(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.close(out, b"]")
    }

    /// A value, an array or an object must follow.
    pub fn key(&mut self, out: &mut impl Write, key: &str) -> io::Result<()> {
        self.string(out, key)?;
        self.needs_comma = false;
        out.write_all(b":")
    }

    pub fn value(&mut self, out: &mut impl Write, value: &Value) -> io::Result<()> {
        self.separate(out)?;
        Ok(serde_json::to_writer(out, value)?)
    }

    pub fn string(&mut self, out: &mut impl Write, text: &str) -> io::Result<()> {
        self.separate(out)?;
        Ok(serde_json::to_writer(out, text)?)
    }

    /// Unlike a [`Value`], it may have more than 64 bits.
    #[inline]
    pub fn integer(&mut self, out: &mut impl Write, number: impl itoa::Integer) -> io::Result<()> {
        self.separate(out)?;
        out.write_all(itoa::Buffer::new().format(number).as_bytes())
    }

    /// Adds these to the object that is open.
    pub fn fields(&mut self, out: &mut impl Write, fields: &Map<String, Value>) -> io::Result<()> {
        for (key, value) in fields {
            self.key(out, key)?;
            self.value(out, value)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_streamed_array_stands_between_other_fields() -> io::Result<()> {
        let mut json = JsonStream::default();
        let out = &mut vec![];
        json.open_object(out)?;
        json.fields(out, json!({ "a": null }).as_object().unwrap())?;
        json.key(out, "rows")?;
        json.open_array(out)?;
        json.open_array(out)?;
        json.close_array(out)?;
        json.integer(out, 1_u128 << 64)?;
        json.string(out, "\"\n")?;
        json.close_array(out)?;
        json.fields(out, json!({ "z": [1, 2] }).as_object().unwrap())?;
        json.close_object(out)?;
        let expected = r#"{"a":null,"rows":[[],18446744073709551616,"\"\n"],"z":[1,2]}"#;
        assert_eq!(str::from_utf8(out), Ok(expected));
        Ok(())
    }
}
