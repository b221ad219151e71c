//! What `ossein bench` prints.

use std::io::{self, Write};

use ossein_headless::json::number;
use serde_json::{Value as Json, json};

use super::stages::{self, Stages};

pub(super) struct Report {
    pub machine: Option<String>,
    pub animation: Option<String>,
    pub frames: u64,
    pub instances: usize,
    pub threads: usize,
    /// Of all the frames.
    pub run_seconds: f64,
    pub stages: Stages,
    pub load_seconds: f64,
    pub document_bytes: usize,
    pub instance_bytes: usize,
    pub vertices: usize,
    pub triangles: usize,
    pub batches: usize,
}

impl Report {
    /// Of the whole crowd.
    fn frame_seconds(&self) -> Option<f64> {
        (self.frames > 0).then(|| self.run_seconds / self.frames as f64)
    }

    pub(super) fn to_json(&self) -> Json {
        let microseconds = |seconds: f64| number((seconds * 1e9).round() / 1e3);
        let stages = stages::NAMES.into_iter().zip(self.stages.map(microseconds));
        json!({
            "machine": self.machine,
            "animation": self.animation,
            "frames": self.frames,
            "instances": self.instances,
            "threads": self.threads,
            "frame_us": self.frame_seconds().map(microseconds),
            "instance_frame_us": self.frame_seconds().map(|seconds| microseconds(seconds / self.instances as f64)),
            "stages_us": Json::from_iter(stages),
            "load_us": microseconds(self.load_seconds),
            "document_bytes": self.document_bytes,
            "instance_bytes": self.instance_bytes,
            "vertices": self.vertices,
            "triangles": self.triangles,
            "batches": self.batches,
        })
    }

    pub(super) fn describe(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { frames, instances, threads, vertices, triangles, batches, .. } = *self;
        match (&self.machine, &self.animation) {
            (Some(machine), _) => write!(out, "machine {machine}")?,
            (_, Some(animation)) => write!(out, "animation {animation}")?,
            _ => write!(out, "the setup pose")?,
        }
        writeln!(out, "; frames: {frames}, instances: {instances}, threads: {threads}\n")?;

        if let Some(seconds) = self.frame_seconds() {
            write!(out, "frame        {}", duration(seconds))?;
            if instances > 1 {
                write!(out, "  ({} an instance)", duration(seconds / instances as f64).trim_start())?;
            }
            writeln!(out)?;
        }
        writeln!(out, "stages of one instance, timed apart")?;
        let total = self.stages.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for (name, seconds) in stages::NAMES.into_iter().zip(self.stages) {
            writeln!(out, "  {name:<11}{} {:4.0}%", duration(seconds), 100.0 * seconds / total)?;
        }
        writeln!(out, "load         {}", duration(self.load_seconds))?;
        writeln!(out, "document     {:7} bytes", self.document_bytes)?;
        writeln!(out, "instance     {:7} bytes", self.instance_bytes)?;
        writeln!(out, "drawn        vertices: {vertices}, triangles: {triangles}, batches: {batches}")
    }
}

fn duration(seconds: f64) -> String {
    if seconds < 1e-3 { format!("{:7.2} µs", seconds * 1e6) } else { format!("{:7.2} ms", seconds * 1e3) }
}
