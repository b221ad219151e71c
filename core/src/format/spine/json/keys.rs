//! The keys of timelines. A curve is written on the key at which its span starts.

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;

use super::fields::{every, every_in};
use crate::format::json::Json;
use crate::format::node::Node;
use crate::format::spine::checks::{self, Fault};
use crate::format::spine::enumerations::{ColorParts, SEQUENCE_MODES};
use crate::format::spine::export::{Curves, SequenceKey, SequenceMode, Span};

/// A list of at least one key.
#[derive(Clone, Copy)]
pub(super) struct KeyList<'a> {
    pub node: Node<'a>,
    arena: &'a Bump,
}

impl<'a> KeyList<'a> {
    /// `None` for an empty list, which is no fault.
    pub(super) fn new(node: Node<'a>, arena: &'a Bump) -> Option<Self> {
        (node.entries().len() > 0).then_some(Self { node, arena })
    }

    pub(super) fn keys(self) -> impl ExactSizeIterator<Item = Node<'a>> {
        self.node.entries()
    }

    pub(super) fn times(self) -> Option<&'a [f64]> {
        let times = self.keys().map(|key| key.as_object().map_or(0.0, |key| key.float("time", 0.0)));
        let times = self.arena.alloc_slice_fill_iter(times);
        self.node.check(checks::key_times(times))?;
        Some(times)
    }

    /// The curves of one channel, which is in the field `value`.
    pub(super) fn values(self, absent: f64) -> Option<Curves<'a>> {
        self.curves(|key| [key.float("value", absent)])
    }

    pub(super) fn curves<const N: usize>(self, read_row: impl Fn(Node<'a>) -> [f64; N]) -> Option<Curves<'a>> {
        let rows = self.arena.alloc_slice_fill_iter(self.keys().map(read_row));
        Some(Curves { values: rows.as_flattened(), ..self.curves_without_values(N)? })
    }

    /// For the timelines that key red, green and blue.
    pub(super) fn colors(self, parts: ColorParts) -> Option<Curves<'a>> {
        let mut values = Vec::with_capacity(self.keys().len() * parts.channels());
        for key in self.keys() {
            let light = key.needed_color(if parts.dark { "light" } else { "color" })?;
            values.extend([light.r, light.g, light.b]);
            values.extend(parts.alpha.then_some(light.a));
            if parts.dark {
                let dark = key.needed_color("dark")?;
                values.extend([dark.r, dark.g, dark.b]);
            }
        }
        let values = self.arena.alloc_slice_fill_iter(values.into_iter().map(f64::from));
        Some(Curves { values, ..self.curves_without_values(parts.channels())? })
    }

    pub(super) fn curves_without_values(self, channels: usize) -> Option<Curves<'a>> {
        let mut handles = ArenaVec::new_in(self.arena);
        let all_but_last = self.keys().take(self.keys().len() - 1);
        let spans = every_in(self.arena, all_but_last.map(|key| read_span(key, channels, &mut handles)))?;
        Some(Curves { channels, values: &[], spans, handles: handles.into_bump_slice() })
    }

    pub(super) fn sequence_keys(self) -> Vec<SequenceKey> {
        let mut delay = 0.0;
        let keys = self.keys().map(|key| {
            delay = key.float("delay", delay);
            let mode = key.one_of("mode", &SEQUENCE_MODES, SequenceMode::Hold);
            SequenceKey { mode, index: key.unsigned("index", 0), delay }
        });
        keys.collect()
    }

    /// Keys that order `count` items.
    pub(super) fn draw_orders(
        self,
        count: usize,
        position_of: impl Fn(Node<'a>) -> Option<usize>,
    ) -> Option<Vec<Vec<(usize, usize)>>> {
        every(self.keys().map(|key| {
            let entries =
                key.list("offsets").map(|entry| Some((position_of(entry)?, entry.needed("offset")?.as_integer()?)));
            key.at("offsets").check(checks::draw_order_key(every(entries)?, count))
        }))
    }
}

pub(super) fn deform_run<'a>(key: Node<'_>, deform_length: usize, arena: &'a Bump) -> Option<(usize, &'a [f32])> {
    let run = every_in(arena, key.list("vertices").map(|number| Some(number.as_float()? as f32)))?;
    key.check(checks::deform_run(key.unsigned("offset", 0), run, deform_length))
}

fn read_span(key: Node<'_>, channels: usize, handles: &mut ArenaVec<'_, [f64; 4]>) -> Option<Span> {
    let Some(curve) = key.given("curve") else { return Some(Span::Linear) };
    if let Json::String(_) = curve.json {
        return Some(curve.as_choice(&[("stepped", Span::Stepped), ("linear", Span::Linear)]).unwrap_or(Span::Linear));
    }
    let mut numbers = curve.entries();
    if numbers.len() < 4 * channels {
        let what = format!("this curve has {} numbers, and needs {}", numbers.len(), 4 * channels);
        return curve.check(Err(Fault::damage("bad-count", what)));
    }
    let mut next = || numbers.next()?.as_float();
    for _ in 0..channels {
        handles.push([next()?, next()?, next()?, next()?]);
    }
    Some(Span::Bezier)
}
