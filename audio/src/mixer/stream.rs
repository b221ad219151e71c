use std::convert::Infallible;

use kira::Frame;
use kira::info::Info;

use super::desk::{Progress, STREAM_CAPACITY, SharedDesk, StreamId};
use super::voice::Voice;

/// The voices of one track, which kira sees as one endless sound. It lives on the audio thread.
pub(super) struct Stream {
    id: StreamId,
    desk: SharedDesk,
    /// In the order of their serials, which fixes the order of their sum.
    voices: Vec<Voice>,
}

impl Stream {
    pub(super) fn new(id: StreamId, desk: &SharedDesk) -> Self {
        Self { id, desk: desk.clone(), voices: Vec::with_capacity(STREAM_CAPACITY) }
    }
}

impl kira::sound::SoundData for Stream {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn kira::sound::Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl kira::sound::Sound for Stream {
    fn on_start_processing(&mut self) {
        // If the game is writing at this instant, the voices carry on as they were for one more block.
        let Some(mut desk) = self.desk.try_lock() else { return };
        for order in desk.orders.iter_mut().filter(|order| order.stream == self.id) {
            match self.voices.binary_search_by_key(&order.serial, Voice::serial) {
                Ok(index) => {
                    self.voices[index].follow(order);
                    if self.voices[index].has_ended() {
                        self.voices.remove(index);
                        order.progress = Progress::Ended;
                    }
                }
                Err(index) if order.progress == Progress::Waiting && self.voices.len() < STREAM_CAPACITY => {
                    self.voices.insert(index, Voice::start(order));
                    order.progress = Progress::Started;
                }
                Err(_) => {}
            }
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info<'_>) {
        out.fill(Frame::ZERO);
        // Rounded, so that a clip at the output's own rate steps by exactly one frame.
        let sample_rate = dt.recip().round();
        self.voices.iter_mut().for_each(|voice| voice.add_to(out, sample_rate));
    }

    fn finished(&self) -> bool {
        false
    }
}
