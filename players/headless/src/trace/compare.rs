//! Comparing samples, within the tolerances of the trace format.

use std::fmt;

use serde_json::Value as Json;

use super::plan::Dialect;
use super::run::Outcome;

/// What checking a trace found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// How many cases were played.
    pub cases: usize,
    /// How many samples the trace has.
    pub samples: usize,
    /// The first difference of each case that has one. The trace passes if there are none.
    pub differences: Vec<Difference>,
}

/// Where a case first strays from its trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The case's name.
    pub case: String,
    /// The time of the sample, if the difference lies in one.
    pub seconds: Option<f64>,
    /// The value, such as `bones[3][4]`.
    pub path: String,
    /// What the trace has.
    pub expected: String,
    /// What playing gave.
    pub found: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "case {:?}", self.case)?;
        if let Some(seconds) = self.seconds {
            write!(f, " at {seconds} s")?;
        }
        write!(f, ", {}: expected {}, found {}", self.path, self.expected, self.found)
    }
}

impl Report {
    pub(super) fn add_case(
        &mut self,
        name: &str,
        (samples, script_errors): (&[Json], u64),
        outcome: &Outcome,
        dialect: Dialect,
    ) {
        self.cases += 1;
        self.samples += samples.len();
        let in_sample = samples.iter().zip(&outcome.samples).find_map(|(expected, found)| {
            Some((expected["t"].as_f64(), compare(expected, found, Rule::Sample, dialect)?))
        });
        let counts = [
            ("the number of samples", samples.len() as u64, outcome.samples.len() as u64),
            ("scriptErrors", script_errors, outcome.script_errors),
        ];
        let in_counts =
            counts.into_iter().find(|(_, expected, found)| expected != found).map(|(what, expected, found)| {
                (None, Mismatch { path: what.into(), expected: expected.to_string(), found: found.to_string() })
            });
        self.differences.extend(in_sample.or(in_counts).map(|(seconds, Mismatch { path, expected, found })| {
            Difference { case: name.into(), seconds, path: path.trim_start_matches('.').into(), expected, found }
        }));
    }
}

#[derive(Debug)]
struct Mismatch {
    path: String,
    expected: String,
    found: String,
}

/// What part of a sample a value is, which decides how far its numbers may be off.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Sample,
    Bones,
    Bone,
    Draw,
    Events,
    Bounds,
    Within(f64),
}

impl Rule {
    const EXACT: Self = Self::Within(0.0);
    const COLOR: Self = Self::Within(1.0 / 255.0);

    fn of_field(self, key: &str, object: &Json, dialect: Dialect) -> Self {
        match (self, key) {
            (Self::Within(_), _) => self,
            (Self::Draw, "vertices") if dialect == Dialect::Spine => Self::Within(0.02),
            (Self::Draw, "uvs") if dialect == Dialect::Spine => Self::Within(2e-4),
            (Self::Sample, "bones") => Self::Bones,
            (Self::Sample, "draw" | "masks") => Self::Draw,
            (Self::Sample, "events") => Self::Events,
            (Self::Sample, "bounds") | (Self::Bounds, "boxes") => Self::Bounds,
            (Self::Sample, "slots") | (Self::Draw, "color" | "dark" | "colors") => Self::COLOR,
            (Self::Sample, "audio") | (Self::Events, "time" | "float") => Self::Within(1e-4),
            (Self::Draw, "vertices") if object["type"] == "particles" => Self::Within(1e-2),
            (Self::Draw, "vertices" | "uvs") | (Self::Bounds, "vertices" | "aabb") => Self::Within(1e-3),
            _ => Self::EXACT,
        }
    }

    fn of_entry(self, index: usize, dialect: Dialect) -> Self {
        match self {
            Self::Bones => Self::Bone,
            Self::Bone if dialect == Dialect::Spine => Self::Within(if index < 4 { 1e-3 } else { 0.02 }),
            Self::Bone => Self::Within(if index < 4 { 1e-4 } else { 1e-3 }),
            _ => self,
        }
    }
}

fn compare(expected: &Json, found: &Json, rule: Rule, dialect: Dialect) -> Option<Mismatch> {
    let under = |step: fmt::Arguments<'_>, inner: Mismatch| Mismatch { path: format!("{step}{}", inner.path), ..inner };
    let mismatch = |expected, found| Mismatch { path: String::new(), expected: brief(expected), found: brief(found) };
    let is_close =
        |one: f64, other: f64| matches!(rule, Rule::Within(tolerance) if (one - other).abs() <= tolerance + 1e-7);
    match (expected, found) {
        (Json::Number(one), Json::Number(other)) if is_close(one.as_f64()?, other.as_f64()?) => None,
        (Json::Array(ones), Json::Array(others)) => (0..ones.len().max(others.len())).find_map(|index| {
            let inner = match (ones.get(index), others.get(index)) {
                (Some(one), Some(other)) => compare(one, other, rule.of_entry(index, dialect), dialect)?,
                (one, other) => mismatch(one, other),
            };
            Some(under(format_args!("[{index}]"), inner))
        }),
        (Json::Object(ones), Json::Object(others)) => {
            // Spine's samples leave out what its runtime does not have, and most leave out the draw list.
            let may_lack = |key: &str| {
                (dialect, rule) == (Dialect::Spine, Rule::Sample)
                    && matches!(key, "audio" | "tracks" | "draw" | "masks")
            };
            ones.keys().chain(others.keys().filter(|key| !ones.contains_key(*key) && !may_lack(key))).find_map(|key| {
                let inner = match (ones.get(key), others.get(key)) {
                    (Some(one), Some(other)) => compare(one, other, rule.of_field(key, expected, dialect), dialect)?,
                    (one, other) => mismatch(one, other),
                };
                Some(under(format_args!(".{key}"), inner))
            })
        }
        _ => (expected != found).then(|| mismatch(Some(expected), Some(found))),
    }
}

