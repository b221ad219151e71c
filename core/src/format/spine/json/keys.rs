//! The keys of timelines. A curve is written on the key at which its span starts.

use super::fields::every;
use crate::format::json::Json;
use crate::format::node::Node;
use crate::format::spine::checks::{self, Fault};
use crate::format::spine::enumerations::{ColorParts, SEQUENCE_MODES};
use crate::format::spine::export::{Curves, SequenceKey, SequenceMode, Span};

/// A list of at least one key.
#[derive(Clone, Copy)]
pub(super) struct KeyList<'a> {
    pub node: Node<'a>,
}

impl<'a> KeyList<'a> {
    /// `None` for an empty list, which is no fault.
    pub(super) fn new(node: Node<'a>) -> Option<Self> {
        (node.entries().len() > 0).then_some(Self { node })
    }

    pub(super) fn keys(self) -> impl ExactSizeIterator<Item = Node<'a>> {
        self.node.entries()
    }

    pub(super) fn times(self) -> Option<Vec<f64>> {
        let times: Vec<_> = self.keys().map(|key| key.as_object().map_or(0.0, |key| key.float("time", 0.0))).collect();
        self.node.check(checks::key_times(&times))?;
        Some(times)
    }

    /// The curves of one channel, which is in the field `value`.
    pub(super) fn values(self, absent: f64) -> Option<Curves> {
        self.curves(|key| [key.float("value", absent)])
    }

    pub(super) fn curves<const N: usize>(self, read_row: impl Fn(Node<'a>) -> [f64; N]) -> Option<Curves> {
        let rows: Vec<_> = self.keys().map(read_row).collect();
        Some(Curves { values: rows.into_flattened(), ..self.curves_without_values(N)? })
    }

    /// For the timelines that key red, green and blue.
    pub(super) fn colors(self, parts: ColorParts) -> Option<Curves> {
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
        let values = values.into_iter().map(f64::from).collect();
        Some(Curves { values, ..self.curves_without_values(parts.channels())? })
    }

    pub(super) fn curves_without_values(self, channels: usize) -> Option<Curves> {
        let mut handles = Vec::new();
        let all_but_last = self.keys().take(self.keys().len() - 1);
        let spans = every(all_but_last.map(|key| read_span(key, channels, &mut handles)))?;
        Some(Curves { channels, values: Vec::new(), spans, handles })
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

pub(super) fn deform_run(key: Node<'_>, deform_length: usize) -> Option<(usize, Vec<f32>)> {
    let run = every(key.list("vertices").map(|number| Some(number.as_float()? as f32)))?;
    key.check(checks::deform_run(key.unsigned("offset", 0), run, deform_length))
}

fn read_span(key: Node<'_>, channels: usize, handles: &mut Vec<[f64; 4]>) -> Option<Span> {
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
