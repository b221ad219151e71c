//! `.obonb`: a JSON value in a tagged encoding with a table of strings. It knows nothing about skeletons.

mod decode;
mod encode;

pub(super) use decode::decode;
pub(super) use encode::encode;

pub(super) const SIGNATURE: &[u8] = b"OBNB";
const VERSION: u8 = 1;

mod tag {
    pub(super) const NULL: u8 = 0;
    pub(super) const FALSE: u8 = 1;
    pub(super) const TRUE: u8 = 2;
    pub(super) const WHOLE: u8 = 3;
    pub(super) const NEGATIVE_WHOLE: u8 = 4;
    pub(super) const SINGLE: u8 = 5;
    pub(super) const DOUBLE: u8 = 6;
    pub(super) const STRING: u8 = 7;
    pub(super) const ARRAY: u8 = 8;
    pub(super) const OBJECT: u8 = 9;
    pub(super) const DATA_URI: u8 = 10;
}

/// A stored single stands for its value rounded to 7 digits, so that the single nearest to 0.42 reads as 0.42.
fn widen(single: f32) -> f64 {
    // Formatting rounds a tie to even, and the format rounds it away from zero. A tie has few enough bits that a nudge
    // of one unit in the last place of a double changes nothing else.
    let nudged = f64::from(single.abs()).next_up();
    let magnitude = if single == 0.0 { 0.0 } else { crate::decimal::round_to_seven_digits(nudged) };
    magnitude.copysign(single.into())
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;

    use super::*;
    use crate::format::json::Json;
    use crate::{Finding, Limits, Place};

    const EXAMPLE_TEXT: &str = r#"{"format":"openbone","fps":300,"originX":-2,"width":0.5}"#;
    const EXAMPLE: &[u8] = b"OBNB\x01\x05\x06format\x08openbone\x03fps\x07originX\x05width\
        \x09\x04\x00\x07\x01\x02\x03\xAC\x02\x03\x04\x01\x04\x05\x00\x00\x00\x3F";

    fn limits() -> Limits {
        Limits { expanded_bytes: 1000, ..Limits::default() }
    }

    fn refusal(bytes: &[u8]) -> Finding {
        decode(bytes, &limits(), &Bump::new()).unwrap_err()
    }

    #[test]
    fn the_formats_example_matches_byte_for_byte() {
        let arena = Bump::new();
        let json = Json::parse(EXAMPLE_TEXT, &arena).unwrap();
        assert_eq!(encode(&json), EXAMPLE);
        assert_eq!(decode(EXAMPLE, &limits(), &arena), Ok(json));
    }

    #[test]
    fn singles_round_to_seven_digits_with_ties_away_from_zero() {
        let singles = [0.42, 1234.0 + 9.0 / 16.0, -1234.0 - 9.0 / 16.0, 1.0 / 3.0, 0.0];
        assert_eq!(singles.map(widen), [0.42, 1234.563, -1234.563, 0.3333333, 0.0]);
    }

    #[test]
    fn nothing_is_lost_on_the_way_there_and_back() {
        let text = r#"[0.1234567890123, 1e300, -9007199254740991, 9007199254740992, 1e-320, null, true,
            "data:image/png;base64,AAEC", "data:image/png;base64,AAF=", "data:;base64,AAEC", "data:a,b;base64,AAEC"]"#;
        let arena = Bump::new();
        let json = Json::parse(text, &arena).unwrap();
        assert_eq!(decode(&encode(&json), &limits(), &arena), Ok(json));
    }

    #[test]
    fn every_cut_is_an_error_with_its_offset() {
        for length in SIGNATURE.len()..EXAMPLE.len() {
            assert!(matches!(refusal(&EXAMPLE[..length]).place, Place::Byte(offset) if offset <= length), "{length}");
        }
    }

    #[test]
    fn corrupt_files_are_refused_at_the_faulty_byte() {
        for (bytes, offset, complaint) in [
            (&b"OBNB\x02\x00\x00"[..], 4, "version 2"),
            (b"OBNB\x01\x00\x0B", 6, "tag"),
            (b"OBNB\x01\x00\x07\x00", 7, "string 0"),
            (b"OBNB\x01\x00\x08\xFF\xFF\xFF\xFF\x0F", 7, "count"),
            (b"OBNB\x01\x00\x03\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01", 7, "9 bytes"),
            (b"OBNB\x01\x01\x01\xFF\x00", 7, "UTF-8"),
        ] {
            let finding = refusal(bytes);
            assert!(finding.place == Place::Byte(offset) && finding.message.contains(complaint), "{finding}");
        }
    }

    #[test]
    fn depth_and_expansion_are_bounded() {
        let nested = [&b"OBNB\x01\x00"[..], &b"\x08\x01".repeat(100_000)].concat();
        assert!(refusal(&nested).message.contains("deep"));
        let repeated = encode(&Json::Array(&[Json::String(&"x".repeat(100)); 11]));
        assert!(refusal(&repeated).message.contains("Limits::expanded_bytes"));
    }
}
