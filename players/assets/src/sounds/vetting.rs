//! Refusing the headers that the decoders would panic on. A caught panic still prints, and some programs cannot catch one.

use super::Fault;

/// A WAV file's chunks, up to its samples.
pub(super) fn wave(file: &[u8]) -> Result<(), Fault> {
    let mut rest = file.get(12..).unwrap_or_default();
    while let Some((&[a, b, c, d, length @ ..], after)) = rest.split_first_chunk::<8>() {
        let (name, length) = ([a, b, c, d], u32::from_le_bytes(length) as usize);
        if name == *b"data" {
            return Ok(());
        }
        let chunk = after.get(..length).ok_or(Fault::Damaged)?;
        if name == *b"fmt " {
            let field = |at: usize| Some(u16::from_le_bytes(*chunk.get(at..)?.first_chunk()?));
            let [format, channels, rate_low, rate_high, frame_bytes, bits] =
                [0, 2, 4, 6, 12, 14].map(|at| field(at).unwrap_or(0));
            // Integers, floats, A-law, µ-law, and the extensible form of those.
            if ![1, 3, 6, 7, 0xfffe].contains(&format) {
                return Err(Fault::Unsupported);
            }
            mono_or_stereo(channels.into())?;
            require(rate_low | rate_high != 0 && frame_bytes != 0 && bits <= 64)?;
        }
        rest = after.get(length + length % 2..).unwrap_or_default();
    }
    Err(Fault::Damaged)
}

/// The Vorbis headers among an Ogg file's packets.
pub(super) fn ogg(mut file: &[u8]) -> Result<(), Fault> {
    let mut packet = Vec::new();
    while let Some(start) = file.windows(4).position(|bytes| bytes == b"OggS") {
        let Some((header, rest)) = file[start..].split_first_chunk::<27>() else { break };
        let Some((lengths, rest)) = rest.split_at_checked(header[26].into()) else { break };
        file = rest;
        let continues_a_packet = header[5] & 1 == 1;
        if !continues_a_packet {
            packet.clear();
        }
        for &length in lengths {
            packet.extend_from_slice(file.split_off(..length.into()).unwrap_or_default());
            if length < 255 {
                vorbis_packet(&packet)?;
                packet.clear();
            }
        }
    }
    Ok(())
}

fn vorbis_packet(packet: &[u8]) -> Result<(), Fault> {
    match packet {
        [1, b'v', b'o', b'r', b'b', b'i', b's', _, _, _, _, channels, ..] => mono_or_stereo((*channels).into()),
        [5, b'v', b'o', b'r', b'b', b'i', b's', setup @ ..] => vorbis_setup(&mut Bits { bytes: setup, position: 0 }),
        _ => Ok(()),
    }
}

/// The codebooks and the floors, by section 4.2.4 of the Vorbis I specification.
fn vorbis_setup(bits: &mut Bits<'_>) -> Result<(), Fault> {
    let entries = (0..=bits.read(8)?).map(|_| codebook(bits)).collect::<Result<Vec<_>, _>>()?;
    let time_transforms = bits.read(6)? + 1;
    bits.skip(16 * time_transforms);
    for _ in 0..=bits.read(6)? {
        // No encoder has written floors of type 0 since before Vorbis 1.0.
        if bits.read(16)? != 1 {
            return Err(Fault::Unsupported);
        }
        floor(bits, &entries)?;
    }
    Ok(())
}

/// Returns its number of entries.
fn codebook(bits: &mut Bits<'_>) -> Result<u32, Fault> {
    let (pattern, dimensions, entries) = (bits.read(24)?, bits.read(16)?, bits.read(24)?);
    require(pattern == 0x56_4342 && (1..=32).contains(&dimensions) && (1..=1 << 17).contains(&entries))?;
    if bits.read(1)? == 1 {
        let (mut code_length, mut left) = (bits.read(5)?, entries);
        while left > 0 {
            code_length += 1;
            require(code_length <= 32)?;
            left = left.checked_sub(bits.read(left.ilog2() + 1)?).ok_or(Fault::Damaged)?;
        }
    } else if bits.read(1)? == 1 {
        (0..entries).try_for_each(|_| bits.read(1).map(|is_used| bits.skip(5 * is_used)))?;
    } else {
        bits.skip(5 * entries);
    }
    let values = match bits.read(4)? {
        0 => return Ok(entries),
        1 => whole_root(entries, dimensions).ok_or(Fault::Damaged)?,
        2 => entries * dimensions,
        _ => return Err(Fault::Damaged),
    };
    bits.skip(64);
    let value_bits = bits.read(4)? + 1;
    bits.skip(1 + values * value_bits);
    Ok(entries)
}

/// `None` if the decoder's way to it, in floats, would miss it or overflow.
fn whole_root(number: u32, degree: u32) -> Option<u32> {
    let root = (number as f32).powf(1.0 / degree as f32) as u32;
    (root.checked_pow(degree)?..(root + 1).checked_pow(degree)?).contains(&number).then_some(root)
}

fn floor(bits: &mut Bits<'_>, codebook_entries: &[u32]) -> Result<(), Fault> {
    let partitions = (0..bits.read(5)?).map(|_| bits.read(4)).collect::<Result<Vec<_>, _>>()?;
    let mut dimensions = Vec::new();
    for _class in 0..partitions.iter().max().map_or(0, |last| last + 1) {
        dimensions.push(bits.read(3)? + 1);
        let subclass_bits = bits.read(2)?;
        bits.skip(if subclass_bits > 0 { 8 } else { 0 });
        for _ in 0..1 << subclass_bits {
            // An entry is a height, of which a floor has 256 at most.
            let book = bits.read(8)?.checked_sub(1);
            require(book.is_none_or(|book| codebook_entries.get(book as usize).is_some_and(|&count| count <= 1024)))?;
        }
    }
    bits.skip(2);
    let (x_bits, points) = (bits.read(4)?, partitions.iter().map(|&class| dimensions[class as usize]).sum());
    // There is a point at 0 already, and a second would make a line of no length.
    (0..points).try_for_each(|_: u32| require(bits.read(x_bits)? != 0))
}

fn mono_or_stereo(channels: usize) -> Result<(), Fault> {
    if (1..=2).contains(&channels) { Ok(()) } else { Err(Fault::Channels(channels)) }
}

fn require(holds: bool) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault::Damaged) }
}

/// Lowest bit first.
struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
}

impl Bits<'_> {
    fn read(&mut self, count: u32) -> Result<u32, Fault> {
        (0..count).try_fold(0, |number, place| {
            let bit = self.bytes.get((self.position / 8) as usize).ok_or(Fault::Damaged)? >> (self.position % 8) & 1;
            self.position += 1;
            Ok(number | u32::from(bit) << place)
        })
    }

    fn skip(&mut self, count: u32) {
        self.position += u64::from(count);
    }
}
