use bumpalo::Bump;

use crate::Place;
use crate::format::spine::export::Export;
use crate::format::spine::export::{AttachmentIndex, AttachmentKind, ConstraintKind, Inherit, Keys, Span};
use crate::model::Edition::{self, V42, V43};
use crate::model::Thickness;
use crate::{Finding, Limits};

struct Writer {
    edition: Edition,
    bytes: Vec<u8>,
}

impl Writer {
    /// Flags, codes, and counts and indices below 128.
    fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    fn only_in(&mut self, edition: Edition, bytes: &[u8]) -> &mut Self {
        self.bytes(if self.edition == edition { bytes } else { &[] })
    }

    fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
        self
    }

    fn string(&mut self, text: &str) -> &mut Self {
        self.bytes(&[text.len() as u8 + 1]).bytes(text.as_bytes())
    }

    /// With the table "mesh", "link".
    fn header(&mut self) -> &mut Self {
        self.bytes(&[0; 8]).string("4.x").floats(&[1.0, 2.0, 3.0, 4.0, 100.0]).bytes(&[0]);
        self.bytes(&[2]).string("mesh").string("link")
    }

    fn bones_and_slots(&mut self) -> &mut Self {
        self.bytes(&[2]);
        for (name, parent) in [("root", &[][..]), ("arm", &[0])] {
            self.string(name).bytes(parent).floats(&[90.0, 5.0, 6.0, 1.0, 1.0, 0.0, 0.0]);
            self.only_in(V43, &[3]).floats(&[40.0]).only_in(V42, &[3]).bytes(&[0]);
        }
        self.bytes(&[2]);
        for name in ["back", "front"] {
            self.string(name).bytes(&[1]).bytes(&[0xFF; 8]).bytes(&[1, 0]);
        }
        self
    }

    fn ik_and_physics(&mut self) -> &mut Self {
        self.only_in(V43, &[2]).only_in(V42, &[1]).string("reach").bytes(&[0, 1, 1, 0]);
        // Each edition's way to say: full mix, positive bend, uniform.
        self.only_in(V43, &[0b10_0010, 1]).only_in(V42, &[0b11_0010]);
        self.only_in(V42, &[0, 0, 1]).string("sway").only_in(V43, &[3]).only_in(V42, &[1]);
        self.bytes(&[1, 0b1000_0000, 60]).floats(&[0.5, 100.0, 0.75, 0.25, 2.0, 3.0]).bytes(&[0b1_0000])
    }

    /// The default skin has a link and then its mesh. The other has a bone and a constraint, but no attachments.
    fn skins(&mut self) -> &mut Self {
        self.bytes(&[1, 0, 2]);
        self.bytes(&[2, 0b1000_0011]).only_in(V43, &[0]).bytes(&[0, 1]);
        let triangle = [0.0, 0.0, 1.0, 0.0, 0.0, 1.0];
        self.bytes(&[1, 2, 3, 3]).floats(&triangle).floats(&triangle).bytes(&[0, 1, 2]).only_in(V43, &[0]);
        self.bytes(&[1]).string("tall").bytes(&[1, 1]).only_in(V43, &[1, 1]).only_in(V42, &[0, 0, 0, 1, 0]).bytes(&[0])
    }

    fn event(&mut self) -> &mut Self {
        self.bytes(&[1]).string("step").bytes(&[5]).floats(&[0.0]).string("left").bytes(&[0])
    }

    fn animation(&mut self) -> &mut Self {
        self.bytes(&[1]).string("wave").bytes(&[4, 0]);
        // The arm's rotation: two keys and a Bézier.
        self.bytes(&[1, 1, 1, 0, 2, 1]).floats(&[0.0, 10.0, 1.0, 20.0]).bytes(&[2]).floats(&[0.25, 10.0, 0.75, 20.0]);
        self.bytes(&[0; 4]).only_in(V43, &[0]);
        // A deform key for the link.
        self.bytes(&[1, 0, 1, 0, 1, 2, 0, 1, 0]).floats(&[0.0]).bytes(&[1, 5]).floats(&[7.0]);
        // A draw order key that moves the front slot by −1.
        self.bytes(&[1]).floats(&[0.5]).bytes(&[1, 1, 0xFF, 0xFF, 0xFF, 0xFF, 0x0F]).only_in(V43, &[0]);
        // An event key without a string.
        self.bytes(&[1]).floats(&[1.0]).bytes(&[0, 4]).floats(&[0.0]).bytes(&[0])
    }
}

fn samples() -> [(Edition, Vec<u8>); 2] {
    [V42, V43].map(|edition| {
        let mut writer = Writer { edition, bytes: Vec::new() };
        writer.header().bones_and_slots().ik_and_physics().skins().event().animation();
        (edition, writer.bytes)
    })
}

