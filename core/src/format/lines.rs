//! From a finding's JSON path to its line.
//!
//! The tree holds no positions, which would slow every load. But its strings are slices of the text, so their addresses
//! tell where they are.

use super::json::{Json, quoted};
use super::node::{Collector, Node, is_bare_key};
use super::text_file;
use crate::{Finding, Place};

pub(super) fn fill_in(findings: &mut [Finding], bytes: &[u8]) {
    for finding in &mut *findings {
        if let Place::Text { line, .. } = finding.place {
            finding.line = line.try_into().ok();
        }
    }
    if !findings.iter().any(|finding| matches!(finding.place, Place::JsonPath(_))) {
        return;
    }
    let Ok(text) = text_file::decode(bytes) else { return };
    let arena = super::arena_for(bytes);
    let Ok(json) = Json::parse(&text, &arena) else { return };
    let collector = Collector::default();
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    // A string with an escape in it is a copy, and lies elsewhere.
    let offset_of = |part: &str| part.as_ptr().addr().checked_sub(text.as_ptr().addr()).filter(|&at| at < text.len());
    for finding in findings {
        let Place::JsonPath(path) = &finding.place else { continue };
        let offset = landmarks(Node::new(&json, &collector), path).into_iter().rev().find_map(offset_of);
        finding.line = offset.and_then(|offset| (line_ends.partition_point(|&end| end < offset) + 1).try_into().ok());
    }
}

/// The strings of the file that are met along a path, each nearer to its end than the one before.
fn landmarks<'a>(mut node: Node<'a>, mut path: &str) -> Vec<&'a str> {
    let mut landmarks = Vec::new();
    while let Some((landmark, child, rest)) = first_step(node, path) {
        landmarks.extend(landmark);
        (node, path) = (child, rest);
    }
    landmarks
}

fn first_step<'a, 'p>(node: Node<'a>, path: &'p str) -> Option<(Option<&'a str>, Node<'a>, &'p str)> {
    let as_index = || {
        let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
        let entry = node.entries().nth(index.parse().ok()?)?;
        Some((entry.members().next().map(|(key, _)| key).or_else(|| entry.as_text()), entry, rest))
    };
    let as_key = |(key, value): (&'a str, Node<'a>)| {
        let rest = match is_bare_key(key) {
            true => path.trim_start_matches('.').strip_prefix(key)?,
            false => path.strip_prefix('[')?.strip_prefix(&quoted(key))?.strip_prefix(']')?,
        };
        (rest.is_empty() || rest.starts_with(['.', '['])).then_some((Some(key), value, rest))
    };
    as_index().or_else(|| node.members().take_while(|(key, _)| node.may_search(2 + key.len() / 4)).find_map(as_key))
}
