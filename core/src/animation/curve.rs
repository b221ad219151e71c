/// How a value gets from one key to the next, or a fade from its start to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Curve {
    /// At an even pace.
    #[default]
    Linear,
    /// All at once, at the end.
    Stepped,
    /// `[x1, y1, x2, y2]`: the inner control points of a cubic from (0, 0) to (1, 1).
    Bezier([f64; 4]),
}

/// How a value is found between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Ease {
    /// It is the earlier key's.
    #[default]
    Held,
    /// It is this share of the way to the later key's.
    Share(f64),
    /// The first key is still to come, so there is none.
    Early,
}

impl Curve {
    /// How much of the way it has come when this much of its time, short of all, has passed.
    pub fn share(&self, fraction: f64) -> f64 {
        if let Ease::Share(share) = self.ease(|| fraction) { share } else { 0.0 }
    }

    /// `fraction` gives how much of the span's time has passed.
    #[inline]
    pub(crate) fn ease(&self, fraction: impl FnOnce() -> f64) -> Ease {
        match *self {
            Self::Linear => Ease::Share(fraction()),
            Self::Stepped => Ease::Held,
            Self::Bezier([x1, y1, x2, y2]) => Ease::Share(cubic(find_parameter(fraction(), x1, x2), y1, y2)),
        }
    }
}

#[inline]
fn cubic(parameter: f64, first: f64, second: f64) -> f64 {
    let (s, rest) = (parameter, 1.0 - parameter);
    3.0 * rest * rest * s * first + 3.0 * rest * s * s * second + s * s * s
}

/// The reference's bisection. It stops early enough that a better solver would give visibly other poses.
fn find_parameter(fraction: f64, x1: f64, x2: f64) -> f64 {
    let (mut low, mut high, mut parameter) = (0.0, 1.0, fraction);
    for _ in 0..24 {
        let miss = cubic(parameter, x1, x2) - fraction;
        if miss.abs() < 1e-6 {
            break;
        }
        if miss > 0.0 {
            high = parameter;
        } else {
            low = parameter;
        }
        parameter = (low + high) / 2.0;
    }
    parameter
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn beziers_have_the_formats_check_values() {
        let table = [
            ([0.42, 0.0, 0.58, 1.0], [0.000001890, 0.129162005, 0.500000000, 0.980277424]),
            ([0.34, 1.56, 0.64, 1.0], [0.004582482, 0.816290288, 1.087400667, 1.012615587]),
            ([0.0, 1.0, 0.0, 1.0], [0.271053392, 0.949330987, 0.991219964, 0.999958898]),
        ];
        for (handles, expected) in table {
            for (fraction, expected) in [0.001, 0.25, 0.5, 0.9].into_iter().zip(expected) {
                let Ease::Share(eased) = Curve::Bezier(handles).ease(|| fraction) else { panic!("not eased") };
                assert!((eased - expected).abs() <= 5e-10, "{handles:?} at {fraction}: {eased}");
            }
        }
    }
}