fn read<'a>(bytes: &'a [u8], edition: Edition, arena: &'a Bump) -> Result<Export<'a>, Finding> {
    super::read(bytes, edition, &Limits::default(), arena)
}

#[test]
fn both_layouts_give_the_same_rig() {
    for (edition, bytes) in samples() {
        let arena = Bump::new();
        let export = read(&bytes, edition, &arena).unwrap();
        let (arm, slot) = (&export.bones[1], &export.slots[0]);
        assert_eq!((arm.parent, arm.length, arm.inherit, arm.setup.rotation), (Some(0), 40.0, Inherit::NoScale, 90.0));
        assert_eq!((slot.bone, slot.dark, slot.attachment), (1, None, Some("mesh")));
        let [ik, physics] = &export.constraints[..] else { panic!() };
        assert!(matches!(
            ik.kind,
            ConstraintKind::Ik { live: [1.0, 0.0, 1.0, 0.0, 0.0], thickness: Thickness::Uniform, .. }
        ));
        let ConstraintKind::Physics { live, is_global, .. } = physics.kind else { panic!() };
        assert_eq!(live, [1.0, 0.5, 100.0, 0.75, 4.0, 3.0, 2.0]);
        assert_eq!(is_global, [false, false, false, false, false, false, true]);
    }
}

#[test]
fn a_skin_may_have_bones_but_no_attachments() {
    for (edition, bytes) in samples() {
        let arena = Bump::new();
        let skin = &read(&bytes, edition, &arena).unwrap().skins[1];
        assert_eq!((skin.name, &skin.bones[..], &skin.constraints[..]), ("tall", &[1][..], &[1][..]));
        assert!(skin.attachments.is_empty());
    }
}

#[test]
fn a_link_may_come_before_its_mesh() {
    for (edition, bytes) in samples() {
        let arena = Bump::new();
        let link = &read(&bytes, edition, &arena).unwrap().skins[0].attachments[0];
        let AttachmentKind::LinkedMesh { geometry, follows_timelines: true, .. } = link.kind else { panic!() };
        assert_eq!(geometry, AttachmentIndex { skin: 0, attachment: 1 });
    }
}

#[test]
fn both_layouts_give_the_same_timelines() {
    for (edition, bytes) in samples() {
        let arena = Bump::new();
        let export = read(&bytes, edition, &arena).unwrap();
        let keys: Vec<_> = export.animations[0].timelines.iter().map(|timeline| &timeline.keys).collect();
        let [Keys::Bone { curves, .. }, Keys::Deform { runs, .. }, Keys::DrawOrder { keys, .. }, Keys::Events(events)] =
            keys[..]
        else {
            panic!()
        };
        assert_eq!((curves.values, curves.spans), (&[10.0, 20.0][..], &[Span::Bezier][..]));
        assert_eq!(curves.handles, [[0.25, 10.0, 0.75, 20.0]]);
        assert_eq!(*runs, [(5, &[7.0][..])]);
        assert_eq!(*keys, [[(1, 0)]]);
        assert_eq!((export.events[0].payload.int, events[0].1.int, events[0].1.string), (-3.0, 2.0, "left"));
    }
}

#[test]
fn every_prefix_is_refused_with_an_offset() {
    for (edition, bytes) in samples() {
        for length in 0..bytes.len() {
            let finding = read(&bytes[..length], edition, &Bump::new()).unwrap_err();
            assert!(matches!(finding.place, Place::Byte(offset) if offset <= length), "{finding}");
        }
    }
}

#[test]
fn bytes_after_the_end_are_refused() {
    for (edition, bytes) in samples() {
        assert_eq!(
            read(&[&bytes[..], &[0]].concat(), edition, &Bump::new()).unwrap_err().place,
            Place::Byte(bytes.len())
        );
    }
}

#[test]
fn a_changed_byte_is_read_or_refused_with_an_offset() {
    for (edition, bytes) in samples() {
        for (offset, byte) in (0..bytes.len()).flat_map(|offset| [0, 1, 2, 7, 0x7F, 0xFF].map(|byte| (offset, byte))) {
            let mut changed = bytes.clone();
            changed[offset] = byte;
            assert!(
                read(&changed, edition, &Bump::new())
                    .err()
                    .is_none_or(|finding| matches!(finding.place, Place::Byte(_)))
            );
        }
    }
}

#[test]
fn numbers_must_be_finite_and_counts_must_fit() {
    let complaint = |write: fn(&mut Writer) -> &mut Writer| {
        read(&write(&mut Writer { edition: V43, bytes: Vec::new() }).bytes, V43, &Bump::new()).unwrap_err().message
    };
    assert!(complaint(|file| file.bytes(&[0; 9]).floats(&[f32::NAN])).contains("not finite"));
    assert!(complaint(|file| file.header().bytes(&[0xFF, 0xFF, 0xFF, 0xFF, 0x07])).contains("count of 2147483647"));
}