fn brief(json: Option<&Json>) -> String {
    let text = json.map_or_else(|| "nothing".into(), Json::to_string);
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A sample around a number, how far that may be off, and its path.
    type Tolerance = (fn(f64) -> Json, f64, &'static str);

    #[test]
    fn each_number_may_be_off_by_its_tolerance_and_no_more() {
        let samples: [Tolerance; 13] = [
            (|x| json!({"t": x}), 0.0, ".t"),
            (|x| json!({"bones": [[0, 0, 0, x, 0, 0]]}), 1e-4, ".bones[0][3]"),
            (|x| json!({"bones": [[0, 0, 0, 0, x, 0]]}), 1e-3, ".bones[0][4]"),
            (|x| json!({"slots": [[null, [x]]]}), 1.0 / 255.0, ".slots[0][1][0]"),
            (|x| json!({"draw": [{"type": "mesh", "vertices": [x]}]}), 1e-3, ".draw[0].vertices[0]"),
            (|x| json!({"draw": [{"type": "particles", "vertices": [x]}]}), 1e-2, ".draw[0].vertices[0]"),
            (|x| json!({"draw": [{"type": "particles", "uvs": [x]}]}), 1e-3, ".draw[0].uvs[0]"),
            (|x| json!({"draw": [{"indices": [x]}]}), 0.0, ".draw[0].indices[0]"),
            (|x| json!({"events": [{"float": x}]}), 1e-4, ".events[0].float"),
            (|x| json!({"events": [{"int": x}]}), 0.0, ".events[0].int"),
            (|x| json!({"audio": [{"fade": x}]}), 1e-4, ".audio[0].fade"),
            (|x| json!({"bounds": {"boxes": [{"vertices": [x]}]}}), 1e-3, ".bounds.boxes[0].vertices[0]"),
            (|x| json!({"bounds": {"points": [[x]]}}), 0.0, ".bounds.points[0][0]"),
        ];
        check_tolerances(&samples, Dialect::OpenBone);
    }

    #[test]
    fn spine_has_tolerances_of_its_own() {
        let samples: [Tolerance; 5] = [
            (|x| json!({"bones": [[0, 0, 0, x, 0, 0]]}), 1e-3, ".bones[0][3]"),
            (|x| json!({"bones": [null, [0, 0, 0, 0, x, 0]]}), 0.02, ".bones[1][4]"),
            (|x| json!({"draw": [{"vertices": [x]}]}), 0.02, ".draw[0].vertices[0]"),
            (|x| json!({"masks": [{"vertices": [x]}]}), 0.02, ".masks[0].vertices[0]"),
            (|x| json!({"draw": [{"uvs": [x]}]}), 2e-4, ".draw[0].uvs[0]"),
        ];
        check_tolerances(&samples, Dialect::Spine);
    }

    #[test]
    fn a_spine_sample_may_lack_its_draw_list_but_not_its_bones() {
        let differs = |found, dialect| compare(&json!({}), &found, Rule::Sample, dialect).is_some();
        assert!(!differs(json!({"draw": []}), Dialect::Spine));
        assert!(differs(json!({"bones": []}), Dialect::Spine) && differs(json!({"draw": []}), Dialect::OpenBone));
    }

    fn check_tolerances(samples: &[Tolerance], dialect: Dialect) {
        for &(sample, tolerance, path) in samples {
            let off_by =
                |error: f64| compare(&sample(1.0), &sample(1.0 + error), Rule::Sample, dialect).map(|found| found.path);
            assert_eq!((off_by(tolerance), off_by(tolerance + 1e-6)), (None, Some(path.into())));
        }
    }

    #[test]
    fn a_field_or_an_entry_on_one_side_only_is_a_difference() {
        for (less, more) in [(json!({}), json!({"dark": null})), (json!({"events": []}), json!({"events": [{}]}))] {
            assert_eq!(compare(&less, &more, Rule::Sample, Dialect::OpenBone).unwrap().expected, "nothing");
            assert_eq!(compare(&more, &less, Rule::Sample, Dialect::OpenBone).unwrap().found, "nothing");
        }
    }
}
