//! The keys of timelines. A curve is stored with the key at which its span ends.

use bumpalo::collections::Vec as ArenaVec;

use super::primitives::{at, choose, corrupt};
use super::{Read, Reader};
use crate::format::spine::checks;
use crate::format::spine::enumerations::{SEQUENCE_MODES, ik_switches};
use crate::format::spine::export::{Curves, Payload, SequenceKey, Span};

/// The times, the curves, and what else each key has.
type CurvedKeys<'a, T> = (&'a [f64], Curves<'a>, Vec<T>);

/// The keys of a timeline with curves, as far as they have been read.
struct Draft<'a> {
    channels: usize,
    times: ArenaVec<'a, f64>,
    values: ArenaVec<'a, f64>,
    spans: ArenaVec<'a, Span>,
    handles: ArenaVec<'a, [f64; 4]>,
}

impl<'a> Draft<'a> {
    #[inline(always)]
    fn finish(self) -> (&'a [f64], Curves<'a>) {
        let curves = Curves {
            channels: self.channels,
            values: self.values.into_bump_slice(),
            spans: self.spans.into_bump_slice(),
            handles: self.handles.into_bump_slice(),
        };
        (self.times.into_bump_slice(), curves)
    }
}

impl<'a> Reader<'a> {
    /// The times and the values of keys without curves.
    pub(super) fn plain_keys<T>(&mut self, read_value: impl Fn(&mut Self) -> Read<T>) -> Read<(&'a [f64], Vec<T>)> {
        let count = self.count()?;
        let mut times = self.arena_room_for(count);
        let values = self.repeat(count, |reader| {
            times.push(reader.float()?);
            read_value(reader)
        })?;
        Ok((times.into_bump_slice(), values))
    }

    pub(super) fn curved_keys(
        &mut self,
        channels: usize,
        read_value: impl Fn(&mut Self) -> Read<f64>,
    ) -> Read<(&'a [f64], Curves<'a>)> {
        let (count, mut draft) = self.start_curves(channels, channels)?;
        for key in 0..count {
            draft.times.push(self.float()?);
            for _ in 0..channels {
                draft.values.push(read_value(self)?);
            }
            if key > 0 {
                self.read_curve(&mut draft)?;
            }
        }
        Ok(draft.finish())
    }

    pub(super) fn ik_keys(&mut self) -> Read<CurvedKeys<'a, [f64; 3]>> {
        let (count, mut draft) = self.start_curves(2, 2)?;
        let mut switches = self.room_for(count);
        for key in 0..count {
            let flags = self.flags()?;
            draft.times.push(self.float()?);
            draft.values.extend([self.mix(flags, 0)?, self.float_if(flags.has(2), 0.0)?]);
            switches.push(ik_switches(flags.has(3), flags.has(4), flags.has(5)));
            if key > 0 {
                let span = match (flags.has(6), flags.has(7)) {
                    (true, _) => Span::Stepped,
                    (false, true) => Span::Bezier,
                    (false, false) => Span::Linear,
                };
                self.read_span(span, &mut draft)?;
            }
        }
        let (times, curves) = draft.finish();
        Ok((times, curves, switches))
    }

    pub(super) fn deform_keys(&mut self, deform_length: usize) -> Read<CurvedKeys<'a, (usize, &'a [f32])>> {
        let (count, mut draft) = self.start_curves(1, 0)?;
        let mut runs = self.room_for(count);
        for key in 0..count {
            draft.times.push(self.float()?);
            if key > 0 {
                self.read_curve(&mut draft)?;
            }
            let (start, length) = (self.offset(), self.value_count()?);
            let offset = if length > 0 { self.unsigned()? } else { 0 };
            runs.push(at(start, checks::deform_run(offset, self.single_run(length)?, deform_length))?);
        }
        let (times, curves) = draft.finish();
        Ok((times, curves, runs))
    }

    pub(super) fn sequence_key(&mut self) -> Read<SequenceKey> {
        let (start, packed) = (self.offset(), u32::from_be_bytes(self.array()?) as usize);
        Ok(SequenceKey { mode: choose(start, packed % 16, &SEQUENCE_MODES)?, index: packed / 16, delay: self.float()? })
    }

    /// A key that orders `count` items.
    pub(super) fn draw_order_key(&mut self, count: usize) -> Read<Vec<(usize, usize)>> {
        let (start, entries) = (self.offset(), self.list(|reader| Ok((reader.unsigned()?, reader.varint()?)))?);
        at(start, checks::draw_order_key(entries, count))
    }

    pub(super) fn event_key(&mut self) -> Read<(usize, Payload<'a>)> {
        let index = self.index("event", self.export.events.len())?;
        let (int, float, string) = (self.zigzag()?.into(), self.float()?, self.string()?);
        let event = &self.export.events[index];
        let string = string.unwrap_or(event.payload.string);
        let [volume, balance] = if event.audio.is_some() { self.floats()? } else { [0.0; 2] };
        Ok((index, Payload { int, float, string, volume, balance }))
    }

    /// The number of keys, and room for their curves.
    #[inline(always)]
    fn start_curves(&mut self, channels: usize, values_per_key: usize) -> Read<(usize, Draft<'a>)> {
        let (start, count, expected_beziers) = (self.offset(), self.count()?, self.unsigned()?);
        let spans = count.checked_sub(1).ok_or_else(|| corrupt(start, "a timeline has no keys"))?;
        let draft = Draft {
            channels,
            times: self.arena_room_for(count),
            values: self.arena_room_for(count.saturating_mul(values_per_key)),
            spans: self.arena_room_for(spans),
            handles: self.arena_room_for(expected_beziers.min(spans.saturating_mul(channels))),
        };
        Ok((count, draft))
    }

    #[inline(always)]
    fn read_curve(&mut self, draft: &mut Draft<'a>) -> Read<()> {
        let span = match (self.offset(), self.byte()?) {
            (_, 0) => Span::Linear,
            (_, 1) => Span::Stepped,
            (_, 2) => Span::Bezier,
            (start, other) => return Err(corrupt(start, format_args!("there is no curve type {other}"))),
        };
        self.read_span(span, draft)
    }

    #[inline(always)]
    fn read_span(&mut self, span: Span, draft: &mut Draft<'a>) -> Read<()> {
        draft.spans.push(span);
        if span == Span::Bezier {
            for _ in 0..draft.channels {
                draft.handles.push(self.floats()?);
            }
        }
        Ok(())
    }
}
