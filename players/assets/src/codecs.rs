//! PNG, JPEG and WebP. Each header is read first, so that a false size costs nothing.

use std::fmt::Display;
use std::io::Cursor;

use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use crate::{AssetError, Image};

/// The pixels as the file has them, if `admit` accepts their width and height.
pub(crate) fn decode_image(
    file: &[u8],
    mut admit: impl FnMut([u32; 2]) -> Result<(), AssetError>,
) -> Result<Image, AssetError> {
    let admit = &mut |size: [u32; 2]| if size.contains(&0) { Err(damaged("it has no pixels")) } else { admit(size) };
    let (size, channels, samples) = match file {
        [0x89, b'P', b'N', b'G', ..] => png(file, admit)?,
        [0xff, 0xd8, ..] => jpeg(file, admit)?,
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => webp(file, admit)?,
        _ => return Err(damaged("it is not a PNG, JPEG or WebP image")),
    };
    let pixels = match channels {
        1 => samples.iter().map(|&grey| [grey, grey, grey, 255]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        3 => samples.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect(),
        _ => samples.as_chunks().0.to_vec(),
    };
    Image::new(size, pixels).ok_or_else(|| damaged("its pixels do not match its size"))
}

/// The size, the number of channels, and a byte for each channel of each pixel.
type Decoded = ([u32; 2], usize, Vec<u8>);

type Admit<'a> = &'a mut dyn FnMut([u32; 2]) -> Result<(), AssetError>;

fn png(file: &[u8], admit: Admit<'_>) -> Result<Decoded, AssetError> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    admit(decoder.read_header_info().map_err(damaged)?.size().into())?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    samples.truncate(frame.buffer_size());
    Ok(([frame.width, frame.height], frame.color_type.samples(), samples))
}

fn jpeg(file: &[u8], admit: Admit<'_>) -> Result<Decoded, AssetError> {
    let any_size = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let options = any_size.jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(Cursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    let size = decoder.info().map_or([0; 2], |info| [info.width, info.height].map(u32::from));
    admit(size)?;
    let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
    Ok((size, channels, decoder.decode().map_err(damaged)?))
}

fn webp(file: &[u8], admit: Admit<'_>) -> Result<Decoded, AssetError> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file)).map_err(damaged)?;
    let size = decoder.dimensions().into();
    admit(size)?;
    let mut samples = vec![0; decoder.output_buffer_size().unwrap_or(0)];
    decoder.read_image(&mut samples).map_err(damaged)?;
    Ok((size, if decoder.has_alpha() { 4 } else { 3 }, samples))
}

fn damaged(reason: impl Display) -> AssetError {
    AssetError::Undecodable(reason.to_string().trim().into())
}
