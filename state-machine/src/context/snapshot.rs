//! What a machine's parts share, in a snapshot.

use ossein_core::model::Model;
use ossein_core::{Event, EventRecord, ReadId, StringPool, WriteId};
use ossein_snapshot::{Reader, Restored, Writer, fields};

use super::{MAX_OUTBOX_EVENTS, Shared};
use crate::PointerState;
use crate::smoothing::Easing;

fields!(PointerState { position, down });

impl Shared {
    pub(crate) fn save(&self, model: &Model, out: &mut Writer) {
        let Self {
            values,
            armed,
            easings,
            random,
            elapsed_seconds,
            frame_seconds: _,
            is_stirred: _,
            pointer,
            outbox,
            script_events,
            accounts,
            overrides,
            emitter_switches,
            strings: _,
            blender: _,
            probe: _,
        } = self;
        values.iter().for_each(|value| value.save(out));
        armed.iter().for_each(|is_armed| out.put(is_armed));
        out.list(easings, |out, &Easing { input, from, seconds, number }| {
            out.id(input);
            out.put(&[from, number, seconds]);
        });
        out.put(random);
        out.put(elapsed_seconds);
        out.put(pointer);
        out.list(outbox, |out, event| save_event(event, out));
        out.put(script_events);
        accounts.save(out);
        overrides.save(model, out);
        out.list(emitter_switches, Writer::put);
    }

    pub(crate) fn restore(&mut self, model: &Model, from: &mut Reader<'_>) -> Restored {
        let Self {
            values,
            armed,
            easings,
            random,
            elapsed_seconds,
            frame_seconds: _,
            is_stirred,
            pointer,
            outbox,
            script_events,
            accounts,
            overrides,
            emitter_switches,
            strings,
            blender: _,
            probe: _,
        } = self;
        values.iter_mut().try_for_each(|value| value.restore(from))?;
        armed.iter_mut().try_for_each(|is_armed| from.get().map(|saved| *is_armed = saved))?;
        from.list(easings, values.len(), |from| {
            let (input, [start, number]) = (from.id(values)?, from.finites()?);
            Ok(Easing { input, from: start, number, seconds: from.seconds()? })
        })?;
        let has_a_goal = |easing: &Easing| values[easing.input].as_number().is_some();
        from.require(easings.is_sorted_by(|one, next| one.input < next.input) && easings.iter().all(has_a_goal))?;
        // A player that was stirred was also awake, and stays so until its next frame.
        *is_stirred = false;
        *random = from.get()?;
        *elapsed_seconds = from.seconds()?;
        *pointer = PointerState { position: from.finites()?, down: from.get()? };
        from.list(outbox, MAX_OUTBOX_EVENTS, |from| restore_event(strings, from))?;
        *script_events = from.get_if(|&count| count <= model.limits.script_frame_events)?;
        accounts.restore(from)?;
        overrides.restore(model, from)?;
        from.list(emitter_switches, model.emitter_count(), Reader::get)
    }
}

fn save_event(event: &Event, out: &mut Writer) {
    let EventRecord { name, id, time, int, float, string, animation, audio, volume } = &event.record;
    [name, id, string].into_iter().for_each(|text| out.put(text));
    out.put(&[*time, *int, *float]);
    out.put(animation);
    out.put(audio);
    out.put(volume);
}

fn restore_event(strings: &mut StringPool, from: &mut Reader<'_>) -> Restored<Event> {
    let mut text = |from: &mut Reader<'_>| from.text().map(|text| strings.share(text));
    let (name, id, string) = (text(from)?, text(from)?, text(from)?);
    let [time, int, float] = from.get()?;
    let (animation, audio, volume) = (from.optional(&mut text)?, from.optional(&mut text)?, from.get()?);
    Ok(Event { record: EventRecord { name, id, time, int, float, string, animation, audio, volume } })
}
