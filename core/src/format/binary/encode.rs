use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hashbrown::HashMap;

use super::{SIGNATURE, VERSION, tag, widen};
use crate::format::json::Json;

/// Encodes a value without loss: a fraction is stored as a single only if it reads back as the same number.
pub(in crate::format) fn encode(json: &Json<'_>) -> Vec<u8> {
    let mut encoder = Encoder::default();
    encoder.value(json);
    let mut file = [SIGNATURE, &[VERSION]].concat();
    write_varint(encoder.string_indices.len() as u64, &mut file);
    [file, encoder.strings, encoder.root].concat()
}

#[derive(Default)]
struct Encoder<'a> {
    /// In order of first use.
    string_indices: HashMap<&'a str, u64>,
    strings: Vec<u8>,
    root: Vec<u8>,
}

impl<'a> Encoder<'a> {
    fn value(&mut self, json: &'a Json<'_>) {
        match json {
            Json::Null => self.root.push(tag::NULL),
            Json::Bool(flag) => self.root.push(if *flag { tag::TRUE } else { tag::FALSE }),
            Json::Number(number) => self.number(*number),
            Json::String(text) => match split_data_uri(text) {
                Some((mime_type, bytes)) => {
                    self.root.push(tag::DATA_URI);
                    self.string(mime_type);
                    write_counted(&bytes, &mut self.root);
                }
                None => {
                    self.root.push(tag::STRING);
                    self.string(text);
                }
            },
            Json::Array(items) => {
                self.tagged(tag::ARRAY, items.len() as u64);
                items.iter().for_each(|item| self.value(item));
            }
            Json::Object(members) => {
                self.tagged(tag::OBJECT, members.len() as u64);
                for (key, value) in *members {
                    self.string(key);
                    self.value(value);
                }
            }
        }
    }

    fn number(&mut self, number: f64) {
        let is_whole = number == number.trunc() && number.abs() < (1u64 << 53) as f64;
        if is_whole && number >= 0.0 {
            self.tagged(tag::WHOLE, number as u64);
        } else if is_whole {
            self.tagged(tag::NEGATIVE_WHOLE, -number as u64 - 1);
        } else if widen(number as f32) == number {
            self.root.push(tag::SINGLE);
            self.root.extend((number as f32).to_le_bytes());
        } else {
            self.root.push(tag::DOUBLE);
            self.root.extend(number.to_le_bytes());
        }
    }

    fn string(&mut self, text: &'a str) {
        let next_index = self.string_indices.len() as u64;
        let index = *self.string_indices.entry(text).or_insert_with(|| {
            write_counted(text.as_bytes(), &mut self.strings);
            next_index
        });
        write_varint(index, &mut self.root);
    }

    fn tagged(&mut self, tag: u8, number: u64) {
        self.root.push(tag);
        write_varint(number, &mut self.root);
    }
}

/// The decoder takes only canonical base64, so the bytes always spell the same string again.
fn split_data_uri(text: &str) -> Option<(&str, Vec<u8>)> {
    let (mime_type, data) = text.strip_prefix("data:")?.split_once(";base64,")?;
    let is_plain_type = !mime_type.is_empty() && !mime_type.contains([';', ',']);
    Some((mime_type, BASE64_STANDARD.decode(data).ok().filter(|_| is_plain_type)?))
}

fn write_counted(bytes: &[u8], out: &mut Vec<u8>) {
    write_varint(bytes.len() as u64, out);
    out.extend(bytes);
}

fn write_varint(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}
