//! A few colours that stand for many.

use std::ops::Range;

pub(crate) type Rgb = [u8; 3];

/// Found by cutting in two, again and again, the group of colours that has the most error.
///
/// Unlike a quantiser that learns from samples, this keeps large flat areas exact, so they do not flicker.
#[derive(Debug, Default)]
pub(crate) struct Palette {
    pub colors: Vec<Rgb>,
    /// Every distinct colour, in order.
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: u32,
    count: u32,
    index: u8,
}

fn key([red, green, blue]: Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

impl Entry {
    fn channel(self, channel: usize) -> f64 {
        self.key.to_le_bytes()[channel].into()
    }
}

struct Group {
    entries: Range<usize>,
    mean: [f64; 3],
    /// Each channel's sum of squared distances from the mean.
    error: [f64; 3],
}

impl Group {
    fn new(all: &[Entry], entries: Range<usize>) -> Self {
        // By the root of the count, so that a small detail is not lost beside a large area.
        let sum = |term: &dyn Fn(Entry) -> f64| {
            all[entries.clone()].iter().map(|&entry| term(entry) * f64::from(entry.count).sqrt()).sum::<f64>()
        };
        let weight = sum(&|_| 1.0);
        let mean = [0, 1, 2].map(|channel| sum(&|entry| entry.channel(channel)) / weight);
        let square = |value: f64| value * value;
        let error = [0, 1, 2].map(|channel| sum(&|entry| square(entry.channel(channel) - mean[channel])));
        Self { entries, mean, error }
    }
}

impl Palette {
    pub(crate) fn new(pixels: impl Iterator<Item = Rgb>, most_colors: u8) -> Self {
        let mut keys: Vec<_> = pixels.map(key).collect();
        keys.sort_unstable();
        let distinct = keys.chunk_by(|one, next| one == next);
        let mut entries: Vec<_> =
            distinct.map(|run| Entry { key: run[0], count: run.len() as u32, index: 0 }).collect();
        if entries.is_empty() {
            return Self::default();
        }

        let mut groups = vec![Group::new(&entries, 0..entries.len())];
        while groups.len() < most_colors.into() {
            let divisible = groups.iter().enumerate().filter(|(_, group)| group.entries.len() > 1);
            let cuts = divisible.flat_map(|(at, group)| (0..3).map(move |channel| (group.error[channel], at, channel)));
            let Some((_, at, channel)) = cuts.max_by(|one, other| one.0.total_cmp(&other.0)) else { break };
            let Group { entries: range, mean, .. } = groups.swap_remove(at);
            let members = &mut entries[range.clone()];
            let is_below = |entry: &Entry| entry.channel(channel) < mean[channel];
            members.sort_unstable_by_key(|entry| !is_below(entry));
            let cut = range.start + members.partition_point(is_below).clamp(1, members.len() - 1);
            groups.extend([Group::new(&entries, range.start..cut), Group::new(&entries, cut..range.end)]);
        }

        let colors = groups.iter().zip(0..).map(|(group, index)| {
            let members = &mut entries[group.entries.clone()];
            members.iter_mut().for_each(|entry| entry.index = index);
            let total: u32 = members.iter().map(|entry| entry.count).sum();
            match members.iter().find(|entry| entry.count > total / 2) {
                Some(commonest) => [0, 1, 2].map(|channel| commonest.channel(channel) as u8),
                None => group.mean.map(|channel| channel.round() as u8),
            }
        });
        let colors = colors.collect();
        entries.sort_unstable_by_key(|entry| entry.key);
        Self { colors, entries }
    }

    /// The place in [`colors`](Self::colors) of what stands for one of the pixels.
    pub(crate) fn index_of(&self, pixel: Rgb) -> u8 {
        self.entries.binary_search_by_key(&key(pixel), |entry| entry.key).map_or(0, |at| self.entries[at].index)
    }
}
